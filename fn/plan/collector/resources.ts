/** Our collector's resources, such that no queue or LimitRange refuses the pod for them. */
import type { Inventory } from '../../inventory/inventory';
import { quantityOf } from '../../katib/go/quantity';
import { at, isEmptyCollection, type Json, type JsonMap, listAt, mapAt } from '../../text/json';
import { containersOf } from '../../workloads/pod';
import type { TrialTemplate } from '../../workloads/templates';

const STORAGE = 'ephemeral-storage';

/** Kueue counts what is in a job's template against its queue, and not what a pod's webhook adds later. */
export function isQueued({ resource, reader, path }: TrialTemplate, inventory: Inventory): boolean {
  return (
    at(reader.get(path), 'metadata', 'labels', 'kueue.x-k8s.io/queue-name') !== undefined ||
    inventory
      .inNamespace('kueue.x-k8s.io', 'LocalQueue', resource.namespace)
      .some(({ name }) => name === 'default')
  );
}

/** The items of a namespace's LimitRanges. */
export function limitRangesIn(namespace: string | undefined, inventory: Inventory): Json[] {
  return inventory
    .inNamespace('', 'LimitRange', namespace)
    .flatMap(({ source }) => listAt(source, 'spec', 'limits'));
}

interface Surroundings {
  /** What `collector.resources` says, which stays as it is. */
  asked: JsonMap | undefined;
  /** The pod's spec, if the collector is to be written into it. */
  podSpec: JsonMap | undefined;
  /** The pod's own `resources`, which its containers share. */
  budget: Json | undefined;
  ranges: readonly Json[];
}

export function fittedResources(
  usual: JsonMap,
  { asked, podSpec, budget, ranges }: Surroundings,
): JsonMap {
  const ofPod = containersOf(podSpec).map(({ resources }) => resources);
  // Kueue can manage a job that names no queue, and few queues cover storage.
  const omitsStorage = podSpec && ![...ofPod, ...ranges].some((part) => names(part, STORAGE));
  const fitted: Record<keyof Amounts, JsonMap> = { requests: {}, limits: {} };
  for (const name of Object.keys({ ...mapAt(usual, 'requests'), ...mapAt(usual, 'limits') })) {
    const isAsked = names(asked, name);
    if (name === STORAGE && omitsStorage && !isAsked) continue;
    // The trainer may ask for all of the budget, and any more would get the pod refused.
    if (names(budget, name) && !isAsked) continue;
    const { requests, limits } = ranges
      .filter((range) => !isAsked && at(range, 'type') === 'Container')
      .reduce<Amounts>((amounts, range) => within(range, name, amounts), {
        requests: at(usual, 'requests', name),
        limits: at(usual, 'limits', name),
      });
    if (requests) fitted.requests[name] = requests;
    if (limits) fitted.limits[name] = limits;
  }
  return Object.fromEntries(Object.entries(fitted).filter(([, side]) => !isEmptyCollection(side)));
}

function names(sides: Json | undefined, name: string): boolean {
  return Object.values(mapAt(sides)).some((side) => at(side, name) !== undefined);
}

type Amounts = Record<'requests' | 'limits', Json | undefined>;

function within(range: Json, name: string, amounts: Amounts): Amounts {
  // With less memory the collector may be killed in its report, so that is the user's to decide.
  const most = name === 'memory' ? undefined : at(range, 'max', name);
  const bounded = (own: Json | undefined) =>
    moved(moved(own, 'up', at(range, 'min', name)), 'down', most);
  const limits = bounded(amounts.limits);
  const limit = quantityOf(limits);
  const ratio = quantityOf(at(range, 'maxLimitRequestRatio', name));
  const [scale, unit] = name === 'cpu' ? [1000, 'm'] : [2 ** -20, 'Mi'];
  const share = limit && ratio && Math.ceil((Number(limit.amount) * scale) / Number(ratio.amount));
  const requests = moved(bounded(amounts.requests), 'up', share && `${share}${unit}`);
  return { requests: moved(requests, 'down', limits), limits };
}

/** A quantity that is not yet at a bound takes its place, as Go would spell it. */
function moved(own: Json | undefined, way: 'up' | 'down', to: Json | undefined): Json | undefined {
  const present = quantityOf(own);
  const bound = quantityOf(to);
  if (!present || !bound || present.amount === bound.amount) return own;
  return present.amount < bound.amount === (way === 'up') ? bound.canonical : own;
}
