import { finding } from '../../findings/finding';
import type { Check } from '../check';
import { metricsVolumes } from './metrics-volume';

const misspeltOptOuts: Check = function* ({ trials }) {
  for (const { template, plan } of trials) {
    for (const { pod, mesh } of plan.pods) {
      if (mesh.misspeltOptOut === undefined) continue;
      yield finding('opt-out-misspelt', template.resource.place(pod.path), {
        value: mesh.misspeltOptOut,
      });
    }
  }
};

export const REPORT_CHECKS: readonly Check[] = [misspeltOptOuts, metricsVolumes];
