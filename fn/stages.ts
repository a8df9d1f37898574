/**
 * The middle of a run, between reading the input and writing the output (pipeline.ts does both).
 * `hydrate` takes the objects through five stages:
 *
 * 1. Undo: take out what an earlier run added. What is left of an object is its source.
 * 2. Recall: find the live Experiments that were made from those sources. Katib refuses edits to them.
 * 3. Plan: decide what each trial's pods need.
 * 4. Transform: turn the plans into edits.
 * 5. Check: look for what would still go wrong.
 *
 * `revert` stops after the first stage, except for live Experiments. Neither function writes any
 * text: each returns findings, and a JSON Patch for each object.
 */
import { CHECKS } from './checks';
import { runChecksAsDelivered } from './checks/delivered';
import { namespacesLosingKatibLabel } from './checks/memory';
import { lostWithoutConfig } from './checks/missing-config';
import { prunedSweeps } from './checks/pruning';
import { hashedNamesWithoutMemory, outdatedLockEntries } from './checks/unremembered';
import { refusedUpdates } from './checks/updates';
import type { Config } from './config/config';
import { type Finding, hasErrors } from './findings/finding';
import { Inventory, isActive } from './inventory/inventory';
import { isExperimentOrTrial } from './krm/order';
import { Resource } from './krm/resource';
import { patchOf } from './krm/revision';
import type { StoredResource } from './krm/stored-resource';
import { type GivenMemories, type Memories, readMemories } from './memory/given';
import { isLock } from './memory/lock';
import { findNeededResources } from './memory/needs';
import { recall } from './memory/recall';
import { planRun, type Run } from './plan';
import type { Operation } from './text/edit/operation';
import type { JsonMap } from './text/json';
import { createLimitCounter } from './text/limits';
import { addUndoRecords, applyTransforms } from './transforms';
import { hydrateOnce } from './transforms/once';
import { hasRecord } from './undo/record';
import { Restoration } from './undo/restoration';

/** What a run may be given besides its input and its config. */
export interface StageOptions extends GivenMemories {
  /** Objects to read, and never print or change. */
  context: readonly StoredResource[];
  /** The namespace to assume for objects that name none. */
  namespace?: string | undefined;
  /** Take generated text out even if the user has edited it. */
  force?: boolean;
  /** The run is the `check` command, which also asks whether the lock is up to date. */
  isCheck?: boolean;
}

export interface HydrateOptions extends StageOptions {
  /** Whether the user gave a config or any setting. */
  isConfigured: boolean;
}

export interface Outcome {
  findings: Finding[];
  /** Gives the JSON Patch that turns an object of the input into its output. */
  patchOf: (resource: StoredResource) => Operation[];
  /** The plans, and an inventory with the hydrated values. Only `hydrate` sets this. */
  run?: Run;
  /** The live Experiments and the objects that they need, which stay hydrated. Only `revert` sets this. */
  leftHydrated?: JsonMap[];
}

export function hydrate(
  input: readonly StoredResource[],
  config: Config,
  options: HydrateOptions,
): Outcome {
  // Undo.
  const { restorations, inventory, memories } = undoEarlierRun(input, options);

  // Recall. Input that is already hydrated also tells what an Experiment was given.
  const restorationOf = (resource: Resource) => restorations.get(resource.asRead);
  const recalled = recall(inventory, { ...memories, input: restorationOf }, config);

  // Plan and transform.
  const { run, findings: transformFindings, recorders } = hydrateOnce(inventory, config, recalled);
  const hydrations = new Map(
    [...recorders].map(([resource, recorder]) => [resource.asRead, recorder.revision]),
  );
  const undoAndHydrate = (stored: StoredResource) =>
    patchOf(stored, [restorations.get(stored)?.revision, hydrations.get(stored)]);

  // Check. Whether undoing lost anything depends on what this run has generated in its place.
  const undoFindings = [...restorations.values()].flatMap((restoration) => {
    const regenerated = recorders.get(restoration.resource)?.changes ?? [];
    const lostEdits = restoration.findings(regenerated);
    if (options.isConfigured) return lostEdits;
    return [...lostEdits, ...lostWithoutConfig(restoration, regenerated, run)];
  });
  const findings = hasErrors(undoFindings)
    ? undoFindings.filter(({ severity }) => severity === 'error')
    : [...undoFindings, ...transformFindings, ...runChecks(run, memories, options)];
  return { run, findings, patchOf: undoAndHydrate };
}

/** The undo stage. An object for which `shouldUndo` is false stays as it was read. */
function undoEarlierRun(
  input: readonly StoredResource[],
  options: StageOptions,
  shouldUndo = isActive,
) {
  const { force = false, namespace, context } = options;
  refuseTooManyAliasedValues(input);
  const restorations = new Map(
    input.filter(shouldUndo).map((stored) => [stored, new Restoration(stored, force, namespace)]),
  );
  const toResource = (stored: StoredResource) =>
    restorations.get(stored)?.resource ?? new Resource(stored, namespace);
  const inventory = new Inventory(input.map(toResource), context.map(toResource));
  const memories = readMemories(options, [...input, ...context], inventory, namespace);
  return { restorations, inventory, memories };
}

/** YAML aliases can make a small input huge, so what they add to Experiments and Trials is limited. */
function refuseTooManyAliasedValues(input: readonly StoredResource[]): void {
  const spend = createLimitCounter('aliasedInAll');
  const documents = new Set(input.filter(isExperimentOrTrial).map(({ document }) => document));
  for (const document of documents) spend(document.aliasedValues);
}

/** The check stage: the checks on the hydrated objects, and then those that compare them with what is live. */
function runChecks(run: Run, memories: Memories, { isCheck }: StageOptions): Finding[] {
  const { against, lock } = memories;
  const groups: Iterable<Finding>[] = [
    runChecksAsDelivered(CHECKS, run),
    hashedNamesWithoutMemory(run, memories),
    refusedUpdates(run.inventory, memories, run.toRehydrate),
  ];
  if (against) groups.push(prunedSweeps(run.inventory, against));
  if (lock && isCheck) groups.push(outdatedLockEntries(run, lock));
  return groups.flatMap((group) => [...group]);
}

/** Takes out all that hydration added, except from the live Experiments and the objects that they need. */
export function revert(
  input: readonly StoredResource[],
  config: Config,
  options: StageOptions,
): Outcome {
  const leftHydrated = findLeftHydrated(input, config, options);
  const shouldUndo = (stored: StoredResource) => !leftHydrated.has(stored);
  const { restorations, inventory, memories } = undoEarlierRun(input, options, shouldUndo);
  const reverted = inventory.withValues(({ asRead }) => leftHydrated.get(asRead)?.value);
  return {
    findings: [
      ...[...restorations.values()].flatMap((restoration) => restoration.findings()),
      ...namespacesLosingKatibLabel(reverted),
      ...refusedUpdates(reverted, memories),
    ],
    patchOf: (stored) =>
      leftHydrated.get(stored)?.patch ?? patchOf(stored, [restorations.get(stored)?.revision]),
    leftHydrated: [...leftHydrated.values()].map(({ value }) => value),
  };
}

interface HydratedObject {
  value: JsonMap;
  /** The patch that gives the object of the input that value. */
  patch: Operation[];
}

/**
 * Finds the objects that a revert must leave hydrated. These are the Experiments that `--keep` or the
 * lock shows to be live, each with the spec that it has in the cluster, and the objects that they need.
 * A needed object stays as it is if the input has it hydrated, and is hydrated otherwise.
 */
function findLeftHydrated(
  input: readonly StoredResource[],
  config: Config,
  options: StageOptions,
): Map<StoredResource, HydratedObject> {
  const leftHydrated = new Map<StoredResource, HydratedObject>();
  const hasMemory = Boolean(options.keep?.length) || [...input, ...options.context].some(isLock);
  if (!hasMemory) return leftHydrated;

  const { restorations, inventory, memories } = undoEarlierRun(input, options);
  const { run, recorders } = hydrateKeepingAllLive(inventory, memories, config);

  const isLive = (experiment: Resource) => {
    if (run.kept.has(experiment)) return true;
    // An Experiment that is skipped, or that cannot be undone, has no source to compare. Its name has to do.
    if (!inventory.isSkipped(experiment)) return false;
    return [memories.keep, memories.lock].some(
      (memory) => memory !== undefined && memory.named(experiment, experiment.name).length > 0,
    );
  };

  for (const resource of findNeededResources(inventory.experiments.filter(isLive), run.inventory)) {
    const { asRead } = resource;
    if (hasRecord(resource) && !run.kept.has(resource)) {
      leftHydrated.set(asRead, { value: resource.stored, patch: [] });
      continue;
    }
    const revisions = [restorations.get(asRead)?.revision, recorders.get(resource)?.revision];
    const value = run.inventory.current(resource);
    leftHydrated.set(asRead, { value, patch: patchOf(asRead, revisions) });
  }
  return leftHydrated;
}

/**
 * Hydrates the input for a revert. Every live Experiment is kept, whether or not a new hydration would
 * change it. No other Experiment is renamed, since the revert gives it the name of its source.
 */
function hydrateKeepingAllLive(inventory: Inventory, { keep, lock }: Memories, config: Config) {
  const found = recall(inventory, { keep, lock }, config);
  const kept = new Map(
    [...found.recalled].map(([experiment, recollection]) => [
      experiment,
      { ...recollection, firstChangedPath: ['spec'] },
    ]),
  );
  const names = new Map([...found.names].filter(([experiment]) => kept.has(experiment)));
  const transformed = applyTransforms(planRun({ inventory, config, ...found, names, kept }));
  addUndoRecords(transformed);
  return transformed;
}
