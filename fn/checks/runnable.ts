/** Experiments that Katib admits, but whose trials it then cannot run. */
import { finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { isFileCollector, isStockCollector, metricsLocation } from '../katib/collector';
import { katibWebhooks } from '../katib/install';
import { KATIB_WEBHOOKS } from '../katib/labels';
import { ownerOf } from '../katib/trial-owner';
import { listAt, mapAt, scalarText, stringAt, valueAt } from '../text/json';
import { primaryPodLabelsOf } from '../workloads/defaults';
import { findMissingPrimaryContainers, isRefusedByKatib, replicasMatching } from '../workloads/pod';
import { dependenceOnPrimary } from '../workloads/success';
import { type Check, trialsInUse } from './check';
import { listTrialPods } from './trial-pods';

/** Katib cannot make a trial from a suggestion that has a value left over. */
export const unusedSearchParameters: Check = function* ({ inventory }) {
  for (const experiment of inventory.editableAmong(inventory.experiments)) {
    const { parameters, trialTemplate } = mapAt(experiment.source, 'spec');
    const references = listAt(trialTemplate, 'trialParameters').map((trialParameter) =>
      valueAt(trialParameter, 'reference'),
    );
    for (const [index, parameter] of listAt(parameters).entries()) {
      const name = stringAt(parameter, 'name');
      if (!name || references.includes(name)) continue;
      const place = experiment.place(['spec', 'parameters', index]);
      yield finding('search-parameter-unused', place, { name });
    }
  }
};

/** Katib's pod webhook refuses a trial's pod that has no container of the primaryContainerName. */
export const missingPrimaryContainers: Check = function* ({ inventory, trials }) {
  for (const trialPod of listTrialPods(trialsInUse(trials))) {
    const { pod, peerMetadata, webhookLabels, owners, place } = trialPod;
    // A pod has `webhookLabels` if the config has it bypass the webhook.
    if (webhookLabels || !isRefusedByKatib(pod, owners)) continue;
    const asksToOptOut = KATIB_WEBHOOKS in peerMetadata.labels;
    if (asksToOptOut && podWebhookHonoursOptOut(inventory)) continue;

    const name = findMissingPrimaryContainers(pod, owners).join(' or ');
    const unless = asksToOptOut ? ', unless it lets the pod opt out' : '';
    const found = finding('primary-container-missing', place(), { name, unless });
    yield asksToOptOut ? { ...found, severity: 'warning' } : found;
  }
};

/** Whether the input has Katib's pod webhook, with an objectSelector on the opt-out label. */
function podWebhookHonoursOptOut(inventory: Inventory): boolean {
  return katibWebhooks(inventory).some(({ subject, resource, path }) => {
    if (subject !== 'pod') return false;
    const webhook = valueAt(inventory.current(resource), ...path);
    const expressions = listAt(webhook, 'objectSelector', 'matchExpressions');
    return expressions.some((expression) => valueAt(expression, 'key') === KATIB_WEBHOOKS);
  });
}

/** Katib's webhook adds a collector only to the pods that match primaryPodLabels, and one of those has to end. */
export const missingPrimaryPods: Check = function* ({ inventory, trials }) {
  for (const { template, kind, plan } of trialsInUse(trials)) {
    const pods = plan.pods.map(({ pod }) => pod);
    if (pods.length === 0) continue;
    // The user's labels do not matter where hydration replaces them, or adds the collector itself.
    if (plan.primaryLabels || plan.pods.some(({ collector }) => collector)) continue;
    const isRuntimeAssumed = Boolean(kind.runtime?.assumption(template, inventory));
    const severity = isRuntimeAssumed ? 'warning' : 'error';

    for (const owner of template.owners) {
      if (owner.collectorKind === 'Push') continue;
      const primaryPodLabels = primaryPodLabelsOf(owner);
      const primaries = pods.filter((pod) => replicasMatching(pod, primaryPodLabels) !== 'none');
      const primariesNeverEnd =
        primaries.every(({ isServer }) => isServer) &&
        dependenceOnPrimary(owner, pods) === 'outlived';
      if (primaries.length > 0 && !primariesNeverEnd) continue;

      const place = owner.resource.place([...owner.optionsPath, 'primaryPodLabels']);
      const labels = Object.entries(primaryPodLabels)
        .map(([key, value]) => `${key}=${scalarText(value)}`)
        .join(', ');
      yield { ...finding('no-primary-pod', place, { labels }), severity };
    }
  }
};

/** Of Katib's own collectors, only the one for StdOut and File can stop a trial early. */
export const unsupportedEarlyStopping: Check = function* ({ inventory }) {
  for (const resource of inventory.editableAmong(inventory.experimentsAndTrials)) {
    const { stopsEarly, collectorKind: kind, isTrial } = ownerOf(resource, inventory);
    if (!stopsEarly || isFileCollector(kind)) continue;
    const place = resource.place(['spec', isTrial ? 'earlyStoppingRules' : 'earlyStopping']);
    const found = finding('early-stopping-unsupported', place, { kind });
    yield isStockCollector(kind) ? found : { ...found, severity: 'warning' };
  }
};

export const invalidRestartPolicies: Check = function* ({ trials }) {
  for (const { pod, trial, place } of listTrialPods(trialsInUse(trials))) {
    const restartPolicy = pod.specFields.restartPolicy ?? 'Always';
    if (!trial.kind.needsRestartPolicy || restartPolicy !== 'Always') continue;
    const problem = "a Job's restartPolicy has to be Never or OnFailure";
    yield finding('pod-cannot-start', place([...pod.path, 'spec', 'restartPolicy']), { problem });
  }
};

export const metricsVolumesAtRoot: Check = function* ({ trials }) {
  for (const owner of trials.flatMap(({ template }) => template.owners)) {
    if (owner.collectorKind === 'Push' || metricsLocation(owner)?.folder !== '/') continue;
    const place = owner.resource.place([...owner.collectorPath, 'source']);
    const problem = 'the metrics volume would be mounted at /';
    yield finding('pod-cannot-start', place, { problem });
  }
};
