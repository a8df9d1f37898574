import type { Inventory } from '../../inventory/inventory';
import { forbidsSidecars, injectsSidecars } from '../../istio/namespaces';
import type { MeshPlan } from '../../plan/plan';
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
