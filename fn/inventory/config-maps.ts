import type { Resource } from '../krm/resource';
import { embeddedMap } from '../text/embedded';
import { at, type JsonMap, stringAt } from '../text/json';
import type { Inventory } from './inventory';

export const KATIB_CONFIG_KEY = 'katib-config.yaml';

const HASH_SUFFIX = /-[2456789bcdfghkmt]{10}$/;

/**
 * The ConfigMap that a reference means, even after kustomize has renamed it. A name that merely
 * ends alike counts only if it is the single one with that key.
 */
export function findConfigMap(
  inventory: Inventory,
  name: string,
  namespace: string | undefined,
  key: string,
): Resource | undefined {
  const isThere = (configMap: Resource) =>
    namespace === undefined ||
    [configMap.namespace ?? namespace, ...configMap.previous('Namespaces')].includes(namespace);
  const exact = inventory.named('', 'ConfigMap', name).find(isThere);
  if (exact) return exact;

  const candidates = inventory
    .ofKind('', 'ConfigMap')
    .filter((configMap) => configMap.name.includes(name) && isThere(configMap));
  const stem = (configMap: Resource) => configMap.name.replace(HASH_SUFFIX, '');
  const renamed = candidates.find(
    (configMap) => stem(configMap) === name || configMap.previous('Names').includes(name),
  );
  const prefixed = candidates.filter(
    (configMap) =>
      stem(configMap).endsWith(name) && at(configMap.stored, 'data', key) !== undefined,
  );
  return renamed ?? (prefixed.length === 1 ? prefixed[0] : undefined);
}

/** Whether kustomize has yet to append a hash to a ConfigMap's name. */
export function awaitsHash(configMap: Resource): boolean {
  return configMap.annotation('internal.config.kubernetes.io/needsHashSuffix') === 'enabled';
}

/** The hash comes last in a build, so no reference that misses this name will still be mended. */
export function hasHash(configMap: Resource): boolean {
  return HASH_SUFFIX.test(configMap.name);
}

export interface KatibConfig {
  resource: Resource;
  /** As its author wrote it; empty if it is not YAML. */
  content: JsonMap;
}

export function katibConfigIn(inventory: Inventory): KatibConfig | undefined {
  return inventory.once(katibConfigIn, () => {
    const resource = findConfigMap(inventory, 'katib-config', undefined, KATIB_CONFIG_KEY);
    const text = stringAt(resource?.source, 'data', KATIB_CONFIG_KEY);
    return resource && text !== undefined
      ? { resource, content: embeddedMap(text) ?? {} }
      : undefined;
  });
}
