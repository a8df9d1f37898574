/** Traffic that goes past a pod's proxy. */
import type { Inventory } from '../inventory/inventory';
import { commaList, type JsonMap } from '../text/json';
import { exclusionsOf } from './injector';
import {
  ISTIO_EXCLUDED_INBOUND_PORTS,
  ISTIO_EXCLUDED_PORTS,
  ISTIO_EXCLUDED_RANGES,
  ISTIO_INBOUND_PORTS,
  ISTIO_INCLUDED_RANGES,
} from './keys';

/** Absent or `*`, such an annotation captures everything. */
function isNarrowed(annotations: JsonMap, key: string): boolean {
  return key in annotations && !commaList(annotations[key]).includes('*');
}

/** The annotations to set, so that nothing unlisted comes in through the proxy and nothing goes to those ranges through it. */
export function bypassAnnotations(
  annotations: JsonMap,
  ranges: readonly string[],
  inventory: Inventory,
): JsonMap {
  const own = commaList(exclusionsOf(annotations, ISTIO_EXCLUDED_RANGES, inventory));
  const missing = [...new Set(ranges)].filter((range) => !own.includes(range));
  return {
    ...(!isNarrowed(annotations, ISTIO_INBOUND_PORTS) && { [ISTIO_INBOUND_PORTS]: '' }),
    ...(missing.length > 0 && { [ISTIO_EXCLUDED_RANGES]: [...own, ...missing].join(',') }),
  };
}

/** How much of its traffic with other pods goes past the proxy: that on all ports, on some, or none. */
export interface Bypass {
  inbound: 'all' | 'some' | 'none';
  outbound: 'all' | 'some' | 'none';
}

export function bypassOf(annotations: JsonMap): Bypass {
  const has = (key: string) => commaList(annotations[key]).length > 0;
  const extent = (isWhole: boolean, ports: string) =>
    isWhole ? 'all' : has(ports) ? 'some' : 'none';
  return {
    inbound: extent(isNarrowed(annotations, ISTIO_INBOUND_PORTS), ISTIO_EXCLUDED_INBOUND_PORTS),
    outbound: extent(
      has(ISTIO_EXCLUDED_RANGES) || isNarrowed(annotations, ISTIO_INCLUDED_RANGES),
      ISTIO_EXCLUDED_PORTS,
    ),
  };
}
