/** Works out a namespace's labels from its Namespace or its Kubeflow Profile. */
import { findConfigMap } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import { ISTIO_INJECTION } from '../istio/keys';
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import { embeddedMap } from '../text/embedded';
import { type JsonMap, stringAt } from '../text/json';

/** What Kubeflow's Profile controller puts on the Namespace that it creates, as Kubeflow ships it. */
const PROFILE_LABELS = {
  [KATIB_NAMESPACE_LABEL]: 'enabled',
  [ISTIO_INJECTION]: 'enabled',
  'app.kubernetes.io/part-of': 'kubeflow-profile',
};

/** The Profile controller's ConfigMap can add more labels, and can remove one by giving it an empty value. */
function profileLabels(inventory: Inventory): JsonMap {
  return inventory.cached(profileLabels, () => {
    const key = 'namespace-labels.yaml';
    const configMap = findConfigMap(inventory, 'namespace-labels-data', undefined, key);
    const listed = embeddedMap(stringAt(configMap?.source, 'data', key) ?? '');
    const labels = Object.entries({ ...PROFILE_LABELS, ...listed });
    return Object.fromEntries(labels.filter(([, value]) => value !== ''));
  });
}

/** The labels that a namespace will have, if a Namespace or a Profile in the input provides it. */
export function namespaceLabels(
  inventory: Inventory,
  name: string | undefined,
): JsonMap | undefined {
  if (name === undefined) return undefined;
  const [namespace] = inventory.named('', 'Namespace', name);
  const hasProfile = inventory.named('kubeflow.org', 'Profile', name).length > 0;
  if (!namespace && !hasProfile) return undefined;
  const fromProfile = hasProfile ? profileLabels(inventory) : {};
  const fromNamespace = namespace ? inventory.labelsOf(namespace) : {};
  // The API server adds the last of these to every Namespace.
  return { ...fromProfile, ...fromNamespace, 'kubernetes.io/metadata.name': name };
}
