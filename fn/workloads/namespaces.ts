import type { Inventory } from '../inventory/inventory';
import { ISTIO_INJECTION } from '../istio/keys';
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import type { JsonMap } from '../text/json';

/** What Kubeflow's Profile controller puts on the Namespace that it creates. */
const PROFILE_LABELS = {
  [KATIB_NAMESPACE_LABEL]: 'enabled',
  [ISTIO_INJECTION]: 'enabled',
  'app.kubernetes.io/part-of': 'kubeflow-profile',
};

/** The labels that a namespace will have, if a Namespace or a Profile in the input provides it. */
export function namespaceLabels(
  inventory: Inventory,
  name: string | undefined,
): JsonMap | undefined {
  if (name === undefined) return undefined;
  const [namespace] = inventory.named('', 'Namespace', name);
  const hasProfile = inventory.named('kubeflow.org', 'Profile', name).length > 0;
  if (!namespace && !hasProfile) return undefined;
  return {
    ...(hasProfile && PROFILE_LABELS),
    ...(namespace && inventory.labelsOf(namespace)),
    'kubernetes.io/metadata.name': name,
  };
}
