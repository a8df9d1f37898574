/** The hash by which a record knows an Experiment's source. Records and names hold it, so it cannot change. */
import { isMap, type Json, type JsonMap, mapAt, stringAt } from '../text/json';
import { hashOf } from './hash';

/** All that may change once an Experiment exists. */
export const TRIAL_COUNTS = ['parallelTrialCount', 'maxTrialCount', 'maxFailedTrialCount'];

/** Each memory asks for it, and so does the new record. */
const hashes = new WeakMap<JsonMap, string>();

export function sourceHash(experiment: JsonMap): string {
  const name = stringAt(experiment, 'metadata', 'name') ?? '';
  const spec = withoutCounts(mapAt(experiment, 'spec'));
  const hash = hashes.get(experiment) ?? hashOf([name, withoutNulls(spec)]);
  hashes.set(experiment, hash);
  return hash;
}

export function withoutCounts(spec: JsonMap): JsonMap {
  return Object.fromEntries(Object.entries(spec).filter(([key]) => !TRIAL_COUNTS.includes(key)));
}

/** To the patch that applies a manifest, a null means that the key is not there. */
export function withoutNulls(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isMap(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutNulls(item)]));
}
