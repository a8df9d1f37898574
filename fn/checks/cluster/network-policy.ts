/**
 * Connections that a sweep needs and NetworkPolicies block. A finding needs proof in the input: whatever
 * the input does not show is assumed to allow the traffic.
 */
import type { Config } from '../../config/config';
import { finding } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { EARLY_STOPPING_PORT } from '../../katib/collector';
import { findDatabaseManager } from '../../katib/database';
import { katibWorkloads, SUGGESTION_PORT } from '../../katib/install';
import { controllerSetting } from '../../katib/katib-config';
import { ownerOf } from '../../katib/trial-owner';
import type { Resource } from '../../krm/resource';
import { groupBy } from '../../text/groups';
import { type JsonMap, numberAt } from '../../text/json';
import { type ComponentName, katibPod } from '../../workloads/katib-pod';
import { namespaceLabels } from '../../workloads/namespaces';
import { type Check, runAll, trialsInUse } from '../check';
import { type Endpoint, findBlockingPolicies } from './traffic';

const DEFAULT_WEBHOOK_PORT = 8443;
const NAMESPACE_PATH = ['metadata', 'namespace'];

export const trafficBlockedByNetworkPolicies: Check = function* (run) {
  if (run.inventory.ofKind('networking.k8s.io', 'NetworkPolicy').length === 0) return;
  yield* runAll([unreachableDatabase, unreachableWebhook, unreachableSuggestions], run);
};

/** Trials report to Katib's database manager. Each namespace is reported once. */
const unreachableDatabase: Check = function* ({ inventory, config, trials }) {
  const database = katibEndpoint('db-manager', inventory, config);
  const { podPort } = findDatabaseManager(inventory, config);
  const owners = trialsInUse(trials).flatMap(({ template }) => template.owners);
  const ownersByNamespace = groupBy(owners, (owner) => owner.resource.namespace);
  for (const [namespace, [firstOwner]] of ownersByNamespace) {
    if (namespace === undefined) continue;
    const connection = { from: podIn(namespace, inventory), to: database, port: podPort };
    const blocking = findBlockingPolicies(connection, inventory);
    if (blocking.length === 0) continue;
    const details = { policies: showPolicies(blocking), name: namespace };
    yield finding('database-unreachable', firstOwner.resource.place(NAMESPACE_PATH), details);
  }
};

/** The API server calls the webhooks, which Katib's controller serves. */
const unreachableWebhook: Check = function* ({ inventory, config }) {
  if (katibWorkloads(inventory, 'controller').length === 0) return;
  const port = numberAt(controllerSetting(inventory, 'webhookPort')) ?? DEFAULT_WEBHOOK_PORT;
  const controller = katibEndpoint('controller', inventory, config);
  const blocking = findBlockingPolicies({ from: undefined, to: controller, port }, inventory);
  const [firstPolicy] = blocking;
  if (!firstPolicy) return;
  const details = { policies: showPolicies(blocking), port: String(port) };
  yield finding('webhook-unreachable', firstPolicy.place(['spec']), details);
};

/** Katib's controller calls an Experiment's suggestion pod. With early stopping, its trials do too. */
const unreachableSuggestions: Check = function* ({ inventory, config }) {
  const controller = katibEndpoint('controller', inventory, config);
  const stopsEarly = (experiment: Resource) => ownerOf(experiment, inventory).stopsEarly;
  // The Experiments of one group make the same connections, so only the first is checked.
  const groups = groupBy(
    inventory.editableAmong(inventory.experiments),
    (experiment) => `${experiment.namespace ?? ''} ${stopsEarly(experiment)}`,
  );
  for (const [experiment] of groups.values()) {
    const { namespace } = experiment;
    if (namespace === undefined) continue;
    // The suggestion's pod and the trials' pods are both in the Experiment's namespace.
    const pod = podIn(namespace, inventory);
    const calls = [{ caller: "Katib's controller", from: controller, port: SUGGESTION_PORT }];
    if (stopsEarly(experiment)) {
      calls.push({ caller: "Katib's controller", from: controller, port: EARLY_STOPPING_PORT });
      calls.push({ caller: 'trials', from: pod, port: EARLY_STOPPING_PORT });
    }
    for (const { caller, from, port } of calls) {
      const blocking = findBlockingPolicies({ from, to: pod, port }, inventory);
      if (blocking.length === 0) continue;
      const details = { policies: showPolicies(blocking), caller, namespace, port: String(port) };
      yield finding('suggestion-blocked', experiment.place(NAMESPACE_PATH), details);
      break;
    }
  }
};

function podIn(namespace: string, inventory: Inventory, podLabels?: JsonMap): Endpoint {
  return { namespace, namespaceLabels: namespaceLabels(inventory, namespace), podLabels };
}

function katibEndpoint(component: ComponentName, inventory: Inventory, config: Config): Endpoint {
  const { namespace, labels } = katibPod(component, inventory, config);
  return podIn(namespace, inventory, labels);
}

function showPolicies(policies: readonly Resource[]): string {
  return [...new Set(policies)]
    .map((policy) => `${policy.namespace ?? ''}/${policy.name}`)
    .join(', ');
}
