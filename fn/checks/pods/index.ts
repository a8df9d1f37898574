/** Checks of the pods that Katib would make, with all that its webhook adds. */

import { Failure, finding, type Finding } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { openShiftIn } from '../../inventory/openshift';
import { specWithoutOverrides } from '../../istio/overrides';
import { isStockCollector } from '../../katib/collector';
import { collectorKindOf } from '../../katib/defaults';
import { showsWholeConfig } from '../../katib/katib-config';
import type { Resource } from '../../krm/resource';
import { limitRangesIn } from '../../plan/collector/resources';
import { type Preview, previewOf } from '../../preview';
import { generateJob } from '../../preview/generator';
import { suggestionPod } from '../../preview/suggestion';
import { caught } from '../../text/error';
import { groupBy } from '../../text/groups';
import { asText, at, type JsonMap, listAt } from '../../text/json';
import { namespaceLabels } from '../../workloads/namespaces';
import { type Check, findingsOf } from '../check';
import { ENFORCED_LEVEL, securityNeeds } from './pod-security';
import { proxyConflicts } from './proxies';
import { publicCollector } from './public-image';
import { type Need, quotaNeeds, quotasOf, rangeNeeds } from './quota';
import { staleReferences } from './references';
import { isOpen, podProblems } from './validity';

export const refusedPods: Check = (run) =>
  findingsOf([previewedPods, proxyConflicts, staleReferences, publicCollector], run);

const previewedPods: Check = function* ({ inventory, config }) {
  for (const experiment of inventory.active(inventory.experiments)) {
    // A value can change the shape of a template in YAML. That need not stop a render.
    const result = caught(Failure, () => previewOf(experiment, inventory, config));
    const preview = result instanceof Failure ? undefined : result;
    if (preview) yield* invalidPods(preview, inventory.labelsOf(experiment));
    yield* turnedAway(experiment, preview, inventory);
  }
};

/** What the namespace's admission refuses, of the trial's pods and the suggestion's. */
function* turnedAway(
  experiment: Resource,
  preview: Preview | undefined,
  inventory: Inventory,
): Iterable<Finding> {
  const { namespace } = experiment;
  if (namespace === undefined) return;
  const level = asText(namespaceLabels(inventory, namespace)?.[ENFORCED_LEVEL]);
  const quotas = quotasOf(namespace, inventory);
  const ranges = limitRangesIn(namespace, inventory);
  if (level === '' && quotas.length + ranges.length === 0) return;
  // OpenShift fills in what the restricted level asks for, before that is judged.
  const judged = level === 'restricted' && openShiftIn(inventory, namespace) ? 'baseline' : level;
  const gates = [
    ['pod-security-refused', level, (pod: JsonMap) => securityNeeds(pod, judged)],
    ['quota-refused', 'ResourceQuota', (pod: JsonMap) => quotaNeeds(pod, quotas, ranges)],
    ['quota-refused', 'LimitRange', (pod: JsonMap) => rangeNeeds(pod, ranges)],
  ] as const;
  const suggestion = suggestionPod(experiment, inventory);
  // Katib's own collector and its early stopping are as katib-config says, which we may only have assumed.
  const kind = collectorKindOf(at(inventory.current(experiment), 'spec', 'metricsCollectorSpec'));
  const isAssumed = isStockCollector(kind) && !showsWholeConfig(inventory);
  // The injector completes the containers that are Istio's.
  const pods = preview?.pods.map(({ value }) => ({ ...value, spec: specWithoutOverrides(value) }));
  for (const [code, gate, needs] of gates) {
    const problems = [
      ...new Set(pods?.map((pod) => sentence("the trial's pod", needs(pod)))),
      suggestion && sentence("the suggestion's pod", needs(suggestion)),
    ]
      .filter(Boolean)
      .join('. ');
    if (!problems) continue;
    const place = experiment.place(['metadata', 'namespace']);
    const found = finding(code, place, { namespace, gate, problems });
    yield isAssumed ? { ...found, severity: 'warning' } : found;
  }
}

function* invalidPods(preview: Preview, labels: JsonMap): Iterable<Finding> {
  const { experiment, template, job, pods, values, trialName } = preview;
  const { resource, path: root } = template;
  const risky = listAt(experiment.source, 'spec', 'parameters').flatMap((parameter) =>
    listAt(parameter, 'feasibleSpace', 'list')
      .map(asText)
      .filter((choice) => /["\\\p{Cc}]/u.test(choice))
      .map((choice) => new Map(values).set(asText(at(parameter, 'name')), choice)),
  );
  const jobs = risky.map((others) => generateJob(experiment, template, trialName, others));
  const problem = [job, ...jobs].find((result) => typeof result === 'string');
  if (problem !== undefined)
    yield finding('trial-cannot-be-made', resource.place(root), { problem });
  const isWhole = typeof job !== 'string' && job.apiVersion === 'batch/v1';
  for (const { path, value } of pods)
    for (const flaw of [...podProblems(value, isWhole, labels)].filter((text) => !isOpen(text)))
      yield finding('pod-cannot-start', resource.place([...root, ...path]), { problem: flaw });
}

/** Parts that need the same are named together. */
function sentence(pod: string, needs: Iterable<Need>): string {
  const parts = groupBy(needs, ({ part }) => part);
  const listOf = (part: string) =>
    [...new Set(parts.get(part)?.map(({ what }) => what))].join(', ');
  const clauses = [...groupBy(parts.keys(), listOf)].map(
    ([what, names]) => `${names.join(' and ')} need${names.length > 1 ? '' : 's'} ${what}`,
  );
  return clauses.length > 0 ? `In ${pod}, ${clauses.join('; ')}` : '';
}
