import type { Inventory } from '../../inventory/inventory';
import {
  type Dataplane,
  forbidsSidecars,
  injectsSidecars,
  isAmbient,
} from '../../istio/namespaces';
import type { MeshPlan, PodPlan } from '../../plan/plan';
import { namespaceLabels } from '../../workloads/namespaces';

/** Where the input does not show the namespace, a sidecar mode is taken at its word. */
export function mayHaveProxy(
  { proxy }: MeshPlan,
  namespace: string | undefined,
  inventory: Inventory,
): boolean {
  if (proxy === 'none') return false;
  const labels = namespaceLabels(inventory, namespace);
  if (!labels) return proxy !== 'inherited';
  return !forbidsSidecars(labels) && (proxy === 'demanded' || injectsSidecars(labels));
}

/** Undefined where that is left to a namespace that the input does not show. */
export function dataplaneIn(
  { pod, mesh }: PodPlan,
  namespace: string | undefined,
  inventory: Inventory,
): Dataplane | undefined {
  if (mayHaveProxy(mesh, namespace, inventory)) return 'sidecar';
  if (pod.specFields.hostNetwork === true) return 'none';
  const labels = namespaceLabels(inventory, namespace);
  if (isAmbient(labels ?? {}, { ...pod.labels, ...mesh.labels })) return 'ambient';
  return labels || mesh.proxy === 'none' ? 'none' : undefined;
}
