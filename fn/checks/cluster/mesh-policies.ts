/**
 * Calls that a sweep needs and Istio's policies block: a trial's report to Katib's database manager,
 * the calls between a trial's pods, and those from Katib's controller to the suggestion.
 */
import { finding, type Finding, type Place } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { findDenial, type Target, whyPlainTextIsRefused } from '../../istio/authorization';
import type { Identity } from '../../istio/authorization-rules';
import { bypassOf } from '../../istio/bypass';
import { isAmbient } from '../../istio/namespaces';
import { SUGGESTION_PORT } from '../../katib/install';
import { suggestionLabels } from '../../katib/labels';
import { cannotReachDatabase, findMeshedComponent, whyDatabaseNeedsMtls } from '../../plan/route';
import { stringAt } from '../../text/json';
import { katibPod } from '../../workloads/katib-pod';
import { namespaceLabels } from '../../workloads/namespaces';
import { hasPeers } from '../../workloads/pod';
import type { Check } from '../check';
import { checkEachPod, type PodInNamespace, type PodRule } from '../trial-pods';

interface Call {
  /** Completes the words "the policy keeps ..." in the finding's message. */
  description: string;
  /** Undefined if the caller's namespace is not known. */
  caller: Identity | undefined;
  target: Target;
}

const blockedReport: PodRule = function* (trialPod) {
  const { pod, mesh, reporter, trial, namespace, dataplane, place, inventory } = trialPod;
  if (!reporter) return;
  const { config } = trial;
  const database = findMeshedComponent('db-manager', inventory, config);

  // If Katib's Namespace is ambient, a Namespace that is not in the input may be so too.
  const mayBeAmbient = database?.isAmbient && !namespaceLabels(inventory, namespace);
  const isOutsideMesh = dataplane === 'none' && !mayBeAmbient;
  const bypassesProxy = dataplane === 'sidecar' && mesh.route === 'direct';
  if (isOutsideMesh || bypassesProxy) {
    const cause = whyReportNeedsMesh(trialPod);
    if (!cause) return;
    const reason = `${cause}, and ${whyReportIsPlainText(trialPod)}`;
    yield finding('report-cannot-arrive', place(), { reason });
    return;
  }

  const workload = { namespace, labels: pod.labels };
  if (dataplane === 'sidecar' && cannotReachDatabase(workload, inventory, config)) {
    const reason = "a Sidecar resource hides the database manager from the pod's proxy";
    yield finding('report-cannot-arrive', place(), { reason });
    return;
  }

  if (!database) return;
  const description = "this trial's metrics from reaching Katib's database manager";
  const call = { description, caller: identityOf(trialPod), target: database };
  const denial = findingIfDenied(call, place, inventory);
  if (denial) yield denial;
};

function whyReportNeedsMesh({ mesh, trial, inventory }: PodInNamespace): string | undefined {
  const policy = whyDatabaseNeedsMtls(inventory, trial.config);
  if (policy !== undefined) return policy;
  const isSettingUnmet = trial.config.collector.route === 'mesh' && mesh.route === 'direct';
  return isSettingUnmet ? 'collector.route is mesh' : undefined;
}

function whyReportIsPlainText({ dataplane, wrapper }: PodInNamespace): string {
  if (dataplane === 'none') return 'the pod has no proxy';
  return wrapper?.proxy.quit
    ? "the pod's proxy is stopped or bypassed when they are sent"
    : "they bypass the pod's proxy";
}

/** This covers calls inside the mesh. The finding workers-behind-sidecars covers those in plain text. */
const blockedCallsBetweenPods: PodRule = function* (trialPod) {
  const { pod, peerMetadata, trial, namespace, dataplane, place, inventory } = trialPod;
  const { inbound } = bypassOf({ ...pod.annotations, ...peerMetadata.annotations });
  const arePoliciesEnforced =
    dataplane === 'ambient' || (dataplane === 'sidecar' && inbound === 'none');
  const pods = trial.plan.pods.map((other) => other.pod);
  if (!arePoliciesEnforced || !hasPeers(pod, pods)) return;

  const labels = { ...pod.labels, ...pod.replicas[0]?.labels };
  const call = {
    description: "this trial's other pods from reaching this one",
    caller: identityOf(trialPod),
    target: { namespace, labels, isAmbient: dataplane === 'ambient' },
  };
  const denial = findingIfDenied(call, place, inventory);
  // The pods of other kinds of job may not talk to each other at all.
  if (denial) yield trial.kind.usesRandomPorts ? denial : { ...denial, severity: 'info' };
};

export const trialTrafficBlockedByMesh = checkEachPod([blockedReport, blockedCallsBetweenPods]);

/** Katib opts a suggestion's pod out of sidecars, but not out of the ambient mesh. */
export const suggestionsBlockedByMesh: Check = function* ({ inventory, config }) {
  const controllerInMesh = findMeshedComponent('controller', inventory, config);
  const controllerNamespace = katibPod('controller', inventory, config).namespace;
  const isControllerNamespaceKnown = namespaceLabels(inventory, controllerNamespace) !== undefined;

  for (const experiment of inventory.editableAmong(inventory.experiments)) {
    const { namespace } = experiment;
    const labels = suggestionLabels(inventory.nameOf(experiment), inventory.labelsOf(experiment));
    if (!isAmbient(namespaceLabels(inventory, namespace) ?? {}, labels)) continue;
    const target = { namespace, labels, port: SUGGESTION_PORT, isAmbient: true };
    const place = () => experiment.place(['metadata', 'namespace']);

    if (controllerInMesh) {
      const caller = { namespace: controllerInMesh.namespace, account: undefined };
      const call = {
        description: "Katib's controller from reaching the suggestion pod",
        caller,
        target,
      };
      const denial = findingIfDenied(call, place, inventory);
      if (denial) yield denial;
      continue;
    }
    // From outside the mesh, the controller calls in plain text.
    const reason = whyPlainTextIsRefused(inventory, target);
    if (reason === undefined) continue;
    const outlook = isControllerNamespaceKnown ? 'is outside it' : 'may be outside it';
    const found = finding('suggestion-unreachable', place(), { reason, outlook });
    yield isControllerNamespaceKnown ? found : { ...found, severity: 'warning' };
  }
};

function identityOf({ pod, namespace }: PodInNamespace): Identity | undefined {
  if (namespace === undefined) return undefined;
  const namedAccount =
    stringAt(pod.specFields, 'serviceAccountName') ?? stringAt(pod.specFields, 'serviceAccount');
  // An operator that makes the whole pod may have a default account of its own, which is not known.
  const defaultAccount = pod.spec ? 'default' : undefined;
  return { namespace, account: namedAccount ?? defaultAccount };
}

/** The finding for a call that AuthorizationPolicies deny, with the change that would allow the call. */
function findingIfDenied(
  { description, caller, target }: Call,
  place: () => Place,
  inventory: Inventory,
): Finding | undefined {
  if (!caller) return undefined;
  const denial = findDenial(inventory, target, caller);
  if (!denial) return undefined;
  const { policies, isExplicit, hasUnenforcedHttpField } = denial;

  let change = isExplicit
    ? `an exception for the namespace ${caller.namespace}`
    : describeAllowRule(caller, target);
  if (hasUnenforcedHttpField) {
    change += isExplicit
      ? ', since ztunnel denies without regard to HTTP fields'
      : ', since ztunnel drops an ALLOW rule that has an HTTP field';
  }
  const found = finding('traffic-denied', place(), { policies, what: description, change });

  // A namespace's policies are usually stored with it. If the input has neither the target's Namespace
  // nor a policy in it, the policy that allows the call may be in another repository.
  const showsTargetNamespace =
    denial.hasPolicyInTargetNamespace ||
    namespaceLabels(inventory, target.namespace ?? '') !== undefined;
  return isExplicit || showsTargetNamespace ? found : { ...found, severity: 'warning' };
}

function describeAllowRule(caller: Identity, { namespace = '', port }: Target): string {
  const from = `from: [{source: {namespaces: [${caller.namespace}]}}]`;
  const to = port === undefined ? '' : `, to: [{operation: {ports: ["${port}"]}}]`;
  return `an ALLOW rule in ${namespace}, such as {${from}${to}}`;
}
