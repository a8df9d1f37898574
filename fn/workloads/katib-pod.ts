import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import { NO_SIDECAR_LABELS, type PodMetadata } from '../istio/pods';
import { databaseOf } from '../katib/database';
import { homeOf, katibWorkloads } from '../katib/install';
import { KATIB_COMPONENT } from '../katib/labels';
import { mapAt } from '../text/json';

export type ComponentName = 'db-manager' | 'controller';

export interface KatibPod extends PodMetadata {
  namespace: string;
  /** Otherwise it is as Katib ships it: with no sidecar, which does not keep ambient away. */
  isShown: boolean;
}

export function katibPod(name: ComponentName, inventory: Inventory, config: Config): KatibPod {
  const { namespace: home } = databaseOf(inventory, config);
  const workload = katibWorkloads(inventory, name).find(
    (part) => name === 'controller' || (homeOf(part, inventory) ?? home) === home,
  );
  const metadata = workload
    ? mapAt(inventory.current(workload), 'spec', 'template', 'metadata')
    : { labels: NO_SIDECAR_LABELS };
  return {
    namespace: homeOf(workload, inventory) ?? home,
    isShown: workload !== undefined,
    labels: { [KATIB_COMPONENT]: name, ...mapAt(metadata, 'labels') },
    annotations: mapAt(metadata, 'annotations'),
  };
}
