/** What the input shows of the settings of Istio's injector. */
import type { Inventory } from '../inventory/inventory';
import { embeddedMap } from '../text/embedded';
import { asText, at, type JsonMap, stringAt } from '../text/json';
import { ISTIO_EXCLUDED_PORTS, ISTIO_EXCLUDED_RANGES } from './keys';

const DEFAULTS = {
  [ISTIO_EXCLUDED_PORTS]: 'excludeOutboundPorts',
  [ISTIO_EXCLUDED_RANGES]: 'excludeIPRanges',
};

/** What passes a pod's proxy by. Its annotation replaces the mesh's list, so one that we add has to repeat that. */
export function exclusionsOf(
  annotations: JsonMap,
  key: keyof typeof DEFAULTS,
  inventory: Inventory,
): string {
  if (key in annotations) return asText(annotations[key]);
  const lists = injectorValues(inventory).map((values) =>
    asText(at(values, 'global', 'proxy', DEFAULTS[key])),
  );
  // Where revisions differ we cannot tell which applies, and exclude nothing that one of them meshes.
  return new Set(lists).size === 1 ? (lists[0] ?? '') : '';
}

/** Undefined if the input shows neither the plugin nor the injector. */
export function usesCni(inventory: Inventory): boolean | undefined {
  if (inventory.named('apps', 'DaemonSet', 'istio-cni-node').length > 0) return true;
  const revisions = injectorValues(inventory).map((values) =>
    [at(values, 'pilot', 'cni', 'enabled'), at(values, 'istio_cni', 'enabled')].includes(true),
  );
  return revisions.length > 0 ? revisions.includes(true) : undefined;
}

function injectorValues(inventory: Inventory): JsonMap[] {
  return inventory.once(injectorValues, () =>
    inventory
      .ofKind('', 'ConfigMap')
      .filter(({ name }) => name.startsWith('istio-sidecar-injector'))
      .map(({ source }) => embeddedMap(stringAt(source, 'data', 'values') ?? '') ?? {}),
  );
}
