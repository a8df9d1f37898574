/** What a namespace's quotas and LimitRanges refuse of one pod, however empty the namespace is. */
import type { Inventory } from '../../inventory/inventory';
import { quantityOf } from '../../katib/go/quantity';
import { asText, at, isAbsent, type Json, type JsonMap, listAt, mapAt } from '../../text/json';
import { containersOf } from '../../workloads/pod';

type Side = 'requests' | 'limits';
type Size = (side: Side, name: string) => bigint | undefined;

/** What the pod, or a container by its name, needs to be admitted. */
export type Need = Record<'part' | 'what', string>;

/** The `hard` of each. One with scopes may not apply, and is left out. */
export function quotasOf(namespace: string, inventory: Inventory): JsonMap[] {
  const own = inventory
    .inNamespace('', 'ResourceQuota', namespace)
    .map(({ source }) => mapAt(source, 'spec'));
  const ofProfile = inventory
    .named('kubeflow.org', 'Profile', namespace)
    .map(({ source }) => mapAt(source, 'spec', 'resourceQuotaSpec'));
  return [...own, ...ofProfile]
    .filter((spec) => spec.hard && !spec.scopeSelector && listAt(spec, 'scopes').length === 0)
    .map((spec) => mapAt(spec, 'hard'));
}

export function* quotaNeeds(pod: JsonMap, quotas: JsonMap[], ranges: Json[]): Iterable<Need> {
  for (const [key, hard] of quotas.flatMap((quota) => Object.entries(quota))) {
    const [, prefix, name = key] = /^(requests|limits)\.(.+)/.exec(key) ?? [];
    const side = prefix === 'limits' ? 'limits' : 'requests';
    const ofPod =
      at(pod, 'spec', 'resources', side, name) ?? at(pod, 'spec', 'resources', 'limits', name);
    const amount = (container: JsonMap) => amountOf(container, side, name, ranges);
    const isRequired = (name === 'cpu' || name === 'memory') && isAbsent(ofPod);
    if (isRequired) {
      for (const container of containersOf(pod.spec))
        if (amount(container) === undefined)
          yield { part: asText(container.name), what: `${side}.${name}` };
    }
    const total =
      key === 'pods' || key === 'count/pods'
        ? quantityOf(1)?.amount
        : (quantityOf(ofPod)?.amount ?? peak(pod, amount));
    if ((total ?? 0n) > (quantityOf(hard)?.amount ?? total ?? 0n))
      yield { part: 'the pod', what: `more than the ${asText(hard)} of ${key} that there is` };
  }
}

const isForContainers = (range: Json) => at(range, 'type') === 'Container';

export function* rangeNeeds(pod: JsonMap, ranges: Json[]): Iterable<Need> {
  for (const one of containersOf(pod.spec)) {
    const size: Size = (side, name) => amountOf(one, side, name, ranges);
    yield* missedBounds(asText(one.name), ranges.filter(isForContainers), size);
  }
  // A proxy is still to be added, so of a whole pod only too much is sure.
  const ceilings = ranges.flatMap((range) =>
    at(range, 'type') === 'Pod' ? [{ max: mapAt(range, 'max') }] : [],
  );
  const total: Size = (side, name) => peak(pod, (one) => amountOf(one, side, name, ranges));
  yield* missedBounds('the pod', ceilings, total);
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

function* missedBounds(part: string, ranges: readonly Json[], size: Size): Iterable<Need> {
  for (const [field, words, misses] of BOUNDS) {
    for (const [name, bound] of ranges.flatMap((range) => Object.entries(mapAt(range, field)))) {
      const request = Number(size('requests', name));
      const limit = Number(size('limits', name));
      if (misses(Number(quantityOf(bound)?.amount), request, limit))
        yield { part, what: `${words} ${asText(bound)} for ${name}` };
    }
  }
}

/** A request defaults to the container's own limit, and after that either side to the LimitRange. */
function amountOf(container: JsonMap, side: Side, name: string, ranges: readonly Json[]) {
  const fields =
    side === 'limits' ? ['default', 'max'] : ['defaultRequest', 'default', 'max', 'min'];
  const own = [side, 'limits'].flatMap((field) => at(container, 'resources', field, name) ?? []);
  const ofRanges = ranges
    .filter(isForContainers)
    .flatMap((range) => fields.flatMap((field) => at(range, field, name) ?? []));
  return quantityOf(own[0] ?? ofRanges[0])?.amount;
}

/** Sidecars run beside the containers. Other init containers run alone, so only the largest counts. */
function peak(pod: JsonMap, amount: (container: JsonMap) => bigint | undefined): bigint {
  let together = 0n;
  let alone = 0n;
  const inits = listAt(pod, 'spec', 'initContainers');
  for (const container of containersOf(pod.spec)) {
    const own = amount(container) ?? 0n;
    if (!inits.includes(container) || container.restartPolicy === 'Always') together += own;
    else if (own > alone) alone = own;
  }
  return together > alone ? together : alone;
}
