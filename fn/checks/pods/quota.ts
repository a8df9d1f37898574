/** What a namespace's quotas and LimitRanges refuse of one pod, however empty the namespace is. */
import type { Inventory } from '../../inventory/inventory';
import { quantityOf } from '../../katib/go/quantity';
import { limitRangesIn } from '../../plan/collector/resources';
import { asText, at, isAbsent, type Json, type JsonMap, listAt, mapAt } from '../../text/json';
import { containersOf } from './containers';

type Side = 'requests' | 'limits';

export interface Quotas {
  /** The `hard` of each. One with scopes may not apply, and is left out. */
  limits: JsonMap[];
  /** The items of the namespace's LimitRanges. */
  ranges: Json[];
}

export function quotasOf(namespace: string, inventory: Inventory): Quotas {
  const own = inventory
    .inNamespace('', 'ResourceQuota', namespace)
    .map(({ source }) => mapAt(source, 'spec'));
  const ofProfile = inventory
    .named('kubeflow.org', 'Profile', namespace)
    .map(({ source }) => mapAt(source, 'spec', 'resourceQuotaSpec'));
  return {
    limits: [...own, ...ofProfile]
      .filter((spec) => spec.hard && !spec.scopeSelector && listAt(spec, 'scopes').length === 0)
      .map((spec) => mapAt(spec, 'hard')),
    ranges: limitRangesIn(namespace, inventory),
  };
}

/** Each part of the pod, with what the quotas find missing there. */
export function quotaNeeds(pod: JsonMap, { limits, ranges }: Quotas): [string, string[]][] {
  const needs = new Map<string, string[]>();
  const need = (part: string, what: string) =>
    needs.set(part, [...new Set([...(needs.get(part) ?? []), what])]);
  for (const [key, hard] of limits.flatMap((limit) => Object.entries(limit))) {
    const [, prefix, name = key] = /^(requests|limits)\.(.+)/.exec(key) ?? [];
    const side = prefix === 'limits' ? 'limits' : 'requests';
    const ofPod =
      at(pod, 'spec', 'resources', side, name) ?? at(pod, 'spec', 'resources', 'limits', name);
    const amount = (container: JsonMap) =>
      quantityOf(amountOf(container, side, name, ranges))?.amount;
    const containers = containersOf(pod);
    if ((name === 'cpu' || name === 'memory') && isAbsent(ofPod)) {
      for (const container of containers)
        if (amount(container) === undefined) need(asText(container.name), `${side}.${name}`);
    }
    const total =
      key === 'pods' || key === 'count/pods'
        ? quantityOf(1)?.amount
        : (quantityOf(ofPod)?.amount ?? peak(pod, amount));
    if ((total ?? 0n) > (quantityOf(hard)?.amount ?? total ?? 0n))
      need('the pod', `more than the ${asText(hard)} of ${key} that there is`);
  }
  return [...needs];
}

const isForContainers = (range: Json) => at(range, 'type') === 'Container';

/** Each part of the pod, with what the LimitRanges find missing there. */
export function rangeNeeds(pod: JsonMap, { ranges }: Quotas): [string, string[]][] {
  const sizeOf = (container: JsonMap, side: Side, name: string) =>
    quantityOf(amountOf(container, side, name, ranges))?.amount;
  const ofContainers = containersOf(pod).map((container): [string, string[]] => [
    asText(container.name),
    missedBounds(ranges.filter(isForContainers), (side, name) => sizeOf(container, side, name)),
  ]);
  // A proxy is still to be added, so of a whole pod only too much is sure.
  const ceilings = ranges.flatMap((range) =>
    at(range, 'type') === 'Pod' ? [{ max: mapAt(range, 'max') }] : [],
  );
  const total = (side: Side, name: string) => peak(pod, (one) => sizeOf(one, side, name));
  return [...ofContainers, ['the pod', missedBounds(ceilings, total)]];
}

/** Each field of a LimitRange, what it asks for, and a test that a request and a limit miss it. All are in billionths. */
const BOUNDS: [string, string, (bound: number, request: number, limit: number) => boolean][] = [
  ['min', 'a request of at least', (bound, request) => request < bound],
  ['max', 'a limit of at most', (bound, request, limit) => request > bound || limit > bound],
  [
    'maxLimitRequestRatio',
    'a ratio of limit to request of at most',
    (bound, request, limit) => !(limit / request <= bound / 1e9),
  ],
];

function missedBounds(
  ranges: readonly Json[],
  size: (side: Side, name: string) => bigint | undefined,
): string[] {
  return BOUNDS.flatMap(([field, words, misses]) =>
    ranges
      .flatMap((range) => Object.entries(mapAt(range, field)))
      .filter(([name, bound]) =>
        misses(
          Number(quantityOf(bound)?.amount),
          Number(size('requests', name)),
          Number(size('limits', name)),
        ),
      )
      .map(([name, bound]) => `${words} ${asText(bound)} for ${name}`),
  );
}

/** A request defaults to the container's own limit, and after that either side to the LimitRange. */
function amountOf(
  container: JsonMap,
  side: Side,
  name: string,
  ranges: readonly Json[],
): Json | undefined {
  const fields =
    side === 'limits' ? ['default', 'max'] : ['defaultRequest', 'default', 'max', 'min'];
  return (
    at(container, 'resources', side, name) ??
    at(container, 'resources', 'limits', name) ??
    ranges
      .filter(isForContainers)
      .flatMap((range) => fields.flatMap((field) => at(range, field, name) ?? []))[0]
  );
}

/** Sidecars run beside the containers. Other init containers run alone, so only the largest counts. */
function peak(pod: JsonMap, amount: (container: JsonMap) => bigint | undefined): bigint {
  let [together, alone] = [0n, 0n];
  const inits = listAt(pod, 'spec', 'initContainers');
  for (const container of containersOf(pod)) {
    const own = amount(container) ?? 0n;
    if (!inits.includes(container) || container.restartPolicy === 'Always') together += own;
    else if (own > alone) alone = own;
  }
  return together > alone ? together : alone;
}
