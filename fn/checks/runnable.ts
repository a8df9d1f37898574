/** What Katib admits, and then cannot run. */
import { finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { isFileCollector, isStockCollector, metricsLocation } from '../katib/collector';
import { katibWebhooks } from '../katib/install';
import { KATIB_WEBHOOKS } from '../katib/labels';
import { ownerOf } from '../katib/trial-owner';
import { asText, at, listAt, mapAt, stringAt } from '../text/json';
import { primaryPodLabelsOf } from '../workloads/defaults';
import { isRefusedByKatib, missingContainers, replicasMatching } from '../workloads/pod';
import { dependenceOnPrimary } from '../workloads/success';
import { type Check, inUse } from './check';
import { podsIn } from './trial-pods';

export const unusedSearchParameters: Check = function* ({ inventory }) {
  for (const experiment of inventory.active(inventory.experiments)) {
    const { parameters, trialTemplate } = mapAt(experiment.source, 'spec');
    const references = listAt(trialTemplate, 'trialParameters').map((one) => at(one, 'reference'));
    const names = listAt(parameters).map((one) => stringAt(one, 'name'));
    for (const [index, name] of names.entries())
      if (name && !references.includes(name))
        yield finding('search-parameter-unused', experiment.place(['spec', 'parameters', index]), {
          name,
        });
  }
};

function honoursOptOut(inventory: Inventory): boolean {
  return katibWebhooks(inventory).some(
    ({ subject, resource, path }) =>
      subject === 'pod' &&
      listAt(inventory.current(resource), ...path, 'objectSelector', 'matchExpressions').some(
        (term) => at(term, 'key') === KATIB_WEBHOOKS,
      ),
  );
}

export const primaryContainers: Check = function* ({ inventory, trials }) {
  for (const { pod, amongPeers, webhookLabels, owners, place } of podsIn(inUse(trials))) {
    const optsOut = KATIB_WEBHOOKS in amongPeers.labels;
    if (webhookLabels || !isRefusedByKatib(pod, owners) || (optsOut && honoursOptOut(inventory)))
      continue;
    const name = missingContainers(pod, owners).join(' or ');
    const unless = optsOut ? ', unless it lets the pod opt out' : '';
    const found = finding('primary-container-missing', place(), { name, unless });
    yield optsOut ? { ...found, severity: 'warning' } : found;
  }
};

export const primaryPods: Check = function* ({ inventory, trials }) {
  for (const { template, kind, plan } of inUse(trials)) {
    const pods = plan.pods.map(({ pod }) => pod);
    if (pods.length === 0 || plan.primaryLabels || plan.pods.some(({ collector }) => collector))
      continue;
    const severity = kind.runtime?.assumption(template, inventory) ? 'warning' : 'error';
    for (const owner of template.owners) {
      if (owner.collectorKind === 'Push') continue;
      const wanted = primaryPodLabelsOf(owner);
      const place = owner.resource.place([...owner.optionsPath, 'primaryPodLabels']);
      const primaries = pods.filter((pod) => replicasMatching(pod, wanted) !== 'none');
      const labels = Object.entries(wanted)
        .map(([key, value]) => `${key}=${asText(value)}`)
        .join(', ');
      const neverEnd =
        primaries.every(({ isServer }) => isServer) &&
        dependenceOnPrimary(owner, pods) === 'outlived';
      if (primaries.length === 0 || neverEnd)
        yield { ...finding('no-primary-pod', place, { labels }), severity };
    }
  }
};

export const earlyStopping: Check = function* ({ inventory }) {
  for (const resource of inventory.active(inventory.sweeps)) {
    const { stopsEarly, collectorKind: kind, isTrial } = ownerOf(resource, inventory);
    if (!stopsEarly || isFileCollector(kind)) continue;
    const place = resource.place(['spec', isTrial ? 'earlyStoppingRules' : 'earlyStopping']);
    const found = finding('early-stopping-unsupported', place, { kind });
    yield isStockCollector(kind) ? found : { ...found, severity: 'warning' };
  }
};

export const unstartablePods: Check = function* ({ trials }) {
  for (const { pod, trial, place } of podsIn(inUse(trials))) {
    const problem = "a Job's restartPolicy has to be Never or OnFailure";
    if (trial.kind.needsRestartPolicy && (pod.specFields.restartPolicy ?? 'Always') === 'Always')
      yield finding('pod-cannot-start', place([...pod.path, 'spec', 'restartPolicy']), { problem });
  }
  for (const owner of trials.flatMap(({ template }) => template.owners)) {
    if (owner.collectorKind === 'Push' || metricsLocation(owner)?.folder !== '/') continue;
    const place = owner.resource.place([...owner.collectorPath, 'source']);
    yield finding('pod-cannot-start', place, {
      problem: 'the metrics volume would be mounted at /',
    });
  }
};
