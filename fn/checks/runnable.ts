/** What Katib admits, and then cannot run. */
import { finding } from '../findings/finding';
import { isFileCollector, metricsLocation } from '../katib/collector';
import { ownerOf } from '../katib/trial-owner';
import { asText, at, listAt, stringAt } from '../text/json';
import { primaryPodLabelsOf } from '../workloads/defaults';
import { missingContainers, replicasMatching } from '../workloads/pod';
import { primaryBearing } from '../workloads/success';
import { type Check, inUse } from './check';

export const unusedSearchParameters: Check = function* ({ inventory }) {
  for (const experiment of inventory.active(inventory.experiments)) {
    const references = listAt(experiment.source, 'spec', 'trialTemplate', 'trialParameters').map(
      (parameter) => at(parameter, 'reference'),
    );
    for (const [index, parameter] of listAt(experiment.source, 'spec', 'parameters').entries()) {
      const name = stringAt(parameter, 'name');
      if (name && !references.includes(name))
        yield finding('search-parameter-unused', experiment.place(['spec', 'parameters', index]), {
          name,
        });
    }
  }
};

export const primaryPods: Check = function* ({ trials }) {
  for (const { template, plan } of inUse(trials)) {
    for (const { pod, webhookLabels } of plan.pods) {
      for (const name of pod.isPeer && !webhookLabels
        ? missingContainers(pod, template.owners)
        : [])
        yield finding('primary-container-missing', template.resource.place(pod.path), { name });
    }
    if (plan.pods.some(({ collector }) => collector)) continue;
    const pods = plan.pods.map(({ pod }) => pod);
    if (pods.length === 0) continue;
    for (const owner of template.owners) {
      if (owner.collectorKind === 'Push') continue;
      const wanted = primaryPodLabelsOf(owner);
      const place = owner.resource.place([...owner.optionsPath, 'primaryPodLabels']);
      const primaries = pods.filter((pod) => replicasMatching(pod, wanted) !== 'none');
      const labels = Object.entries(wanted)
        .map(([key, value]) => `${key}=${asText(value)}`)
        .join(', ');
      if (primaries.length === 0) yield finding('no-primary-pod', place, { labels });
      else if (
        primaries.every(({ isServer }) => isServer) &&
        primaryBearing(owner, pods) === 'outlived'
      )
        yield finding('primary-pod-serves', place, {});
    }
  }
};

export const earlyStopping: Check = function* ({ inventory }) {
  for (const resource of inventory.active([...inventory.experiments, ...inventory.trials])) {
    const { stopsEarly, collectorKind: kind, isTrial } = ownerOf(resource, inventory);
    if (!stopsEarly || isFileCollector(kind)) continue;
    yield finding(
      'early-stopping-unsupported',
      resource.place(['spec', isTrial ? 'earlyStoppingRules' : 'earlyStopping']),
      { kind },
    );
  }
};

export const unstartablePods: Check = function* ({ trials }) {
  for (const { template, kind, plan } of inUse(trials)) {
    for (const { pod } of kind.needsRestartPolicy ? plan.pods : []) {
      const path = [...pod.path, 'spec', 'restartPolicy'];
      if ((template.reader.get(path) ?? 'Always') !== 'Always') continue;
      yield finding('pod-cannot-start', template.resource.place(path), {
        problem: "a Job's restartPolicy has to be Never or OnFailure",
      });
    }
    for (const owner of template.owners) {
      if (owner.collectorKind === 'Push' || metricsLocation(owner)?.folder !== '/') continue;
      yield finding('pod-cannot-start', owner.resource.place([...owner.collectorPath, 'source']), {
        problem: 'the metrics volume would be mounted at /',
      });
    }
  }
};
