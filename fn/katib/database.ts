/**
 * Finds Katib's database manager, the service that collectors report to. The config's address comes
 * first, then what the input shows of Katib's install, and last the address that Katib ships with.
 */
import type { Config } from '../config/config';
import { findKatibConfig } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { listAt, numberAt, scalarText, stringAt, valueAt } from '../text/json';
import { katibWorkloads, namespaceInCluster } from './install';
import { hasCompleteKatibConfig } from './katib-config';
import { KATIB_COMPONENT } from './labels';

const SHIPPED = { service: 'katib-db-manager', namespace: 'kubeflow', port: 6789 };

export interface DatabaseManager {
  /** The `HOST:PORT` that reports go to. */
  address: string;
  /** Neither the config nor the input shows where the database manager is. */
  isAssumed: boolean;
  service: string;
  namespace: string;
  port: number;
  /** The Service's target port. Policies name this port, and not the Service's own. */
  podPort: number;
}

/** Matches `SERVICE.NAMESPACE:PORT`, with or without `.svc` and a domain, and captures the namespace. */
const SERVICE_ADDRESS = /^[^.]+\.([^.]+)(?:\.svc(?:\..*)?)?:/;

export function findDatabaseManager(inventory: Inventory, { collector }: Config): DatabaseManager {
  return inventory.cached(`database ${collector.dbManager ?? ''}`, () => {
    const inInput = findAddressInInput(inventory);
    const address = collector.dbManager ?? inInput.address;
    const [service = ''] = address.split(/[.:]/);
    const port = Number(address.split(':')[1]);
    // A short name, an IP address or a host outside the cluster says nothing of Katib's namespace.
    const namespace = SERVICE_ADDRESS.exec(address)?.[1] ?? inInput.namespace ?? SHIPPED.namespace;
    const servicePort = inventory
      .named('', 'Service', service)
      .filter((resource) => (resource.namespace ?? namespace) === namespace)
      .flatMap(({ source }) => listAt(source, 'spec', 'ports'))
      .find((entry) => valueAt(entry, 'port') === port);
    // A target port that is given by name is taken to be the one that Katib ships with.
    const podPort = valueAt(servicePort, 'targetPort')
      ? (numberAt(servicePort, 'targetPort') ?? SHIPPED.port)
      : port;
    const isAssumed = collector.dbManager === null && inInput.namespace === undefined;
    return { address, isAssumed, service, namespace, port, podPort };
  });
}

/** The namespaces that Katib itself runs in: its database manager's and its controller's. */
export function katibNamespaces(inventory: Inventory, config: Config): Set<string | undefined> {
  return new Set([
    findDatabaseManager(inventory, config).namespace,
    ...katibWorkloads(inventory, 'controller').map((part) => namespaceInCluster(part, inventory)),
  ]);
}

/**
 * Katib's controller builds the address for its own collectors from its environment variables, so
 * those come first here too. `namespace` is undefined if nothing in the input shows it.
 */
function findAddressInInput(inventory: Inventory): {
  address: string;
  namespace: string | undefined;
} {
  const namespaceOf = (part: Resource | undefined) => namespaceInCluster(part, inventory);
  const [controller] = katibWorkloads(inventory, 'controller');
  const variable = (name: string) => readVariable(controller, name);
  const services = inventory.ofKind('', 'Service').filter(isDatabaseService);
  const service =
    services.find((candidate) => namespaceOf(candidate) === namespaceOf(controller)) ?? services[0];

  const host = variable('KATIB_DB_MANAGER_SERVICE_IP') ?? nameInCluster(service) ?? SHIPPED.service;
  const ports = listAt(service?.source, 'spec', 'ports');
  const apiPort = ports.find((entry) => valueAt(entry, 'name') === 'api') ?? ports[0];
  const port =
    variable('KATIB_DB_MANAGER_SERVICE_PORT') ?? numberAt(apiPort, 'port') ?? SHIPPED.port;
  const parts = [
    service,
    ...katibWorkloads(inventory, 'db-manager'),
    controller,
    findInstalledKatibConfig(inventory),
  ];
  const namespace =
    variable('KATIB_DB_MANAGER_SERVICE_NAMESPACE') ??
    variable('KATIB_CORE_NAMESPACE') ??
    parts.map(namespaceOf).find(Boolean);

  // If the namespace variable is set but empty, Katib uses the host alone.
  if (namespace === '') return { address: `${host}:${port}`, namespace: namespaceOf(controller) };
  return { address: `${host}.${namespace ?? SHIPPED.namespace}:${port}`, namespace };
}

/**
 * katib-config, unless it is only a stand-in that passes settings to this tool. A stand-in does not
 * show where Katib is, because kustomize gives it the namespace of the objects around it.
 */
function findInstalledKatibConfig(inventory: Inventory): Resource | undefined {
  if (!hasCompleteKatibConfig(inventory)) return undefined;
  const configMap = findKatibConfig(inventory)?.resource;
  return configMap?.isLocal ? undefined : configMap;
}

/** A local-config object is never applied, so a name prefix from kustomize does not reach the cluster. */
function nameInCluster(service: Resource | undefined): string | undefined {
  const originalName = service?.isLocal ? service.previous('Names')[0] : undefined;
  return originalName ?? service?.name;
}

function isDatabaseService(service: Resource): boolean {
  return (
    service.mayContain(KATIB_COMPONENT) &&
    valueAt(service.source, 'spec', 'selector', KATIB_COMPONENT) === 'db-manager'
  );
}

/** A workload's environment variable. Undefined if it is not set, or gets its value only at run time. */
function readVariable(workload: Resource | undefined, name: string): string | undefined {
  const variable = listAt(workload?.source, 'spec', 'template', 'spec', 'containers')
    .flatMap((container) => listAt(container, 'env'))
    .findLast((entry) => valueAt(entry, 'name') === name);
  if (variable === undefined) return undefined;
  const isSetAtRunTime =
    valueAt(variable, 'valueFrom') ?? stringAt(variable, 'value')?.includes('$');
  return isSetAtRunTime ? undefined : scalarText(valueAt(variable, 'value'));
}
