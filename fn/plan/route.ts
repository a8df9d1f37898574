/** Decides whether a report reaches Katib's database manager through the pod's proxy, or directly. */
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import { whyPlainTextIsRefused } from '../istio/authorization';
import { dataplaneOf, findNamespaceRules, istioLabelChanges } from '../istio/namespaces';
import { refusesSidecar } from '../istio/pods';
import { egressOf, mtlsOf, type Workload } from '../istio/policies';
import { findDatabaseManager } from '../katib/database';
import { type ComponentName, katibPod } from '../workloads/katib-pod';
import { namespaceLabels } from '../workloads/namespaces';
import type { Pod } from '../workloads/pod';
import type { TemplateContext } from './template-context';
import type { Reporter, Route } from './plan';

export interface MeshedComponent extends Workload {
  namespace: string;
  isAmbient: boolean;
}

/** The pod of one of Katib's components, or undefined unless the input shows that it is in the mesh. */
export function findMeshedComponent(
  name: ComponentName,
  inventory: Inventory,
  config: Config,
): MeshedComponent | undefined {
  const pod = katibPod(name, inventory, config);
  const { namespace, isInInput } = pod;
  const labels = namespaceLabels(inventory, namespace);
  // Planning comes before the transform that labels Namespaces, so work out the labels that it will set.
  const isNamespaceHydrated =
    inventory.editableAmong(inventory.named('', 'Namespace', namespace)).length > 0;
  const addedLabels = istioLabelChanges(
    isNamespaceHydrated ? findNamespaceRules(namespace, config) : [],
    labels ?? {},
  );
  const dataplane = dataplaneOf(pod, { ...labels, ...addedLabels });
  const port = name === 'db-manager' ? findDatabaseManager(inventory, config).podPort : undefined;
  const component = { namespace, labels: pod.labels, port, isAmbient: dataplane === 'ambient' };
  if (dataplane !== 'none') return component;

  // Where the input leaves the question open, a PeerAuthentication shows that someone expects a proxy.
  const mtls = mtlsOf(inventory, component);
  if (!mtls) return undefined;
  // Katib ships its pods without a proxy, so only a policy that selects this very pod counts.
  if (!isInInput) return mtls.isTargeted ? component : undefined;
  const isLeftToUnknownNamespace = !labels && !refusesSidecar(pod);
  return isLeftToUnknownNamespace ? component : undefined;
}

/** Why the database manager refuses plain text, as a clause for a message. Undefined if it does not. */
export function whyDatabaseNeedsMtls(inventory: Inventory, config: Config): string | undefined {
  const database = findMeshedComponent('db-manager', inventory, config);
  return database && whyPlainTextIsRefused(inventory, database);
}

/** Whether the input shows that the proxy of such a pod cannot reach the database manager. */
export function cannotReachDatabase(pod: Workload, inventory: Inventory, config: Config): boolean {
  const { service, namespace } = findDatabaseManager(inventory, config);
  const { isRegistryOnly, knowsService } = egressOf(inventory, pod);
  if (knowsService(service, namespace)) return false;
  // A proxy either blocks traffic to a service that it does not know, or sends it as plain text.
  return isRegistryOnly || Boolean(whyDatabaseNeedsMtls(inventory, config));
}

/**
 * The route that a pod's report should take. `waitsForAll` says that the collector reports only once
 * the proxy has exited, so that it cannot use the proxy.
 */
export function preferredRoute(
  { labels }: Pod,
  { reporter, waitsForAll }: { reporter: Reporter; waitsForAll: boolean },
  { template, inventory, config }: TemplateContext,
): Route {
  if (config.collector.route !== 'auto') return config.collector.route;
  const database = findMeshedComponent('db-manager', inventory, config);
  if (database && whyPlainTextIsRefused(inventory, database)) return 'mesh';
  const isHidden = template.owners.some(({ resource: { namespace } }) =>
    cannotReachDatabase({ namespace, labels }, inventory, config),
  );
  if (waitsForAll || isHidden) return 'direct';
  // These two report through the proxy with no edit to the template, wherever the database manager is.
  if (reporter === 'trainer' || reporter === 'policy') return 'mesh';
  return database ? 'mesh' : 'direct';
}
