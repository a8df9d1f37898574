/** Katib's verdict on updating live Experiments, as its validator gives it in v0.19.0. */
import { finding, type Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { LOCK_TITLE } from '../memory/lock';
import type { Memory } from '../memory/memory';
import { isMadeFrom, originOf, type Remembered } from '../memory/origin';
import { firstChange, firstDifference, storedSpec } from '../memory/stored-spec';
import { at, type JsonMap, listAt, numberAt, type Path } from '../text/json';
import { isMarked, NAME_PATH } from '../undo/record';

const RESUMABLE = ['LongRunning', 'FromVolume'];

/** `sidesOf` gives the memories that say what is live. An Experiment gets the first refusal. */
export function* refusedUpdates(
  inventory: Inventory,
  sidesOf: (experiment: Resource) => readonly Memory[],
): Iterable<Finding> {
  for (const experiment of inventory.experiments) {
    const sides = sidesOf(experiment);
    const refusals = sides.flatMap((side) => {
      const verdicts = side
        .named(experiment, inventory.nameOf(experiment))
        .map((live) => refusalOf(experiment, inventory.current(experiment), live, side));
      return verdicts.includes(undefined) ? [] : (verdicts.at(-1) ?? []);
    });
    yield* refusals.slice(0, 1);
    const namespaces = sides.map(({ ambiguous }) => ambiguous.get(experiment)).find(Boolean);
    if (!namespaces) continue;
    yield finding('live-experiment-ambiguous', experiment.place(NAME_PATH), {
      namespaces: namespaces.join(', '),
    });
  }
}

function refusalOf(
  experiment: Resource,
  value: JsonMap,
  live: Remembered,
  side: Memory,
): Finding | undefined {
  const changed = firstChange(live.stored, value);
  if (changed) {
    const [path = changed, cause] = causeOf(experiment, live);
    // A lock is taken before the apply, which may have failed.
    const ifStale =
      side.title === LOCK_TITLE ? '. If it is not live, delete its line in the lock' : '';
    return finding('live-experiment-changed', experiment.place(path), { cause: cause + ifStale });
  }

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

/** An edit of the user's is worth pointing at, rather than the generated text that follows from it. */
function causeOf(experiment: Resource, live: Remembered): [Path | undefined, string] {
  if (isMarked(experiment)) return [undefined, 'the spec is not what it was'];
  if (isMadeFrom(live, experiment.source))
    return [undefined, 'its source is the same, but not what hydration adds'];
  const { source } = originOf(live);
  return [source && firstChange(source, experiment.source), 'its source has been edited'];
}

/** Why a finished Experiment cannot go on, if it cannot. */
function endingOf({ stored }: Remembered): string | undefined {
  const holds = (type: string) =>
    listAt(stored, 'status', 'conditions').find(
      (condition) => at(condition, 'type') === type && at(condition, 'status') === 'True',
    );
  const success = holds('Succeeded');
  if (!success) return holds('Failed') ? 'it has failed' : undefined;
  if (at(success, 'reason') !== 'ExperimentMaxTrialsReached')
    return 'it has finished, and not by reaching maxTrialCount';
  return RESUMABLE.some((policy) => policy === at(stored, 'spec', 'resumePolicy'))
    ? undefined
    : 'it has finished, and its resumePolicy is Never';
}
