/** Experiments that a later render could change, because no memory has their present source and spec. */
import { finding, type Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { findPolicyInEffect } from '../inventory/policy';
import type { Resource } from '../krm/resource';
import type { MemoryEntry } from '../memory/entry';
import type { Memories } from '../memory/given';
import type { Memory } from '../memory/memory';
import { firstImmutableChange } from '../memory/stored-spec';
import type { Run } from '../plan';
import { hasRecord, NAME_PATH } from '../undo/record';

const IF_RUNNING = 'Katib will refuse the edit if the sweep is running';

/**
 * Reports a run that gives Experiments hashed names, but has no memory of the names that are live.
 * Without a memory, `run.names` holds only the Experiments that `names.hashSuffix` renames.
 */
export function* hashedNamesWithoutMemory(
  run: Run,
  { keep, lock, output }: Memories,
): Iterable<Finding> {
  const isGivenMemory = (keep ?? lock ?? output) !== undefined;
  // Input that is already hydrated is a memory too.
  if (isGivenMemory || run.inventory.experiments.some(hasRecord)) return;
  const isLeftToPolicy = buildLeftToPolicyTest(run);
  const experiment = [...run.names.keys()].find((renamed) => !isLeftToPolicy(renamed));
  if (experiment) yield finding('memory-missing', experiment.place(NAME_PATH), {});
}

/** Reports the Experiments for which the lock is out of date. */
export function* outdatedLockEntries(run: Run, lock: Memory): Iterable<Finding> {
  const { inventory } = run;
  const isLeftToPolicy = buildLeftToPolicyTest(run);
  for (const experiment of inventory.editableAmong(inventory.experiments)) {
    const entries = lock.named(experiment, inventory.nameOf(experiment));
    if (experiment.name === '') continue;
    if (entries.length === 0 && isLeftToPolicy(experiment)) continue;
    const problem = whyLockIsOutOfDate(entries, experiment, inventory);
    if (problem) yield finding('lock-incomplete', experiment.place(NAME_PATH), { problem });
  }
}

/** `entries` are the lock's entries with the Experiment's name. */
function whyLockIsOutOfDate(
  entries: MemoryEntry[],
  experiment: Resource,
  inventory: Inventory,
): string | undefined {
  const { source } = experiment;
  if (entries.length === 0) return 'it lacks this Experiment, so a later render may change it';
  const entry = entries.find((candidate) => candidate.isMadeFrom(source));
  if (!entry) return `this Experiment has been edited since it was locked. ${IF_RUNNING}`;
  const changedPath = firstImmutableChange(
    entry.delivered(source).stored,
    inventory.current(experiment),
  );
  return changedPath ? `it has another spec for this Experiment. ${IF_RUNNING}` : undefined;
}

/**
 * Builds a test of whether the admission policy, and not hydration, fixes an Experiment's pods. Such an
 * Experiment needs no memory.
 */
function buildLeftToPolicyTest({
  inventory,
  config,
  trials,
}: Run): (experiment: Resource) => boolean {
  if (!findPolicyInEffect(inventory, config)) return () => false;
  const served = trials.filter(({ plan }) => plan.modes.collector === 'policy');
  const servedResources = new Set(served.map(({ template }) => template.resource));
  return (experiment) =>
    servedResources.has(experiment) ||
    !firstImmutableChange(experiment.source, inventory.current(experiment));
}
