/** An Experiment's spec as Katib stores and compares it. Marks and names hold hashes of this form. */
import { asGoReads } from '../katib/job-types';
import { Editor } from '../text/edit/editor';
import { isMap, type Json, type JsonMap, mapAt } from '../text/json';
import { fillExperimentDefaults } from './defaults';

/** All that may change once an Experiment exists. */
export const TRIAL_COUNTS = ['parallelTrialCount', 'maxTrialCount', 'maxFailedTrialCount'];

export function storedSpec(experiment: JsonMap): JsonMap {
  const editor = new Editor({ spec: asGoReads(withoutNulls(mapAt(experiment, 'spec'))) });
  fillExperimentDefaults(editor);
  return mapAt(editor.get(['spec']));
}

export function immutableSpec(experiment: JsonMap): JsonMap {
  return withoutCounts(storedSpec(experiment));
}

export function withoutCounts(spec: JsonMap): JsonMap {
  return Object.fromEntries(Object.entries(spec).filter(([key]) => !TRIAL_COUNTS.includes(key)));
}

/** To the patch that applies a manifest, a null means that the key is not there. */
function withoutNulls(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isMap(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutNulls(item)]));
}
