/** Katib's verdict on updating live Experiments, as its validator gives it in v0.19.0. */
import { finding, type Finding } from '../findings/finding';
import type { Resource } from '../krm/resource';
import { type LiveExperiments, originOf } from '../plan/live/experiments';
import { at, child, type Json, listAt, numberAt, type Path, sameValue } from '../text/json';
import { hashOf } from '../undo/hash';
import { markOf, recordOf } from '../undo/restore';
import { immutableSpec, storedSpec, withoutCounts } from '../workloads/stored-spec';
import type { Check } from './check';

const RESUMABLE = ['LongRunning', 'FromVolume'];

/** `sides` are what `--against` and `--keep` gave. An Experiment gets the first refusal. */
export function updatesOf(sides: readonly LiveExperiments[]): Check {
  return function* ({ inventory }) {
    for (const experiment of inventory.experiments) {
      const refusals = sides.flatMap((side) => {
        const live = side.updatedBy(experiment, inventory);
        return (live && refusalOf(experiment, live)) ?? [];
      });
      yield* refusals.slice(0, 1);
      const namespaces = sides.map(({ ambiguous }) => ambiguous.get(experiment)).find(Boolean);
      if (!namespaces) continue;
      yield finding('live-experiment-ambiguous', experiment.place(['metadata', 'name']), {
        namespaces: namespaces.join(', '),
      });
    }
  };
}

function refusalOf(experiment: Resource, live: Resource): Finding | undefined {
  const [before, after] = [storedSpec(live.stored), storedSpec(experiment.value)];
  const edit = firstDifference(before, after);
  if (!edit) return undefined;
  const changed = firstDifference(withoutCounts(before), withoutCounts(after));
  if (changed) {
    const [path = changed, cause] = causeOf(experiment, live);
    return finding('live-experiment-changed', experiment.place(path), { cause });
  }

  const trials = numberAt(live.stored, 'status', 'trials') ?? 0;
  const ending = endingOf(live);
  if (ending) return finding('live-counts-refused', experiment.place(edit), { reason: ending });
  if (trials === 0 || (numberAt(after, 'maxTrialCount') ?? Infinity) > trials) return undefined;
  return finding('live-counts-refused', experiment.place(['spec', 'maxTrialCount']), {
    reason: `maxTrialCount is not above the ${trials} trials that it already has`,
  });
}

/** An edit of the user's is worth pointing at, rather than the generated text that follows from it. */
function causeOf(experiment: Resource, live: Resource): [Path | undefined, string] {
  const unknown = 'the spec is not what it was';
  if (typeof recordOf(live) === 'string' || markOf(experiment)) return [undefined, unknown];
  const { source, specHash } = originOf(live);
  const own = immutableSpec(experiment.source);
  if (specHash === hashOf(own))
    return [undefined, 'its source is the same, but not what hydration adds'];
  return [source && firstDifference(immutableSpec(source), own), 'its source has been edited'];
}

/** Why a finished Experiment cannot go on, if it cannot. */
function endingOf({ stored }: Resource): string | undefined {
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

function firstDifference(
  left: Json | undefined,
  right: Json | undefined,
  path: Path = ['spec'],
): Path | undefined {
  if (sameValue(left, right)) return undefined;
  if (!left || !right || typeof left !== 'object' || typeof right !== 'object') return path;
  const steps = [...Object.keys(right), ...Object.keys(left)].map((step) =>
    Array.isArray(right) ? Number(step) : step,
  );
  const step = steps.find(
    (candidate) => !sameValue(child(left, candidate), child(right, candidate)),
  );
  return step === undefined
    ? path
    : firstDifference(child(left, step), child(right, step), [...path, step]);
}
