/** Katib's verdict on updating live Experiments, as its validator gives it in v0.19.0. */
import { Failure, finding, type Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import type { Entry } from '../memory/entry';
import type { Memories } from '../memory/given';
import { originOf, type Remembered } from '../memory/origin';
import { firstChange, firstDifference, storedSpec } from '../memory/stored-spec';
import { caught } from '../text/error';
import { at, type JsonMap, listAt, numberAt, type Path } from '../text/json';
import { hasRecord, NAME_PATH } from '../undo/record';

const RESUMABLE = ['LongRunning', 'FromVolume'];

/**
 * All that `--against` holds is taken for live. Of `--keep`, only what came from a cluster is, and
 * not what `rehydrate` lists. `inventory` has the values that will be applied.
 */
export function* refusedUpdates(
  inventory: Inventory,
  { against, keep, lock }: Memories,
  forgotten: ReadonlySet<Resource> = new Set(),
): Iterable<Finding> {
  for (const experiment of inventory.experiments) {
    const name = inventory.nameOf(experiment);
    const value = inventory.current(experiment);
    const remembered = forgotten.has(experiment) ? [] : (keep?.named(experiment, name) ?? []);
    const live = remembered.filter(({ evidence }) => evidence === 'cluster');
    const refusal =
      refusalAmong(against?.named(experiment, name) ?? [], experiment, value) ??
      refusalAmong(live, experiment, value);
    if (refusal) yield refusal;

    const namespaces = [against, keep, lock]
      .map((memory) => memory?.ambiguous.get(experiment))
      .find(Boolean);
    if (!namespaces) continue;
    yield finding('live-experiment-ambiguous', experiment.place(NAME_PATH), {
      namespaces: namespaces.join(', '),
    });
  }
}

/** A lock has an entry for each source that a name has had, and any of them may be the live one. */
function refusalAmong(
  entries: readonly Entry[],
  experiment: Resource,
  value: JsonMap,
): Finding | undefined {
  const refusals = entries.map((entry) => refusalBy(entry, experiment, value));
  return refusals.includes(undefined) ? undefined : refusals.at(-1);
}

function refusalBy(entry: Entry, experiment: Resource, value: JsonMap): Finding | undefined {
  const source = sourceOf(experiment);
  const isSameSource = source !== undefined && entry.isMadeFrom(source);
  const live = isSameSource ? entry.delivered(source) : entry.whole;
  const refusal = (path: Path, cause: string) =>
    finding('live-experiment-changed', experiment.place(path), { cause });
  if (!live) return source && refusal(['spec'], 'its source has been edited');

  const changed = firstChange(live.stored, value);
  if (!changed) return refusalOfCounts(experiment, value, live);
  if (!source) return refusal(changed, 'the spec is not what it was');
  // A field of the user's is worth pointing at, rather than the generated text that follows from it.
  const liveSource = originOf(live).source;
  const own = liveSource && firstChange(liveSource, source);
  if (!isSameSource) return refusal(own ?? changed, 'its source has been edited');
  if (own)
    return refusal(own, 'its source is the same, but something rewrote this after hydration');
  return refusal(changed, 'its source is the same, but not what hydration adds');
}

/** Hydrated text that is skipped or marked has not been undone, and its record may not say how. */
function sourceOf(experiment: Resource): JsonMap | undefined {
  if (!hasRecord(experiment) || experiment.source !== experiment.stored) return experiment.source;
  const origin = caught(Failure, () => originOf(experiment));
  return origin instanceof Failure ? undefined : origin.source;
}

function refusalOfCounts(
  experiment: Resource,
  value: JsonMap,
  live: Remembered,
): Finding | undefined {
  const edit = live.stored.status && firstDifference(storedSpec(live.stored), storedSpec(value));
  if (!edit) return undefined;
  const trials = numberAt(live.stored, 'status', 'trials') ?? 0;
  const ending = endingOf(live);
  if (ending) return finding('live-counts-refused', experiment.place(edit), { reason: ending });
  if (trials === 0 || (numberAt(value, 'spec', 'maxTrialCount') ?? Infinity) > trials)
    return undefined;
  return finding('live-counts-refused', experiment.place(['spec', 'maxTrialCount']), {
    reason: `maxTrialCount is not above the ${trials} trials that it already has`,
  });
}

/** Why a finished Experiment cannot go on, if it cannot. */
function endingOf({ stored }: Remembered): string | undefined {
  const success = conditionOf(stored, 'Succeeded');
  if (!success) return conditionOf(stored, 'Failed') ? 'it has failed' : undefined;
  if (at(success, 'reason') !== 'ExperimentMaxTrialsReached')
    return 'it has finished, and not by reaching maxTrialCount';
  return RESUMABLE.some((policy) => policy === at(stored, 'spec', 'resumePolicy'))
    ? undefined
    : 'it has finished, and its resumePolicy is Never';
}

/** The condition of that type, if it holds. */
export function conditionOf(experiment: JsonMap, type: 'Succeeded' | 'Failed') {
  return listAt(experiment, 'status', 'conditions').find(
    (condition) => at(condition, 'type') === type && at(condition, 'status') === 'True',
  );
}
