/** Whether a trial's pod will have an Istio sidecar, be in the ambient mesh, or be outside the mesh. */
import type { Inventory } from '../inventory/inventory';
import { type Dataplane, forbidsSidecars, injectsSidecars, isAmbient } from '../istio/namespaces';
import type { MeshPlan, PodPlan } from '../plan/plan';
import { namespaceLabels } from '../workloads/namespaces';

/** Where the input does not show the Namespace, a pod that is planned with a sidecar is assumed to get one. */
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

/** Undefined where the answer depends on a Namespace that the input does not show. */
export function findDataplane(
  { pod, mesh }: PodPlan,
  namespace: string | undefined,
  inventory: Inventory,
): Dataplane | undefined {
  if (mayHaveProxy(mesh, namespace, inventory)) return 'sidecar';
  if (pod.specFields.hostNetwork === true) return 'none';
  const labels = namespaceLabels(inventory, namespace);
  if (isAmbient(labels ?? {}, { ...pod.labels, ...mesh.labels })) return 'ambient';
  const isKnown = labels !== undefined || mesh.proxy === 'none';
  return isKnown ? 'none' : undefined;
}
