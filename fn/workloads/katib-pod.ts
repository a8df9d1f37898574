/** The namespace, labels and annotations of Katib's own pods, which decide whether they are in the mesh. */
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import { NO_SIDECAR_LABELS, type PodMetadata } from '../istio/pods';
import { findDatabaseManager } from '../katib/database';
import { katibWorkloads, namespaceInCluster } from '../katib/install';
import { KATIB_COMPONENT } from '../katib/labels';
import type { Resource } from '../krm/resource';
import { mapAt } from '../text/json';

export type ComponentName = 'db-manager' | 'controller';

export interface KatibPod extends PodMetadata {
  namespace: string;
  /**
   * The component's workload is in the input. If not, the pod is assumed to be as Katib ships it: it
   * opts out of a sidecar, but joins the ambient mesh if its namespace does.
   */
  isInInput: boolean;
}

export function katibPod(name: ComponentName, inventory: Inventory, config: Config): KatibPod {
  const databaseNamespace = findDatabaseManager(inventory, config).namespace;
  const namespaceOf = (part: Resource | undefined) =>
    namespaceInCluster(part, inventory) ?? databaseNamespace;
  // A database manager counts only if it is in the namespace that reports go to.
  const workload = katibWorkloads(inventory, name).find(
    (part) => name === 'controller' || namespaceOf(part) === databaseNamespace,
  );
  const metadata = workload
    ? mapAt(inventory.current(workload), 'spec', 'template', 'metadata')
    : { labels: NO_SIDECAR_LABELS };
  return {
    namespace: namespaceOf(workload),
    isInInput: workload !== undefined,
    labels: { [KATIB_COMPONENT]: name, ...mapAt(metadata, 'labels') },
    annotations: mapAt(metadata, 'annotations'),
  };
}
