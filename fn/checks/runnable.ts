/** What Katib admits, and then cannot run. */
import { finding } from '../findings/finding';
import { isFileCollector, metricsLocation } from '../katib/collector';
import { ownerOf } from '../katib/trial-owner';
import { asText, at, listAt, stringAt } from '../text/json';
import { primaryPodLabelsOf } from '../workloads/defaults';
import { containerNamed, replicasMatching } from '../workloads/pod';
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
  for (const {
    template,
    plan: { pods },
  } of inUse(trials)) {
    for (const name of new Set(template.owners.flatMap((owner) => owner.primaryContainer ?? []))) {
      for (const { pod, webhookLabels } of pods) {
        const isMissing = pod.containers.length > 0 && !containerNamed(pod, name) && !webhookLabels;
        if (isMissing)
          yield finding('primary-container-missing', template.resource.place(pod.path), { name });
      }
    }
    for (const owner of template.owners) {
      const { resource, optionsPath, collectorKind } = owner;
      const primaryPodLabels = primaryPodLabelsOf(owner);
      if (collectorKind === 'Push' || pods.length === 0) continue;
      if (pods.some(({ pod }) => replicasMatching(pod, primaryPodLabels) !== 'none')) continue;
      const labels = Object.entries(primaryPodLabels)
        .map(([key, value]) => `${key}=${asText(value)}`)
        .join(', ');
      yield finding('no-primary-pod', resource.place([...optionsPath, 'primaryPodLabels']), {
        labels,
      });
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
