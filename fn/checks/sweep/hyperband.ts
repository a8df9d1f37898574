/** How far Katib v0.19.0 gets with Hyperband. */
import { DEFAULT_PARALLEL_TRIALS } from '../../katib/defaults';
import { type JsonMap, numberAt } from '../../text/json';

export function scheduleOf(spec: JsonMap, settings: ReadonlyMap<string, string>) {
  const given = Math.trunc(Number(settings.get('eta') ?? 0));
  const eta = given > 0 ? given : 3;
  const most = Number(settings.get('r_l'));
  /** How often the best trials of the first bracket move up a rung. */
  const promotions = Math.trunc(Math.log(most) / Math.log(eta));
  const width = numberAt(spec, 'parallelTrialCount') ?? DEFAULT_PARALLEL_TRIALS;
  return { eta, most, promotions, width };
}

/**
 * The first rung has `parallelTrialCount` trials. For a later one the service gives fewer trials than
 * Katib asks for, unless that is one, and Katib takes no answer of another length.
 */
export function hyperbandShortfall(
  spec: JsonMap,
  settings: ReadonlyMap<string, string>,
): string | undefined {
  const { eta, most, promotions, width } = scheduleOf(spec, settings);
  if (promotions < 1) return undefined;
  const count = numberAt(spec, 'maxTrialCount');
  if (count === undefined || count > width + 1)
    return `maxTrialCount is ${count ?? 'not set'}, and after the first rung of ${width} trials Katib will wait for ever for more than the service gives`;
  const reached = count > width ? 1 : 0;
  if (reached === promotions) return undefined;
  const longest = Math.trunc(most / eta ** (promotions - reached));
  const resource = settings.get('resource_name') ?? '';
  return `maxTrialCount is ${count} and the first rung takes ${width} trials, so ${resource} never gets above ${longest}, where r_l is ${most}`;
}
