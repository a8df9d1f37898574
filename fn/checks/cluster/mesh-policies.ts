/** The calls that a sweep needs, against the mesh's policies: reports, the workers' own, and those to the suggestion. */
import { finding, type Finding, type Place } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { denialOf, type Target, whyNoPlainText } from '../../istio/authorization';
import type { Identity } from '../../istio/authorization-rules';
import { bypassOf } from '../../istio/bypass';
import { isAmbient } from '../../istio/namespaces';
import { SUGGESTION_PORT } from '../../katib/install';
import { suggestionLabels } from '../../katib/labels';
import { isHiddenFrom, meshedComponent, whyOnlyMtls } from '../../plan/route';
import { stringAt } from '../../text/json';
import { katibPod } from '../../workloads/katib-pod';
import { namespaceLabels } from '../../workloads/namespaces';
import { hasPeers } from '../../workloads/pod';
import type { Check } from '../check';
import { ofEachPod, type TrialPod } from '../trial-pods';

export const refusedTrialPods = ofEachPod([refusedReport, refusedPeers]);

function refusedReport(trialPod: TrialPod): Finding[] {
  const { pod, mesh, wrapper, reporter, trial, namespace, dataplane, place, inventory } = trialPod;
  if (!reporter) return [];
  const { config } = trial;
  const because = (reason: string) => [finding('report-cannot-arrive', place(), { reason })];
  const database = meshedComponent('db-manager', inventory, config);
  // A Namespace that is not in the input may be ambient, if Katib's is.
  const mayBeAmbient = database?.isAmbient && !namespaceLabels(inventory, namespace);
  if (dataplane === 'none' ? !mayBeAmbient : dataplane === 'sidecar' && mesh.route === 'direct') {
    const passing = wrapper?.proxy.quit ? 'has quit or is passed by' : 'is passed by';
    const how = dataplane === 'none' ? 'the pod has no proxy' : `the proxy ${passing}`;
    const isAsked = config.collector.route === 'mesh' && mesh.route === 'direct';
    const why = whyOnlyMtls(inventory, config) ?? (isAsked && 'collector.route is mesh');
    return why ? because(`${why}, and ${how}`) : [];
  }
  if (dataplane === 'sidecar' && isHiddenFrom({ namespace, labels: pod.labels }, inventory, config))
    return because("a Sidecar hides that from the pod's proxy");
  const what = "this trial's report from Katib's database manager";
  return database ? denied(what, callerOf(trialPod), database, place, inventory) : [];
}

/** What workers send each other in plain text is judged by `workers-behind-sidecars`. */
function refusedPeers(trialPod: TrialPod): Finding[] {
  const { pod, amongPeers, trial, namespace, dataplane, place, inventory } = trialPod;
  const { inbound } = bypassOf({ ...pod.annotations, ...amongPeers.annotations });
  const isGuarded = dataplane === 'ambient' || (dataplane === 'sidecar' && inbound === 'none');
  const pods = trial.plan.pods.map((other) => other.pod);
  if (!isGuarded || !hasPeers(pod, pods)) return [];
  const labels = { ...pod.labels, ...pod.replicas[0]?.labels };
  const target = { namespace, labels, isAmbient: dataplane === 'ambient' };
  const what = "this trial's other pods from this one";
  return denied(what, callerOf(trialPod), target, place, inventory).map((found) =>
    trial.kind.usesRandomPorts ? found : { ...found, severity: 'info' },
  );
}

/** Katib opts a suggestion's pod out of sidecars, but not of ambient. */
export const refusedSuggestions: Check = function* ({ inventory, config }) {
  const controller = meshedComponent('controller', inventory, config);
  const isShown = namespaceLabels(inventory, katibPod('controller', inventory, config).namespace);
  for (const experiment of inventory.active(inventory.experiments)) {
    const { namespace } = experiment;
    const labels = suggestionLabels(inventory.nameOf(experiment), inventory.labelsOf(experiment));
    if (!isAmbient(namespaceLabels(inventory, namespace) ?? {}, labels)) continue;
    const target = { namespace, labels, port: SUGGESTION_PORT, isAmbient: true };
    const place = () => experiment.place(['metadata', 'namespace']);
    const reason = whyNoPlainText(inventory, target);
    if (controller) {
      const caller = { namespace: controller.namespace, account: undefined };
      yield* denied("Katib's controller from the suggestion", caller, target, place, inventory);
    } else if (reason !== undefined) {
      const outlook = isShown ? 'is outside it' : 'may be outside it';
      const found = finding('suggestion-unreachable', place(), { reason, outlook });
      yield isShown ? found : { ...found, severity: 'warning' };
    }
  }
};

function callerOf({ pod, namespace }: TrialPod): Identity | undefined {
  const named =
    stringAt(pod.specFields, 'serviceAccountName') ?? stringAt(pod.specFields, 'serviceAccount');
  // An operator that makes the whole pod may have a default account of its own.
  const account = named ?? (pod.spec && 'default');
  return namespace === undefined ? undefined : { namespace, account };
}

function denied(
  what: string,
  caller: Identity | undefined,
  target: Target,
  place: () => Place,
  inventory: Inventory,
): Finding[] {
  const denial = caller && denialOf(inventory, target, caller);
  if (!denial) return [];
  const { namespace: home = '', port } = target;
  const ports = port === undefined ? '' : `, to: [{operation: {ports: ["${port}"]}}]`;
  const rule = denial.isExplicit
    ? `an exception for the namespace ${caller.namespace}`
    : `an ALLOW rule in ${home}, such as {from: [{source: {namespaces: [${caller.namespace}]}}]${ports}}`;
  const loss = denial.isExplicit
    ? 'denies without regard to HTTP fields'
    : 'drops an ALLOW rule that has an HTTP field';
  const change = denial.losesHttp ? `${rule}, since ztunnel ${loss}` : rule;
  const found = finding('traffic-denied', place(), { policies: denial.policies, what, change });
  // A namespace's own policies are kept with it, so the one that allows the call may be elsewhere.
  const isSure =
    denial.isExplicit || denial.policies.includes(` ${home}/`) || namespaceLabels(inventory, home);
  return [isSure ? found : { ...found, severity: 'warning' }];
}
