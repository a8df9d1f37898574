/** An Experiment's spec as Katib stores and compares it. A mark of version 2 holds a hash of this form. */
import { asGoReads } from '../katib/job-types';
import { Editor } from '../text/edit/editor';
import { at, child, type Json, type JsonMap, mapAt, type Path, sameValue } from '../text/json';
import { withoutCounts, withoutNulls } from '../undo/source-hash';
import { fillExperimentDefaults } from '../workloads/defaults';

export const JOB_PATH = ['spec', 'trialTemplate', 'trialSpec'];

export function storedSpec(experiment: JsonMap): JsonMap {
  const editor = new Editor({ spec: asGoReads(withoutNulls(mapAt(experiment, 'spec'))) });
  fillExperimentDefaults(editor);
  return mapAt(editor.get(['spec']));
}

export function immutableSpec(experiment: JsonMap): JsonMap {
  return withoutCounts(storedSpec(experiment));
}

/** The first field that Katib would refuse to change from one Experiment to the other. */
export function firstChange(before: JsonMap, after: JsonMap): Path | undefined {
  // Most are written alike around their jobs, which spares reading them as Go does.
  if (!sameValue(aroundJob(before), aroundJob(after)))
    return firstDifference(immutableSpec(before), immutableSpec(after));
  const jobBefore = at(before, ...JOB_PATH) ?? null;
  const jobAfter = at(after, ...JOB_PATH) ?? null;
  if (sameValue(jobBefore, jobAfter)) return undefined;
  return firstDifference(withoutNulls(jobBefore), withoutNulls(jobAfter), JOB_PATH);
}

/** Katib stores a job as it is written. Of the job, only its kind decides on defaults. */
function aroundJob(experiment: JsonMap): JsonMap {
  const spec = withoutCounts(mapAt(experiment, 'spec'));
  const kind = at(experiment, ...JOB_PATH, 'kind') ?? null;
  return { ...spec, trialTemplate: { ...mapAt(spec, 'trialTemplate'), trialSpec: kind } };
}

/** Where two specs first differ, as a path in the Experiment. */
export function firstDifference(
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
