/** Finds the updates to live Experiments that Katib would refuse, by the rules of its validator in v0.19.0. */
import { Failure, finding, type Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import type { MemoryEntry } from '../memory/entry';
import type { Memories } from '../memory/given';
import { originOf, type RememberedExperiment } from '../memory/origin';
import { firstDifference, firstImmutableChange, storedSpec } from '../memory/stored-spec';
import { resultOrError } from '../text/error';
import { type JsonMap, listAt, numberAt, type Path, valueAt } from '../text/json';
import { hasRecord, NAME_PATH } from '../undo/record';

const RESUMABLE_POLICIES = ['LongRunning', 'FromVolume'];

/**
 * Every Experiment in `--against` counts as live. One in `--keep` counts only if it came from a cluster
 * and is not among `toRehydrate`, the Experiments that the setting `rehydrate` lists. `inventory` has
 * the values that will be applied.
 */
export function* refusedUpdates(
  inventory: Inventory,
  { against, keep, lock }: Memories,
  toRehydrate: ReadonlySet<Resource> = new Set(),
): Iterable<Finding> {
  for (const experiment of inventory.experiments) {
    const name = inventory.nameOf(experiment);
    const updated = inventory.current(experiment);
    const remembered = toRehydrate.has(experiment) ? [] : (keep?.named(experiment, name) ?? []);
    const live = remembered.filter(({ evidence }) => evidence === 'cluster');
    const refusal =
      findRefusalByAll(against?.named(experiment, name) ?? [], experiment, updated) ??
      findRefusalByAll(live, experiment, updated);
    if (refusal) yield refusal;

    // Where one side names no namespace, a name can match Experiments in several.
    const namespaces = [against, keep, lock]
      .map((memory) => memory?.ambiguous.get(experiment))
      .find(Boolean);
    if (!namespaces) continue;
    yield finding('live-experiment-ambiguous', experiment.place(NAME_PATH), {
      namespaces: namespaces.join(', '),
    });
  }
}

/**
 * A lock has an entry for each source that a name has had, and any of them may be the live one. So an
 * update counts as refused only if it would be refused for every entry.
 */
function findRefusalByAll(
  entries: readonly MemoryEntry[],
  experiment: Resource,
  updated: JsonMap,
): Finding | undefined {
  const refusals = entries.map((entry) => findRefusal(entry, experiment, updated));
  return refusals.includes(undefined) ? undefined : refusals.at(-1);
}

/** The finding, if Katib would refuse to update the live Experiment that `entry` describes to `updated`. */
function findRefusal(
  entry: MemoryEntry,
  experiment: Resource,
  updated: JsonMap,
): Finding | undefined {
  const refusal = (path: Path, cause: string) =>
    finding('live-experiment-changed', experiment.place(path), { cause });
  const source = findSource(experiment);
  const isSameSource = source !== undefined && entry.isMadeFrom(source);
  const live = isSameSource ? entry.delivered(source) : entry.wholeExperiment;
  // A lock's entry can rebuild the live Experiment only from the source that it was made from.
  if (!live) return source ? refusal(['spec'], 'its spec has been edited') : undefined;

  const changedPath = firstImmutableChange(live.stored, updated);
  if (!changedPath) return findRefusalOfTrialCounts(experiment, updated, live);
  if (!source) return refusal(changedPath, 'its spec differs from the one in the cluster');

  // It helps more to point at the user's own field than at the generated text that follows from it.
  const liveSource = originOf(live).source;
  const changedSourcePath = liveSource && firstImmutableChange(liveSource, source);
  if (!isSameSource) return refusal(changedSourcePath ?? changedPath, 'its spec has been edited');
  // The entry's recorded hash says that the source is the same. If undoing the live Experiment gives
  // another source all the same, then something changed that Experiment after it was hydrated.
  if (changedSourcePath) {
    return refusal(
      changedSourcePath,
      'you have not edited it, but something rewrote this after hydration',
    );
  }
  return refusal(
    changedPath,
    'you have not edited it, but this render hydrates it differently from the one in the cluster',
  );
}

/**
 * A hydrated Experiment that the run leaves alone has not been undone, so it is undone here. Undefined
 * if its undo record is unreadable or does not list the changes.
 */
function findSource(experiment: Resource): JsonMap | undefined {
  const isStillHydrated = hasRecord(experiment) && experiment.source === experiment.stored;
  if (!isStillHydrated) return experiment.source;
  const origin = resultOrError(Failure, () => originOf(experiment));
  return origin instanceof Failure ? undefined : origin.source;
}

/** The trial counts are all that an update may change, and only while the Experiment can run more trials. */
function findRefusalOfTrialCounts(
  experiment: Resource,
  updated: JsonMap,
  live: RememberedExperiment,
): Finding | undefined {
  if (!live.stored.status) return undefined;
  const changedPath = firstDifference(storedSpec(live.stored), storedSpec(updated));
  if (!changedPath) return undefined;

  const reason = whyCannotResume(live);
  if (reason) return finding('live-counts-refused', experiment.place(changedPath), { reason });

  const trialsSoFar = numberAt(live.stored, 'status', 'trials') ?? 0;
  const maxTrialCount = numberAt(updated, 'spec', 'maxTrialCount') ?? Infinity;
  if (trialsSoFar === 0 || maxTrialCount > trialsSoFar) return undefined;
  return finding('live-counts-refused', experiment.place(['spec', 'maxTrialCount']), {
    reason: `maxTrialCount is not above the ${trialsSoFar} trials that it already has`,
  });
}

/** Undefined if the Experiment is still running, or has finished and can be resumed. */
function whyCannotResume({ stored }: RememberedExperiment): string | undefined {
  const success = findTrueCondition(stored, 'Succeeded');
  if (!success) return findTrueCondition(stored, 'Failed') ? 'it has failed' : undefined;
  if (valueAt(success, 'reason') !== 'ExperimentMaxTrialsReached') {
    return 'it has finished, and not by reaching maxTrialCount';
  }
  return RESUMABLE_POLICIES.some((policy) => policy === valueAt(stored, 'spec', 'resumePolicy'))
    ? undefined
    : 'it has finished, and its resumePolicy is Never';
}

/** The Experiment's status condition of that type, if its status is True. */
export function findTrueCondition(experiment: JsonMap, type: 'Succeeded' | 'Failed') {
  return listAt(experiment, 'status', 'conditions').find(
    (condition) => valueAt(condition, 'type') === type && valueAt(condition, 'status') === 'True',
  );
}
