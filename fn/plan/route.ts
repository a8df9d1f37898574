/** Whether a report goes through the pod's proxy, or past it. */
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import { joinsMesh } from '../istio/namespaces';
import { refusesSidecar } from '../istio/pods';
import { egressOf, hasMtlsPolicies, mtlsOf } from '../istio/policies';
import { databaseOf } from '../katib/database';
import { katibWorkloads } from '../katib/install';
import { KATIB_COMPONENT } from '../katib/labels';
import { mapAt } from '../text/json';
import { namespaceLabels } from '../workloads/namespaces';
import type { Pod } from '../workloads/pod';
import type { TrialTemplate } from '../workloads/templates';
import type { TemplateContext } from './template-context';
import type { Reporter, Route } from './plan';

/** Where the input shows the database manager. Katib ships it outside the mesh. */
export function databasePlace(
  inventory: Inventory,
  config: Config,
): 'outside' | 'inside' | 'strict' {
  const { namespace, podPort } = databaseOf(inventory, config);
  const workload = katibWorkloads(inventory, 'db-manager').find(
    (resource) => (resource.namespace ?? namespace) === namespace,
  );
  if (!workload && !hasMtlsPolicies(inventory)) return 'outside';
  const metadata = mapAt(workload?.source, 'spec', 'template', 'metadata');
  const pod = {
    labels: { [KATIB_COMPONENT]: 'db-manager', ...mapAt(metadata, 'labels') },
    annotations: mapAt(metadata, 'annotations'),
  };
  const mtls = mtlsOf(inventory, { namespace, labels: pod.labels }, podPort);
  const labels = namespaceLabels(inventory, namespace);
  const isExpected = mtls !== undefined && (mtls.isTargeted || workload !== undefined);
  const isInside =
    (workload !== undefined && joinsMesh(pod, labels ?? {})) ||
    (isExpected && !(workload && labels) && !refusesSidecar(pod));
  if (!isInside) return 'outside';
  return mtls?.mode === 'STRICT' ? 'strict' : 'inside';
}

/** Whether the input shows that this pod's proxy cannot reach the database manager, wherever its template is used. */
export function isHiddenFrom(
  { labels }: Pod,
  { owners }: TrialTemplate,
  inventory: Inventory,
  config: Config,
): boolean {
  const database = databaseOf(inventory, config);
  return owners.some(({ resource: { namespace } }) => {
    const { isRegistryOnly, sees } = egressOf(inventory, { namespace, labels });
    if (sees(database.service, database.namespace)) return false;
    // To a service that it does not know, a proxy sends plain text.
    return isRegistryOnly || databasePlace(inventory, config) === 'strict';
  });
}

/** `waitsForAll` says that the mesh route would cost a collector the quit that it waits for. */
export function wantedRoute(
  pod: Pod,
  reporter: Reporter,
  waitsForAll: boolean,
  { template, inventory, config }: TemplateContext,
): Route {
  if (config.collector.route !== 'auto') return config.collector.route;
  const place = databasePlace(inventory, config);
  if (place === 'strict') return 'mesh';
  if (waitsForAll || isHiddenFrom(pod, template, inventory, config)) return 'direct';
  // A trainer's own report works through the proxy today, wherever it goes.
  return place === 'inside' || reporter === 'trainer' ? 'mesh' : 'direct';
}
