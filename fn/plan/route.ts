/** Whether a report goes through the pod's proxy, or past it. */
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import { whyNoPlainText } from '../istio/authorization';
import { dataplaneOf, istioLabels, rulesFor } from '../istio/namespaces';
import { refusesSidecar } from '../istio/pods';
import { egressOf, mtlsOf, type Workload } from '../istio/policies';
import { databaseOf } from '../katib/database';
import { type ComponentName, katibPod } from '../workloads/katib-pod';
import { namespaceLabels } from '../workloads/namespaces';
import type { Pod } from '../workloads/pod';
import type { TemplateContext } from './template-context';
import type { Reporter, Route } from './plan';

export interface MeshedComponent extends Workload {
  namespace: string;
  isAmbient: boolean;
}

/** One of Katib's pods, if the input shows it in the mesh. */
export function meshedComponent(
  name: ComponentName,
  inventory: Inventory,
  config: Config,
): MeshedComponent | undefined {
  const pod = katibPod(name, inventory, config);
  const { namespace, isShown } = pod;
  const labels = namespaceLabels(inventory, namespace);
  // The plan comes before the transform that sets these.
  const isOurs = inventory.active(inventory.named('', 'Namespace', namespace)).length > 0;
  const wanted = istioLabels(isOurs ? rulesFor(namespace, config) : [], labels ?? {});
  const dataplane = dataplaneOf(pod, { ...labels, ...wanted });
  const port = name === 'db-manager' ? databaseOf(inventory, config).podPort : undefined;
  const component = { namespace, labels: pod.labels, port, isAmbient: dataplane === 'ambient' };
  // Where the input leaves it open, a policy shows that someone expects a proxy there.
  const mtls = mtlsOf(inventory, component);
  const isExpected = isShown ? mtls && !labels && !refusesSidecar(pod) : mtls?.isTargeted;
  return dataplane !== 'none' || isExpected ? component : undefined;
}

/** What keeps a report in plain text from the database manager, as a clause. */
export function whyOnlyMtls(inventory: Inventory, config: Config): string | undefined {
  const database = meshedComponent('db-manager', inventory, config);
  return database && whyNoPlainText(inventory, database);
}

/** Whether the input shows that the proxy of such a pod cannot reach the database manager. */
export function isHiddenFrom(pod: Workload, inventory: Inventory, config: Config): boolean {
  const { service, namespace } = databaseOf(inventory, config);
  const { isRegistryOnly, sees } = egressOf(inventory, pod);
  // To a service that it does not know, a proxy sends plain text.
  return !sees(service, namespace) && (isRegistryOnly || !!whyOnlyMtls(inventory, config));
}

/** `waitsForAll` says that the mesh route would cost a collector the quit that it waits for. */
export function wantedRoute(
  { labels }: Pod,
  reporter: Reporter,
  waitsForAll: boolean,
  { template, inventory, config }: TemplateContext,
): Route {
  if (config.collector.route !== 'auto') return config.collector.route;
  const database = meshedComponent('db-manager', inventory, config);
  if (database && whyNoPlainText(inventory, database)) return 'mesh';
  const isHidden = template.owners.some(({ resource: { namespace } }) =>
    isHiddenFrom({ namespace, labels }, inventory, config),
  );
  if (waitsForAll || isHidden) return 'direct';
  // These reports go through the proxy as the template is written, wherever the database manager is.
  return database || reporter === 'trainer' || reporter === 'policy' ? 'mesh' : 'direct';
}
