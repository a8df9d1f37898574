/**
 * How far a Hyperband search gets under Katib v0.19.0. Hyperband runs trials in rungs: the best trials of
 * one rung are promoted to the next, with `eta` times as much of a resource such as epochs.
 */
import { DEFAULT_PARALLEL_TRIALS } from '../../katib/defaults';
import { type JsonMap, numberAt } from '../../text/json';

const DEFAULT_ETA = 3;

interface Schedule {
  eta: number;
  /** The setting `r_l`: the most of the resource that one trial may get. */
  maxResource: number;
  /** How often the best trials of the first bracket move up a rung. */
  promotions: number;
  /** The first rung has `parallelTrialCount` trials. */
  firstRungSize: number;
}

export function readHyperbandSchedule(
  spec: JsonMap,
  settings: ReadonlyMap<string, string>,
): Schedule {
  const givenEta = Math.trunc(Number(settings.get('eta') ?? 0));
  const eta = givenEta > 0 ? givenEta : DEFAULT_ETA;
  const maxResource = Number(settings.get('r_l'));
  const promotions = Math.trunc(Math.log(maxResource) / Math.log(eta));
  const firstRungSize = numberAt(spec, 'parallelTrialCount') ?? DEFAULT_PARALLEL_TRIALS;
  return { eta, maxResource, promotions, firstRungSize };
}

/**
 * For any rung after the first, the service gives fewer trials than Katib asks for, and Katib refuses
 * such an answer. The exception is a request for a single trial. So a search gets at most one trial
 * past its first rung. Undefined if that is enough to reach the last rung.
 */
export function whyHyperbandStopsShort(
  spec: JsonMap,
  settings: ReadonlyMap<string, string>,
): string | undefined {
  const { eta, maxResource, promotions, firstRungSize } = readHyperbandSchedule(spec, settings);
  if (promotions < 1) return undefined;
  const maxTrialCount = numberAt(spec, 'maxTrialCount');
  if (maxTrialCount === undefined || maxTrialCount > firstRungSize + 1) {
    return `maxTrialCount is ${maxTrialCount ?? 'not set'}, and after the first rung of ${firstRungSize} trials Katib will wait forever, because it asks for more trials than the service gives`;
  }

  const promotionsMade = maxTrialCount > firstRungSize ? 1 : 0;
  if (promotionsMade === promotions) return undefined;
  const resourceReached = Math.trunc(maxResource / eta ** (promotions - promotionsMade));
  const resourceName = settings.get('resource_name') ?? '';
  return `maxTrialCount is ${maxTrialCount} and the first rung takes ${firstRungSize} trials, so ${resourceName} never gets above ${resourceReached}, where r_l is ${maxResource}`;
}
