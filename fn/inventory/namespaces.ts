import { isAbsent, type JsonMap } from '../text/json';
import type { Inventory } from './inventory';
import { ISTIO_INJECTION, ISTIO_REVISION, KATIB_NAMESPACE_LABEL } from './labels';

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
    ...namespace?.labels,
    'kubernetes.io/metadata.name': name,
  };
}

/** Whether a namespace with these labels has sidecars injected into pods that do not ask. */
export function injectsSidecars(labels: JsonMap): boolean {
  const injection = labels[ISTIO_INJECTION];
  return isAbsent(injection) ? !isAbsent(labels[ISTIO_REVISION]) : injection === 'enabled';
}
