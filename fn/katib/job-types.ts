/** What comes of a manifest in Katib's Go types. */
import type { Json, JsonMap } from '../text/json';
import { decode, type Decoded, type Loss } from './go/decode';

/**
 * Katib decodes a Job, encodes it again, and refuses it for any difference, but for how requests
 * and limits are spelled.
 */
export function lostInGoTypes(job: JsonMap): Loss[] {
  return decode(job, 'Job').losses.filter(
    ({ kind, path }) =>
      kind === 'unreadable' ||
      path.at(-3) !== 'resources' ||
      !['limits', 'requests'].includes(String(path.at(-2))),
  );
}

/** An Experiment's spec as Katib sees it, before defaults. Its `trialSpec` stays as it is written. */
export function asGoReads(spec: Json | undefined): JsonMap {
  return decode(spec ?? null, 'ExperimentSpec').value;
}

const decoded = new WeakMap<JsonMap, Decoded>();

/** A whole Experiment in the same way, with what is lost. Several checks ask. */
export function decodeExperiment(experiment: JsonMap): Decoded {
  const result = decoded.get(experiment) ?? decode(experiment, 'Experiment');
  decoded.set(experiment, result);
  return result;
}
