import { finding } from '../findings/finding';
import { isUnset } from '../katib/defaults';
import type { Resource } from '../krm/resource';
import { child, isMap, type Json, type Path, sameValue } from '../text/json';
import { fillExperimentDefaults } from '../workloads/defaults';
import type { Check } from './check';

const EDITABLE = ['parallelTrialCount', 'maxTrialCount', 'maxFailedTrialCount'];

/** Fails each Experiment that an earlier render also had, with another immutable spec. */
export function changedSince(earlier: readonly Resource[]): Check {
  const key = ({ namespace = '', name }: Resource) => `${namespace}/${name}`;
  const live = new Map(
    earlier
      .filter((resource) => resource.is('kubeflow.org', 'Experiment') && resource.name)
      .map((resource) => [key(resource), resource]),
  );
  return function* ({ inventory }) {
    for (const experiment of inventory.experiments) {
      const before = live.get(key(experiment));
      const path =
        before && firstDifference(immutableSpec(before), immutableSpec(experiment), ['spec']);
      if (path) yield finding('live-experiment-changed', experiment.place(path), {});
    }
  };
}

/** Katib compares the specs after it has filled in its defaults. */
function immutableSpec(experiment: Resource): Json | undefined {
  const defaulted = experiment.tryOut(experiment.value, (editor) => {
    fillExperimentDefaults(editor);
    for (const field of EDITABLE) editor.remove(['spec', field]);
  });
  return withoutZeroValues(defaulted.spec);
}

/** Go cannot tell these from absent fields. It keeps the template as it is written, though. */
function withoutZeroValues(value: Json | undefined = null): Json {
  if (Array.isArray(value)) return value.map((item) => withoutZeroValues(item));
  if (!isMap(value)) return value;
  const entries = Object.entries(value).map(
    ([key, item]) => [key, key === 'trialSpec' ? item : withoutZeroValues(item)] as const,
  );
  return Object.fromEntries(entries.filter(([, item]) => item !== false && !isUnset(item)));
}

function firstDifference(
  left: Json | undefined,
  right: Json | undefined,
  path: Path,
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
