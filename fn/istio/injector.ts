/** What the input shows of the settings of Istio's injector. */
import type { Inventory } from '../inventory/inventory';
import { embeddedMap } from '../text/embedded';
import { type JsonMap, scalarText, stringAt, valueAt } from '../text/json';
import { ISTIO_EXCLUDED_PORTS, ISTIO_EXCLUDED_RANGES } from './keys';

/** For each annotation, the injector's setting under `global.proxy` that holds its mesh-wide default. */
const MESH_SETTINGS = {
  [ISTIO_EXCLUDED_PORTS]: 'excludeOutboundPorts',
  [ISTIO_EXCLUDED_RANGES]: 'excludeIPRanges',
};

/**
 * The outbound ports or IP ranges that bypass a pod's proxy, with commas between. The pod's annotation
 * replaces the mesh-wide list, so an annotation that hydration adds has to repeat that list.
 */
export function exclusionsOf(
  annotations: JsonMap,
  key: keyof typeof MESH_SETTINGS,
  inventory: Inventory,
): string {
  if (key in annotations) return scalarText(annotations[key]);
  const lists = readInjectorValues(inventory).map((values) =>
    scalarText(valueAt(values, 'global', 'proxy', MESH_SETTINGS[key])),
  );
  // If Istio's revisions have different lists, the input does not show which one applies. None is
  // used then, so that no traffic bypasses the proxy that one of the revisions would capture.
  return new Set(lists).size === 1 ? (lists[0] ?? '') : '';
}

/** Whether Istio uses its CNI plugin. Undefined if the input shows neither the plugin nor the injector. */
export function usesCni(inventory: Inventory): boolean | undefined {
  if (inventory.named('apps', 'DaemonSet', 'istio-cni-node').length > 0) return true;
  const revisions = readInjectorValues(inventory);
  if (revisions.length === 0) return undefined;
  return revisions.some(
    (values) =>
      valueAt(values, 'pilot', 'cni', 'enabled') === true ||
      valueAt(values, 'istio_cni', 'enabled') === true,
  );
}

/** The Helm values in the injector's ConfigMap, for each revision of Istio in the input. */
function readInjectorValues(inventory: Inventory): JsonMap[] {
  return inventory.cached(readInjectorValues, () =>
    inventory
      .ofKind('', 'ConfigMap')
      .filter(({ name }) => name.startsWith('istio-sidecar-injector'))
      .map(({ source }) => embeddedMap(stringAt(source, 'data', 'values') ?? '') ?? {}),
  );
}
