/** Warns only where the input proves a block: whatever it does not show is taken to allow the traffic. */
import type { Config } from '../../config/config';
import { finding } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { EARLY_STOPPING_PORT } from '../../katib/collector';
import { databaseOf } from '../../katib/database';
import { katibWorkloads, SUGGESTION_PORT } from '../../katib/install';
import { controllerSetting } from '../../katib/katib-config';
import type { Resource } from '../../krm/resource';
import { at, isAbsent, type JsonMap, numberAt } from '../../text/json';
import { type ComponentName, katibPod } from '../../workloads/katib-pod';
import { namespaceLabels } from '../../workloads/namespaces';
import { type Check, findingsOf, inUse } from '../check';
import { blockers, type Endpoint } from './traffic';

const WEBHOOK_PORT = 8443;
const NAMESPACE = ['metadata', 'namespace'];

export const blockedTraffic: Check = function* (run) {
  if (run.inventory.ofKind('networking.k8s.io', 'NetworkPolicy').length === 0) return;
  yield* findingsOf([blockedDatabase, blockedWebhook, blockedSuggestions], run);
};

const blockedDatabase: Check = function* ({ inventory, config, trials }) {
  const database = componentOf('db-manager', inventory, config);
  const { podPort } = databaseOf(inventory, config);
  const checked = new Set<string>();
  for (const { resource } of inUse(trials).flatMap(({ template }) => template.owners)) {
    const { namespace: name } = resource;
    if (name === undefined || checked.has(name)) continue;
    checked.add(name);
    const policies = named(blockers(endpoint(name, inventory), database, podPort, inventory));
    if (policies)
      yield finding('database-unreachable', resource.place(NAMESPACE), { policies, name });
  }
};

const blockedWebhook: Check = function* ({ inventory, config }) {
  if (katibWorkloads(inventory, 'controller').length === 0) return;
  const port = numberAt(controllerSetting(inventory, 'webhookPort')) ?? WEBHOOK_PORT;
  const controller = componentOf('controller', inventory, config);
  const blocking = blockers(undefined, controller, port, inventory);
  if (blocking[0])
    yield finding('webhook-unreachable', blocking[0].place(['spec']), {
      policies: named(blocking),
      port: String(port),
    });
};

const blockedSuggestions: Check = function* ({ inventory, config }) {
  const controller = componentOf('controller', inventory, config);
  const checked = new Set<string>();
  for (const experiment of inventory.active(inventory.experiments)) {
    const { namespace } = experiment;
    const stopsEarly = !isAbsent(at(inventory.current(experiment), 'spec', 'earlyStopping'));
    if (namespace === undefined || checked.has(`${namespace} ${stopsEarly}`)) continue;
    checked.add(`${namespace} ${stopsEarly}`);
    const pod = endpoint(namespace, inventory);
    const routes: [string, Endpoint, number][] = [
      ["Katib's controller", controller, SUGGESTION_PORT],
    ];
    if (stopsEarly)
      routes.push(
        ["Katib's controller", controller, EARLY_STOPPING_PORT],
        ['trials', pod, EARLY_STOPPING_PORT],
      );
    const [blocked] = routes.flatMap(([caller, from, port]) => {
      const policies = named(blockers(from, pod, port, inventory));
      return policies ? [{ policies, caller, namespace, port: String(port) }] : [];
    });
    if (blocked) yield finding('suggestion-blocked', experiment.place(NAMESPACE), blocked);
  }
};

function endpoint(namespace: string, inventory: Inventory, podLabels?: JsonMap): Endpoint {
  return { namespace, namespaceLabels: namespaceLabels(inventory, namespace), podLabels };
}

function componentOf(name: ComponentName, inventory: Inventory, config: Config): Endpoint {
  const { namespace, labels } = katibPod(name, inventory, config);
  return endpoint(namespace, inventory, labels);
}

function named(policies: readonly Resource[]): string {
  return [...new Set(policies)]
    .map((policy) => `${policy.namespace ?? ''}/${policy.name}`)
    .join(', ');
}
