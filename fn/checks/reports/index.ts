import { finding } from '../../findings/finding';
import type { Check } from '../check';
import { metricsVolumes } from './metrics-volume';
import { undeliverableReports } from './route';
import { wrapperDifferences } from './wrapper';

/** Said once for a whole run, and only of templates that have something to gain. */
const oldEdition: Check = function* ({ trials }) {
  const old = trials.filter(
    ({ plan }) => plan.edition === 1 && plan.pods.some((pod) => pod.reporter === 'ours'),
  );
  const [first] = old;
  if (!first) return;
  const templates = old.length === 1 ? 'this template' : `this template and ${old.length - 1} more`;
  yield finding('old-edition', first.template.resource.place(first.template.path), { templates });
};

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

export const REPORT_CHECKS: readonly Check[] = [
  oldEdition,
  misspeltOptOuts,
  undeliverableReports,
  metricsVolumes,
  wrapperDifferences,
];
