/**
 * The hash by which an undo record identifies an Experiment's source. Stored records and hashed names
 * contain it, so the algorithm must never change.
 */
import { isMap, type Json, type JsonMap, mapAt, stringAt } from '../text/json';
import { hashOf } from './hash';

/** The only fields of its spec that Katib lets change once an Experiment exists. */
export const TRIAL_COUNTS = ['parallelTrialCount', 'maxTrialCount', 'maxFailedTrialCount'];

/** The hash is cached, because each memory asks for it, and so does the new undo record. */
const hashes = new WeakMap<JsonMap, string>();

/** Hashes an Experiment's name and spec, without the trial counts and the keys that are null. */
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

/** Drops the keys whose value is null. When a manifest is applied, a null means the same as a missing key. */
export function withoutNulls(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isMap(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutNulls(item)]));
}
