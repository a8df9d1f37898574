/** Why a namespace's ResourceQuotas and LimitRanges would refuse a pod, even with nothing else running there. */
import type { Inventory } from '../../inventory/inventory';
import { parseQuantity } from '../../katib/go/quantity';
import {
  isAbsent,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  scalarText,
  valueAt,
} from '../../text/json';
import { containersOf } from '../../workloads/pod';
import type { Need } from './need';

type Side = 'requests' | 'limits';

/** The request or the limit that something has for a resource. All amounts in this file are in billionths. */
type ReadAmount = (side: Side, resource: string) => bigint | undefined;

/** The `hard` limits of each quota in a namespace. A quota with scopes may not apply, so it is left out. */
export function findQuotas(namespace: string, inventory: Inventory): JsonMap[] {
  const quotaSpecs = inventory
    .inNamespace('', 'ResourceQuota', namespace)
    .map(({ source }) => mapAt(source, 'spec'));
  const profileSpecs = inventory
    .named('kubeflow.org', 'Profile', namespace)
    .map(({ source }) => mapAt(source, 'spec', 'resourceQuotaSpec'));
  return [...quotaSpecs, ...profileSpecs]
    .filter((spec) => spec.hard && !spec.scopeSelector && listAt(spec, 'scopes').length === 0)
    .map((spec) => mapAt(spec, 'hard'));
}

/** `ranges` are the items of the namespace's LimitRanges, which give containers their default amounts. */
export function* findQuotaNeeds(pod: JsonMap, quotas: JsonMap[], ranges: Json[]): Iterable<Need> {
  const podResources = valueAt(pod, 'spec', 'resources');
  for (const [key, hard] of quotas.flatMap((quota) => Object.entries(quota))) {
    const { side, resource } = parseQuotaKey(key);
    const podLevel =
      valueAt(podResources, side, resource) ?? valueAt(podResources, 'limits', resource);
    const readAmount = (container: JsonMap) => containerAmount(container, side, resource, ranges);

    // Under a quota on cpu or memory, every container has to state its amount, unless the pod does.
    if ((resource === 'cpu' || resource === 'memory') && isAbsent(podLevel)) {
      for (const container of containersOf(pod.spec)) {
        if (readAmount(container) === undefined) {
          yield { part: scalarText(container.name), what: `${side}.${resource}` };
        }
      }
    }

    const countsPods = key === 'pods' || key === 'count/pods';
    const used =
      parseQuantity(countsPods ? 1 : podLevel)?.billionths ?? peakAmount(pod, readAmount);
    const available = parseQuantity(hard)?.billionths;
    if (available !== undefined && used > available) {
      yield { part: 'the pod', what: `more ${key} than the quota of ${scalarText(hard)}` };
    }
  }
}

/** A key without a prefix, such as `cpu`, limits requests. */
function parseQuotaKey(key: string): { side: Side; resource: string } {
  const [, prefix, resource = key] = /^(requests|limits)\.(.+)/.exec(key) ?? [];
  return { side: prefix === 'limits' ? 'limits' : 'requests', resource };
}

export function* findLimitRangeNeeds(pod: JsonMap, ranges: Json[]): Iterable<Need> {
  const containerRanges = ranges.filter(isForContainers);
  for (const container of containersOf(pod.spec)) {
    const readAmount: ReadAmount = (side, resource) =>
      containerAmount(container, side, resource, ranges);
    yield* findViolatedBounds(scalarText(container.name), containerRanges, readAmount);
  }

  // A proxy may yet be added to the pod, so only a pod's maximum can be known to be violated.
  const podMaximums = ranges
    .filter((range) => valueAt(range, 'type') === 'Pod')
    .map((range) => ({ max: mapAt(range, 'max') }));
  const readPodAmount: ReadAmount = (side, resource) =>
    peakAmount(pod, (container) => containerAmount(container, side, resource, ranges));
  yield* findViolatedBounds('the pod', podMaximums, readPodAmount);
}

function isForContainers(range: Json): boolean {
  return valueAt(range, 'type') === 'Container';
}

interface Bound {
  /** The field of a LimitRange's item. */
  field: string;
  /** What the bound asks for, in the words of the finding. */
  description: string;
  /** An amount that is not set is NaN. */
  isViolated: (amounts: { bound: number; request: number; limit: number }) => boolean;
}

const BOUNDS: Bound[] = [
  {
    field: 'min',
    description: 'a request of at least',
    isViolated: ({ bound, request }) => request < bound,
  },
  {
    field: 'max',
    description: 'a limit of at most',
    isViolated: ({ bound, request, limit }) => request > bound || limit > bound,
  },
  {
    field: 'maxLimitRequestRatio',
    description: 'a ratio of limit to request of at most',
    // This is negated so that NaN violates it: a ratio needs both a request and a limit.
    isViolated: ({ bound, request, limit }) => !(limit / request <= bound / 1e9),
  },
];

function* findViolatedBounds(
  part: string,
  ranges: readonly Json[],
  readAmount: ReadAmount,
): Iterable<Need> {
  for (const { field, description, isViolated } of BOUNDS) {
    const quantities = ranges.flatMap((range) => Object.entries(mapAt(range, field)));
    for (const [resource, quantity] of quantities) {
      const bound = Number(parseQuantity(quantity)?.billionths);
      const request = Number(readAmount('requests', resource));
      const limit = Number(readAmount('limits', resource));
      if (isViolated({ bound, request, limit })) {
        yield { part, what: `${description} ${scalarText(quantity)} for ${resource}` };
      }
    }
  }
}

/** The fields of a LimitRange's item that supply an amount which a container lacks. The first that is set counts. */
const DEFAULT_FIELDS = {
  limits: ['default', 'max'],
  requests: ['defaultRequest', 'default', 'max', 'min'],
};

/** A container's request or limit. A request defaults to the container's own limit, before any LimitRange. */
function containerAmount(
  container: JsonMap,
  side: Side,
  resource: string,
  ranges: readonly Json[],
): bigint | undefined {
  const written = [side, 'limits'].flatMap(
    (field) => valueAt(container, 'resources', field, resource) ?? [],
  );
  const defaults = ranges
    .filter(isForContainers)
    .flatMap((range) =>
      DEFAULT_FIELDS[side].flatMap((field) => valueAt(range, field, resource) ?? []),
    );
  return parseQuantity(written[0] ?? defaults[0])?.billionths;
}

/**
 * The most that a pod uses at one time. Containers and native sidecars run together, so they add up.
 * Other init containers run one at a time, so only the largest counts.
 */
function peakAmount(pod: JsonMap, readAmount: (container: JsonMap) => bigint | undefined): bigint {
  let runningTogether = 0n;
  let largestInit = 0n;
  const initContainers = listAt(pod, 'spec', 'initContainers');
  for (const container of containersOf(pod.spec)) {
    const amount = readAmount(container) ?? 0n;
    const runsAlone = initContainers.includes(container) && container.restartPolicy !== 'Always';
    if (!runsAlone) runningTogether += amount;
    else if (amount > largestInit) largestInit = amount;
  }
  return runningTogether > largestInit ? runningTogether : largestInit;
}
