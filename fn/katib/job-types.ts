/** What is left of a Job or an Experiment once Katib has decoded it into its Go types. */
import type { Json, JsonMap, Path } from '../text/json';
import { decode, type Decoded, type Loss } from './go/decode';

/**
 * The parts of a Job for which Katib's validating webhook refuses it. The webhook decodes the Job,
 * encodes it again, and refuses it if anything that was written is lost or changed. It allows such
 * differences only in requests and limits.
 */
export function findJobDecodingLosses(job: JsonMap): Loss[] {
  const { losses } = decode(job, 'Job');
  return losses.filter(({ kind, path }) => kind === 'unreadable' || !isRequestOrLimit(path));
}

function isRequestOrLimit(path: Path): boolean {
  return path.at(-3) === 'resources' && ['limits', 'requests'].includes(String(path.at(-2)));
}

/** An Experiment's spec as Katib sees it, before defaults. Its `trialSpec` stays as it is written. */
export function decodeExperimentSpec(spec: Json | undefined): JsonMap {
  return decode(spec ?? null, 'ExperimentSpec').value;
}

const decodedExperiments = new WeakMap<JsonMap, Decoded>();

/** A whole Experiment as Katib sees it, and what is lost. The result is cached, since several checks need it. */
export function decodeExperiment(experiment: JsonMap): Decoded {
  const result = decodedExperiments.get(experiment) ?? decode(experiment, 'Experiment');
  decodedExperiments.set(experiment, result);
  return result;
}
