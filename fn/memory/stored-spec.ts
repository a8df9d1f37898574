/**
 * An Experiment's spec as Katib stores it and compares it on an update. Locks, and the undo records
 * of version 2 that list no changes, hold a hash of this form, so the form must not change.
 */
import { decodeExperimentSpec } from '../katib/job-types';
import { Editor } from '../text/edit/editor';
import {
  childAt,
  type Json,
  type JsonMap,
  mapAt,
  type Path,
  sameValue,
  valueAt,
} from '../text/json';
import { withoutCounts, withoutNulls } from '../undo/source-hash';
import { fillExperimentDefaults } from '../workloads/defaults';

export const JOB_PATH = ['spec', 'trialTemplate', 'trialSpec'];

/** The spec without nulls, read as Katib's Go types read it, and with Katib's defaults. */
export function storedSpec(experiment: JsonMap): JsonMap {
  const editor = new Editor({
    spec: decodeExperimentSpec(withoutNulls(mapAt(experiment, 'spec'))),
  });
  fillExperimentDefaults(editor);
  return mapAt(editor.get(['spec']));
}

/** The stored spec without the trial counts, which are all that Katib lets change. */
export function immutableSpec(experiment: JsonMap): JsonMap {
  return withoutCounts(storedSpec(experiment));
}

/** The first field in which two Experiments differ, of those that Katib does not let change. */
export function firstImmutableChange(before: JsonMap, after: JsonMap): Path | undefined {
  // Most pairs are written alike outside their jobs. Then only the jobs need comparing, which spares
  // the work of building both stored specs.
  if (!sameValue(specOutsideJob(before), specOutsideJob(after))) {
    return firstDifference(immutableSpec(before), immutableSpec(after));
  }
  const jobBefore = valueAt(before, ...JOB_PATH) ?? null;
  const jobAfter = valueAt(after, ...JOB_PATH) ?? null;
  if (sameValue(jobBefore, jobAfter)) return undefined;
  return firstDifference(withoutNulls(jobBefore), withoutNulls(jobAfter), JOB_PATH);
}

/** The spec with only the job's kind in place of the job. Katib's defaults depend on nothing else in the job. */
function specOutsideJob(experiment: JsonMap): JsonMap {
  const spec = withoutCounts(mapAt(experiment, 'spec'));
  const kind = valueAt(experiment, ...JOB_PATH, 'kind') ?? null;
  return { ...spec, trialTemplate: { ...mapAt(spec, 'trialTemplate'), trialSpec: kind } };
}

/** Where two specs first differ, as a path in the Experiment. `path` leads to `left` and `right`. */
export function firstDifference(
  left: Json | undefined,
  right: Json | undefined,
  path: Path = ['spec'],
): Path | undefined {
  if (sameValue(left, right)) return undefined;
  if (!isCollection(left) || !isCollection(right)) return path;
  const keys = [...Object.keys(right), ...Object.keys(left)];
  const steps: Path = Array.isArray(right) ? keys.map(Number) : keys;
  const differing = steps.find((step) => !sameValue(childAt(left, step), childAt(right, step)));
  if (differing === undefined) return path;
  return firstDifference(childAt(left, differing), childAt(right, differing), [...path, differing]);
}

function isCollection(value: Json | undefined): value is Json[] | JsonMap {
  return typeof value === 'object' && value !== null;
}
