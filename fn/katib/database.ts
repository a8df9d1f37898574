/** Where Katib's database manager is: as the config says, else as the input shows, else as Katib ships. */
import type { Config } from '../config/config';
import { katibConfigIn } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { asText, at, listAt, numberAt, stringAt } from '../text/json';
import { homeOf, katibWorkloads } from './install';
import { showsWholeConfig } from './katib-config';
import { KATIB_COMPONENT } from './labels';

const SHIPPED = { service: 'katib-db-manager', namespace: 'kubeflow', port: 6789 };

export interface Database {
  /** The `HOST:PORT` that reports go to. */
  address: string;
  /** Neither the config nor the input shows it. */
  isAssumed: boolean;
  service: string;
  namespace: string;
  port: number;
  /** The port of the pod behind the Service, which is the one that policies name. */
  podPort: number;
}

export function databaseOf(inventory: Inventory, { collector }: Config): Database {
  return inventory.once(`database ${collector.dbManager ?? ''}`, () => {
    const shown = shownAddress(inventory);
    const address = collector.dbManager ?? shown.address;
    const [service = ''] = address.split(/[.:]/);
    const port = Number(address.split(':')[1]);
    // A short name, an IP address or a host outside the cluster says nothing of Katib's namespace.
    const namespace =
      /^[^.]+\.([^.]+)(?:\.svc(?:\..*)?)?:/.exec(address)?.[1] ?? shown.home ?? SHIPPED.namespace;
    const target = inventory
      .named('', 'Service', service)
      .filter((resource) => (resource.namespace ?? namespace) === namespace)
      .flatMap(({ source }) => listAt(source, 'spec', 'ports'))
      .find((entry) => at(entry, 'port') === port);
    const podPort = at(target, 'targetPort')
      ? (numberAt(target, 'targetPort') ?? SHIPPED.port)
      : port;
    const isAssumed = collector.dbManager === null && shown.home === undefined;
    return { address, isAssumed, service, namespace, port, podPort };
  });
}

/** Where Katib itself runs: beside its database manager, and wherever the input puts its controller. */
export function katibNamespaces(inventory: Inventory, config: Config): Set<string | undefined> {
  return new Set([
    databaseOf(inventory, config).namespace,
    ...katibWorkloads(inventory, 'controller').map((part) => homeOf(part, inventory)),
  ]);
}

/** The controller's variables decide what Katib's own collectors are told, so they come first. */
function shownAddress(inventory: Inventory): { address: string; home: string | undefined } {
  const home = (part: Resource | undefined) => homeOf(part, inventory);
  const [controller] = katibWorkloads(inventory, 'controller');
  const variable = (name: string) => variableOf(controller, `KATIB_${name}`);
  const services = inventory.ofKind('', 'Service').filter(isDatabaseService);
  const service = services.find((found) => home(found) === home(controller)) ?? services[0];
  // A stand-in for katib-config gets whatever namespace kustomize gives the objects around it.
  const settings = showsWholeConfig(inventory) ? katibConfigIn(inventory)?.resource : undefined;
  const parts = [service, ...katibWorkloads(inventory, 'db-manager'), controller];
  const namespace =
    variable('DB_MANAGER_SERVICE_NAMESPACE') ??
    variable('CORE_NAMESPACE') ??
    [...parts, settings?.isLocal ? undefined : settings].map(home).find(Boolean);
  // A prefix does not reach the cluster through context either.
  const [written = service?.name] = service?.isLocal ? service.previous('Names') : [];
  const name = variable('DB_MANAGER_SERVICE_IP') ?? written ?? SHIPPED.service;
  const ports = listAt(service?.source, 'spec', 'ports');
  const api = ports.find((entry) => at(entry, 'name') === 'api') ?? ports[0];
  const port = variable('DB_MANAGER_SERVICE_PORT') ?? numberAt(api, 'port') ?? SHIPPED.port;
  return namespace === ''
    ? { address: `${name}:${port}`, home: home(controller) }
    : { address: `${name}.${namespace ?? SHIPPED.namespace}:${port}`, home: namespace };
}

function isDatabaseService(service: Resource): boolean {
  return (
    service.mentions(KATIB_COMPONENT) &&
    at(service.source, 'spec', 'selector', KATIB_COMPONENT) === 'db-manager'
  );
}

/** Undefined if it is not set, or if only the run will give its value. */
function variableOf(workload: Resource | undefined, name: string): string | undefined {
  const variable = listAt(workload?.source, 'spec', 'template', 'spec', 'containers')
    .flatMap((container) => listAt(container, 'env'))
    .findLast((entry) => at(entry, 'name') === name);
  const isLate = at(variable, 'valueFrom') ?? stringAt(variable, 'value')?.includes('$');
  return variable === undefined || isLate ? undefined : asText(at(variable, 'value'));
}
