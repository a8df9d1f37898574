/** What Katib admits, and then cannot run. */
import { finding } from '../findings/finding';
import { isFileCollector, metricsLocation } from '../katib/collector';
import { studyOf } from '../katib/study';
import { asText, at, listAt, stringAt } from '../text/json';
import { replicasMatching } from '../workloads/pod';
import { type Check, plansInUse } from './check';

export const unusedSearchParameters: Check = function* (inventory) {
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

export const primaryPods: Check = function* (inventory, config) {
  for (const { template, pods } of plansInUse(inventory, config)) {
    for (const name of new Set(template.studies.flatMap((study) => study.primaryContainer ?? []))) {
      for (const { pod, skipsWebhook } of pods) {
        const isMissing = pod.containers.size > 0 && !pod.containers.has(name) && !skipsWebhook;
        if (isMissing)
          yield finding('primary-container-missing', template.resource.place(pod.path), { name });
      }
    }
    for (const { resource, settingsPath, primaryPodLabels, collectorKind } of template.studies) {
      if (collectorKind === 'Push' || pods.length === 0) continue;
      if (pods.some(({ pod }) => replicasMatching(pod, primaryPodLabels) !== 'none')) continue;
      const labels = Object.entries(primaryPodLabels)
        .map(([key, value]) => `${key}=${asText(value)}`)
        .join(', ');
      yield finding('no-primary-pod', resource.place([...settingsPath, 'primaryPodLabels']), {
        labels,
      });
    }
  }
};

export const earlyStopping: Check = function* (inventory) {
  for (const resource of inventory.active([...inventory.experiments, ...inventory.trials])) {
    const { stopsEarly, collectorKind: kind, isTrial } = studyOf(resource, inventory);
    if (!stopsEarly || isFileCollector(kind)) continue;
    yield finding(
      'early-stopping-unsupported',
      resource.place(['spec', isTrial ? 'earlyStoppingRules' : 'earlyStopping']),
      { kind },
    );
  }
};

export const unstartablePods: Check = function* (inventory, config) {
  for (const { template, kind, pods } of plansInUse(inventory, config)) {
    for (const { pod } of kind.controller === 'job' ? pods : []) {
      const path = [...pod.path, 'spec', 'restartPolicy'];
      if ((template.shaped.get(path) ?? 'Always') !== 'Always') continue;
      yield finding('pod-cannot-start', template.resource.place(path), {
        problem: "a Job's restartPolicy has to be Never or OnFailure",
      });
    }
    for (const study of template.studies) {
      if (study.collectorKind === 'Push' || metricsLocation(study)?.folder !== '/') continue;
      yield finding('pod-cannot-start', study.resource.place([...study.collectorPath, 'source']), {
        problem: 'the metrics volume would be mounted at /',
      });
    }
  }
};
