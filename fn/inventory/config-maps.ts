/** Finds ConfigMaps in the input, under the names that kustomize may have given them. */
import type { Resource } from '../krm/resource';
import { embeddedMap } from '../text/embedded';
import { type JsonMap, stringAt, valueAt } from '../text/json';
import type { Inventory } from './inventory';

export const KATIB_CONFIG_KEY = 'katib-config.yaml';

/** The hash that kustomize appends to the name of a generated ConfigMap or Secret. */
const HASH_SUFFIX = /-[2456789bcdfghkmt]{10}$/;

/**
 * The ConfigMap that a reference means, even after kustomize has renamed it. An undefined `namespace`
 * matches any. A ConfigMap whose name merely ends in `name`, as after a name prefix, counts only if
 * no other such ConfigMap has `key` in its data.
 */
export function findConfigMap(
  inventory: Inventory,
  name: string,
  namespace: string | undefined,
  key: string,
): Resource | undefined {
  const isInNamespace = (configMap: Resource) =>
    namespace === undefined ||
    [configMap.namespace ?? namespace, ...configMap.previous('Namespaces')].includes(namespace);
  const exact = inventory.named('', 'ConfigMap', name).find(isInNamespace);
  if (exact) return exact;

  const candidates = inventory
    .ofKind('', 'ConfigMap')
    .filter((configMap) => configMap.name.includes(name) && isInNamespace(configMap));
  const nameWithoutHash = (configMap: Resource) => configMap.name.replace(HASH_SUFFIX, '');
  const renamed = candidates.find(
    (configMap) =>
      nameWithoutHash(configMap) === name || configMap.previous('Names').includes(name),
  );
  if (renamed) return renamed;

  const prefixed = candidates.filter(
    (configMap) =>
      nameWithoutHash(configMap).endsWith(name) &&
      valueAt(configMap.stored, 'data', key) !== undefined,
  );
  return prefixed.length === 1 ? prefixed[0] : undefined;
}

/** Whether kustomize has yet to append a hash to a ConfigMap's name. */
export function awaitsHashSuffix(configMap: Resource): boolean {
  return configMap.annotation('internal.config.kubernetes.io/needsHashSuffix') === 'enabled';
}

/**
 * Whether a name ends in kustomize's hash. kustomize appends the hash at the end of a build, so no
 * later step will correct a reference that still has the old name.
 */
export function hasHashSuffix(configMap: Resource): boolean {
  return HASH_SUFFIX.test(configMap.name);
}

export interface KatibConfig {
  resource: Resource;
  /** The parsed `katib-config.yaml`, without this run's edits. It is empty if the text is not YAML. */
  content: JsonMap;
}

/** Katib's own ConfigMap, `katib-config`, if the input or the context has it. */
export function findKatibConfig(inventory: Inventory): KatibConfig | undefined {
  return inventory.cached(findKatibConfig, () => {
    const resource = findConfigMap(inventory, 'katib-config', undefined, KATIB_CONFIG_KEY);
    const text = stringAt(resource?.source, 'data', KATIB_CONFIG_KEY);
    if (!resource || text === undefined) return undefined;
    return { resource, content: embeddedMap(text) ?? {} };
  });
}
