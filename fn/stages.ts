/** The stages of a run, in order: undo, recall, plan, transform, check. No text is written yet. */
import { CHECKS } from './checks';
import { findingsAsDelivered } from './checks/delivered';
import { revertedLabels } from './checks/memory';
import { lostWithoutConfig } from './checks/missing-config';
import { prunedSweeps } from './checks/pruning';
import { missingFromLock, missingMemory } from './checks/unremembered';
import { refusedUpdates } from './checks/updates';
import type { Config } from './config/config';
import { type Finding, hasErrors } from './findings/finding';
import { Inventory, isActive } from './inventory/inventory';
import { isSweep } from './krm/order';
import { Resource } from './krm/resource';
import { patchOf } from './krm/revision';
import type { StoredResource } from './krm/stored-resource';
import { type GivenMemories, memoriesOf } from './memory/given';
import { isLock } from './memory/lock';
import { needsOf } from './memory/needs';
import { recall } from './memory/recall';
import { planRun, type Run } from './plan';
import type { Operation } from './text/edit/operation';
import type { JsonMap } from './text/json';
import { budgetOf } from './text/limits';
import { addRecords, transform } from './transforms';
import { hydrateOnce } from './transforms/once';
import { hasRecord } from './undo/record';
import { Restoration } from './undo/restoration';

/** What a run may be given besides its input and its config. */
export interface Surroundings extends GivenMemories {
  context: readonly StoredResource[];
  /** That of the objects that name none. */
  namespace?: string | undefined;
  /** Take generated text out even if it was edited. */
  force?: boolean;
  /** The run is a check, which also asks whether the lock is up to date. */
  isCheck?: boolean;
}

export interface Outcome {
  findings: Finding[];
  patchOf: (resource: StoredResource) => Operation[];
  /** With the hydrated values. A revert has none. */
  run?: Run;
  /** What a revert leaves in place for the live Experiments, which are among them. */
  spared?: JsonMap[];
}

/** The first stage. Those that are not ours to edit stay as they are stored. */
function undo(input: readonly StoredResource[], given: Surroundings, isOurs = isActive) {
  const { force = false, namespace, context } = given;
  const spendAliased = budgetOf('aliasedInAll');
  const sweepDocuments = new Set(input.filter(isSweep).map(({ document }) => document));
  for (const document of sweepDocuments) spendAliased(document.aliasedValues);
  const restorations = new Map(
    input.filter(isOurs).map((stored) => [stored, new Restoration(stored, force, namespace)]),
  );
  const resourceOf = (stored: StoredResource) =>
    restorations.get(stored)?.resource ?? new Resource(stored, namespace);
  const inventory = new Inventory(input.map(resourceOf), context.map(resourceOf));
  const memories = memoriesOf(given, [...input, ...context], inventory, namespace);
  return { restorations, inventory, memories };
}

export function hydrate(
  input: readonly StoredResource[],
  config: Config,
  given: Surroundings & { isConfigured: boolean },
): Outcome {
  const { restorations, inventory, memories } = undo(input, given);
  const ofInput = ({ asRead }: Resource) => restorations.get(asRead);
  const recalled = recall(inventory, { ...memories, input: ofInput }, config);
  const { run, findings, recorders } = hydrateOnce(inventory, config, recalled);

  const ofUndoing = [...restorations.values()].flatMap((restoration) => {
    const changes = recorders.get(restoration.resource)?.changes ?? [];
    return [
      ...restoration.findings(changes),
      ...(given.isConfigured ? [] : lostWithoutConfig(restoration, changes, run)),
    ];
  });
  const edits = new Map([...recorders].map(([{ asRead }, { revision }]) => [asRead, revision]));
  const outcome = {
    run,
    patchOf: (stored: StoredResource) =>
      patchOf(stored, [restorations.get(stored)?.revision, edits.get(stored)]),
  };
  if (hasErrors(ofUndoing))
    return { ...outcome, findings: ofUndoing.filter(({ severity }) => severity === 'error') };
  return {
    ...outcome,
    findings: [
      ...ofUndoing,
      ...findings,
      ...findingsAsDelivered(CHECKS, run),
      ...missingMemory(run, memories),
      ...refusedUpdates(run.inventory, memories, run.forgotten),
      ...(memories.against ? prunedSweeps(run.inventory, memories.against) : []),
      ...(memories.lock && given.isCheck ? missingFromLock(run, memories.lock) : []),
    ],
  };
}

/** Takes the tool out of everything but the live Experiments and what they need. */
export function revert(
  input: readonly StoredResource[],
  config: Config,
  given: Surroundings,
): Outcome {
  const spared = sparedIn(input, config, given);
  const { restorations, inventory, memories } = undo(input, given, (one) => !spared.has(one));
  const reverted = inventory.withValues(({ asRead }) => spared.get(asRead)?.value);
  return {
    findings: [
      ...[...restorations.values()].flatMap((restoration) => restoration.findings()),
      ...revertedLabels(reverted),
      ...refusedUpdates(reverted, memories),
    ],
    patchOf: (stored) =>
      spared.get(stored)?.patch ?? patchOf(stored, [restorations.get(stored)?.revision]),
    spared: [...spared.values()].map(({ value }) => value),
  };
}

/** Live Experiments get the spec that is remembered. What they need stays if it is hydrated, and else is hydrated. */
function sparedIn(input: readonly StoredResource[], config: Config, given: Surroundings) {
  const hasMemory = Boolean(given.keep?.length) || [...input, ...given.context].some(isLock);
  const spared = new Map<StoredResource, { value: JsonMap; patch: Operation[] }>();
  if (!hasMemory) return spared;

  const { restorations, inventory, memories } = undo(input, given);
  const { keep, lock } = memories;
  const found = recall(inventory, { keep, lock }, config);
  const kept = new Map(
    [...found.recalled].map(([one, recollection]) => [one, { ...recollection, differs: ['spec'] }]),
  );
  const names = new Map([...found.names].filter(([experiment]) => kept.has(experiment)));
  const transformed = transform(planRun({ inventory, config, ...found, names, kept }));
  addRecords(transformed);
  const { run, recorders } = transformed;
  // One that is skipped or marked has no source to compare, so its name has to tell.
  const isLive = (experiment: Resource) =>
    kept.has(experiment) ||
    (inventory.isSkipped(experiment) &&
      [keep, lock].some((memory) => memory?.named(experiment, experiment.name).length));

  for (const resource of needsOf(inventory.experiments.filter(isLive), run.inventory)) {
    const { asRead, stored } = resource;
    const stays = hasRecord(resource) && !kept.has(resource);
    const stages = stays
      ? []
      : [restorations.get(asRead)?.revision, recorders.get(resource)?.revision];
    const value = stays ? stored : run.inventory.current(resource);
    spared.set(asRead, { value, patch: patchOf(asRead, stages) });
  }
  return spared;
}
