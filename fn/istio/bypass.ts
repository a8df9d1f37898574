/** The annotations that let some of a pod's traffic bypass its sidecar proxy. */
import type { Inventory } from '../inventory/inventory';
import { type JsonMap, splitCommaList } from '../text/json';
import { exclusionsOf } from './injector';
import {
  ISTIO_EXCLUDED_INBOUND_PORTS,
  ISTIO_EXCLUDED_PORTS,
  ISTIO_EXCLUDED_RANGES,
  ISTIO_INBOUND_PORTS,
  ISTIO_INCLUDED_RANGES,
} from './keys';

/** Whether an `include...` annotation limits what the proxy captures. If it is absent or `*`, the proxy captures everything. */
function limitsCapture(annotations: JsonMap, key: string): boolean {
  return key in annotations && !splitCommaList(annotations[key]).includes('*');
}

/**
 * The annotations to set, so that outbound traffic to the IP ranges bypasses the proxy. All inbound
 * traffic bypasses it too, except on any ports that the pod already lists for capture.
 */
export function bypassAnnotations(
  annotations: JsonMap,
  ranges: readonly string[],
  inventory: Inventory,
): JsonMap {
  const toSet: JsonMap = {};
  if (!limitsCapture(annotations, ISTIO_INBOUND_PORTS)) toSet[ISTIO_INBOUND_PORTS] = '';
  const excluded = splitCommaList(exclusionsOf(annotations, ISTIO_EXCLUDED_RANGES, inventory));
  const missing = [...new Set(ranges)].filter((range) => !excluded.includes(range));
  if (missing.length > 0) toSet[ISTIO_EXCLUDED_RANGES] = [...excluded, ...missing].join(',');
  return toSet;
}

/** On which ports a pod's traffic with other pods bypasses its proxy, in each direction. */
export interface Bypass {
  inbound: 'all' | 'some' | 'none';
  outbound: 'all' | 'some' | 'none';
}

export function bypassOf(annotations: JsonMap): Bypass {
  const hasItems = (key: string) => splitCommaList(annotations[key]).length > 0;
  const bypass: Bypass = { inbound: 'none', outbound: 'none' };

  if (limitsCapture(annotations, ISTIO_INBOUND_PORTS)) bypass.inbound = 'all';
  else if (hasItems(ISTIO_EXCLUDED_INBOUND_PORTS)) bypass.inbound = 'some';

  // The ranges that bypass the proxy are assumed to hold the other pods' addresses.
  const bypassesRanges =
    hasItems(ISTIO_EXCLUDED_RANGES) || limitsCapture(annotations, ISTIO_INCLUDED_RANGES);
  if (bypassesRanges) bypass.outbound = 'all';
  else if (hasItems(ISTIO_EXCLUDED_PORTS)) bypass.outbound = 'some';

  return bypass;
}
