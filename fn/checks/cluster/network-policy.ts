/** Warns only where the input proves a block: whatever it does not show is taken to allow the traffic. */
import type { Config } from '../../config/config';
import { finding } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { EARLY_STOPPING_PORT } from '../../katib/collector';
import { databaseOf } from '../../katib/database';
import { katibWorkloads, SUGGESTION_PORT } from '../../katib/install';
import { controllerSetting } from '../../katib/katib-config';
import { ownerOf } from '../../katib/trial-owner';
import type { Resource } from '../../krm/resource';
import { groupBy } from '../../text/groups';
import { type JsonMap, numberAt } from '../../text/json';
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
  const owners = inUse(trials).flatMap(({ template }) => template.owners);
  for (const [name, [{ resource }]] of groupBy(owners, (owner) => owner.resource.namespace)) {
    if (name === undefined) continue;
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
  const details = { policies: named(blocking), port: String(port) };
  if (blocking[0]) yield finding('webhook-unreachable', blocking[0].place(['spec']), details);
};

const blockedSuggestions: Check = function* ({ inventory, config }) {
  const controller = componentOf('controller', inventory, config);
  const stopsEarly = (experiment: Resource) => ownerOf(experiment, inventory).stopsEarly;
  const alike = groupBy(
    inventory.active(inventory.experiments),
    (one) => `${one.namespace ?? ''} ${stopsEarly(one)}`,
  );
  for (const [experiment] of alike.values()) {
    const { namespace } = experiment;
    if (namespace === undefined) continue;
    const pod = endpoint(namespace, inventory);
    const calls = [
      ["Katib's controller", controller, SUGGESTION_PORT],
      ["Katib's controller", controller, EARLY_STOPPING_PORT],
      ['trials', pod, EARLY_STOPPING_PORT],
    ] as const;
    const [blocked] = calls.flatMap(([caller, from, port]) => {
      const isMade = port === SUGGESTION_PORT || stopsEarly(experiment);
      const policies = isMade && named(blockers(from, pod, port, inventory));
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
