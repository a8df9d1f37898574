/** Trial and suggestion pods that a namespace refuses, by its Pod Security level, ResourceQuotas or LimitRanges. */
import { finding, type Finding } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { detectOpenShift } from '../../inventory/openshift';
import { specWithoutIstioOverrides } from '../../istio/overrides';
import { isStockCollector } from '../../katib/collector';
import { collectorKindOf } from '../../katib/defaults';
import { hasCompleteKatibConfig } from '../../katib/katib-config';
import type { Resource } from '../../krm/resource';
import { limitRangesIn } from '../../plan/collector/resources';
import { POD_SECURITY_ENFORCE_LABEL } from '../../policy/names';
import type { Preview } from '../../preview';
import { buildSuggestionPod } from '../../preview/suggestion';
import { type JsonMap, scalarText, valueAt } from '../../text/json';
import { namespaceLabels } from '../../workloads/namespaces';
import { describeNeeds, type Need } from './need';
import { findSecurityNeeds } from './pod-security';
import { findLimitRangeNeeds, findQuotaNeeds, findQuotas } from './quota';

/** One of the things in a namespace that can refuse a pod. */
interface Gate {
  code: 'pod-security-refused' | 'quota-refused';
  /** What the finding's message calls it. */
  name: string;
  findNeeds: (pod: JsonMap) => Iterable<Need>;
}

export function* refusedByNamespace(
  experiment: Resource,
  preview: Preview | undefined,
  inventory: Inventory,
): Iterable<Finding> {
  const { namespace } = experiment;
  if (namespace === undefined) return;
  const gates = listGates(namespace, inventory);
  if (gates.length === 0) return;

  // Istio's injector completes the containers that only override its own, so those are left out.
  const trialPods = (preview?.pods ?? []).map(({ value }) => ({
    ...value,
    spec: specWithoutIstioOverrides(value),
  }));
  const suggestionPod = buildSuggestionPod(experiment, inventory);
  // katib-config shapes Katib's own collector and its early stopping. Without it, they are only assumed.
  const collectorSpec = valueAt(inventory.current(experiment), 'spec', 'metricsCollectorSpec');
  const isAssumed =
    isStockCollector(collectorKindOf(collectorSpec)) && !hasCompleteKatibConfig(inventory);

  for (const { code, name, findNeeds } of gates) {
    const sentences = new Set(
      trialPods.map((pod) => describeNeeds("the trial's pod", findNeeds(pod))),
    );
    if (suggestionPod) {
      sentences.add(describeNeeds("the suggestion's pod", findNeeds(suggestionPod)));
    }
    const problems = [...sentences].filter((sentence) => sentence !== '').join('. ');
    if (!problems) continue;
    const place = experiment.place(['metadata', 'namespace']);
    const found = finding(code, place, { namespace, gate: name, problems });
    yield isAssumed ? { ...found, severity: 'warning' } : found;
  }
}

/** The gates that the input shows for a namespace. */
function listGates(namespace: string, inventory: Inventory): Gate[] {
  const level = scalarText(namespaceLabels(inventory, namespace)?.[POD_SECURITY_ENFORCE_LABEL]);
  const quotas = findQuotas(namespace, inventory);
  const limitRanges = limitRangesIn(namespace, inventory);

  const gates: Gate[] = [];
  if (level !== '') {
    // OpenShift fills in what the restricted level asks for, before Pod Security sees the pod.
    const isFilledIn =
      level === 'restricted' && detectOpenShift(inventory, namespace) !== undefined;
    const findNeeds = (pod: JsonMap) => findSecurityNeeds(pod, isFilledIn ? 'baseline' : level);
    gates.push({ code: 'pod-security-refused', name: level, findNeeds });
  }
  if (quotas.length > 0) {
    const findNeeds = (pod: JsonMap) => findQuotaNeeds(pod, quotas, limitRanges);
    gates.push({ code: 'quota-refused', name: 'ResourceQuota', findNeeds });
  }
  if (limitRanges.length > 0) {
    const findNeeds = (pod: JsonMap) => findLimitRangeNeeds(pod, limitRanges);
    gates.push({ code: 'quota-refused', name: 'LimitRange', findNeeds });
  }
  return gates;
}
