/** Chooses the collector's requests and limits, so that no Kueue queue or LimitRange refuses the pod for them. */
import type { Inventory } from '../../inventory/inventory';
import { parseQuantity } from '../../katib/go/quantity';
import {
  isEmptyCollection,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  valueAt,
} from '../../text/json';
import { containersOf } from '../../workloads/pod';
import type { TrialTemplate } from '../../workloads/templates';

const STORAGE = 'ephemeral-storage';

/**
 * Whether Kueue manages the job: the job names a queue, or its namespace has a default one. Kueue
 * counts the containers in a job's template against the queue, but not any that a webhook adds later.
 */
export function isQueued({ resource, reader, path }: TrialTemplate, inventory: Inventory): boolean {
  const queueName = valueAt(reader.get(path), 'metadata', 'labels', 'kueue.x-k8s.io/queue-name');
  if (queueName !== undefined) return true;
  const queues = inventory.inNamespace('kueue.x-k8s.io', 'LocalQueue', resource.namespace);
  return queues.some(({ name }) => name === 'default');
}

/** The items of `spec.limits` in all of a namespace's LimitRanges. */
export function limitRangesIn(namespace: string | undefined, inventory: Inventory): Json[] {
  return inventory
    .inNamespace('', 'LimitRange', namespace)
    .flatMap(({ source }) => listAt(source, 'spec', 'limits'));
}

interface Constraints {
  /** The setting `collector.resources`. A resource that it names is neither adjusted nor left out. */
  configured: JsonMap | undefined;
  /** The pod's spec, if the collector is to be written into it. */
  podSpec: JsonMap | undefined;
  /** The pod-level `resources`, which the pod's containers share. */
  podResources: Json | undefined;
  limitRanges: readonly Json[];
}

/** The request and the limit for one resource, such as `cpu`. */
interface Amounts {
  request: Json | undefined;
  limit: Json | undefined;
}

/** Adjusts the collector's usual `resources` to the pod and its namespace. */
export function fittedResources(
  usual: JsonMap,
  { configured, podSpec, podResources, limitRanges }: Constraints,
): JsonMap {
  // Kueue can manage even a job that names no queue, and few queues cover storage. So a collector in
  // the template asks for storage only if another container or a LimitRange already mentions it.
  const containerResources = containersOf(podSpec).map(({ resources }) => resources);
  const isStorageMentioned = [...containerResources, ...limitRanges].some((item) =>
    mentionsResource(item, STORAGE),
  );
  const omitsStorage = podSpec !== undefined && !isStorageMentioned;
  const containerRanges = limitRanges.filter((range) => valueAt(range, 'type') === 'Container');

  const requests: JsonMap = {};
  const limits: JsonMap = {};
  for (const name of Object.keys({ ...mapAt(usual, 'requests'), ...mapAt(usual, 'limits') })) {
    let amounts: Amounts = {
      request: valueAt(usual, 'requests', name),
      limit: valueAt(usual, 'limits', name),
    };
    if (!mentionsResource(configured, name)) {
      if (name === STORAGE && omitsStorage) continue;
      // The trainer may ask for all that the pod has, and any more would get the pod refused.
      if (mentionsResource(podResources, name)) continue;
      for (const range of containerRanges) amounts = fitToRange(amounts, name, range);
    }
    if (amounts.request) requests[name] = amounts.request;
    if (amounts.limit) limits[name] = amounts.limit;
  }

  const fitted: JsonMap = {};
  if (!isEmptyCollection(requests)) fitted.requests = requests;
  if (!isEmptyCollection(limits)) fitted.limits = limits;
  return fitted;
}

/** Whether any map in a value, such as its `requests` or a LimitRange's `max`, has the resource. */
function mentionsResource(value: Json | undefined, name: string): boolean {
  return Object.values(mapAt(value)).some((amounts) => valueAt(amounts, name) !== undefined);
}

function fitToRange(amounts: Amounts, name: string, range: Json): Amounts {
  const min = valueAt(range, 'min', name);
  // Memory is never lowered. With less, the collector may be killed while it reports, and that risk
  // is for the user to take.
  const max = name === 'memory' ? undefined : valueAt(range, 'max', name);
  const limit = atMost(atLeast(amounts.limit, min), max);
  const boundedRequest = atMost(atLeast(amounts.request, min), max);
  const request = atLeast(boundedRequest, leastRequestFor(limit, name, range));
  return { request: atMost(request, limit), limit };
}

/** The smallest request that the range's `maxLimitRequestRatio` allows, rounded up to a whole `m` or `Mi`. */
function leastRequestFor(limit: Json | undefined, name: string, range: Json): string | undefined {
  const limitQuantity = parseQuantity(limit);
  const ratio = parseQuantity(valueAt(range, 'maxLimitRequestRatio', name));
  if (!limitQuantity || !ratio) return undefined;
  const unit =
    name === 'cpu' ? { suffix: 'm', perWhole: 1000 } : { suffix: 'Mi', perWhole: 2 ** -20 };
  const count = Math.ceil(
    (Number(limitQuantity.billionths) * unit.perWhole) / Number(ratio.billionths),
  );
  return count > 0 ? `${count}${unit.suffix}` : undefined;
}

/** A value below the bound is replaced by the bound, in the canonical form that Kubernetes would write. */
function atLeast(value: Json | undefined, bound: Json | undefined): Json | undefined {
  const quantity = parseQuantity(value);
  const least = parseQuantity(bound);
  return quantity && least && quantity.billionths < least.billionths ? least.canonical : value;
}

function atMost(value: Json | undefined, bound: Json | undefined): Json | undefined {
  const quantity = parseQuantity(value);
  const most = parseQuantity(bound);
  return quantity && most && quantity.billionths > most.billionths ? most.canonical : value;
}
