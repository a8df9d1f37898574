import { finding } from '../../findings/finding';
import type { PlannedTrial, Run } from '../../plan';
import type { PodPlan } from '../../plan/plan';
import { databasePlace, isHiddenFrom } from '../../plan/route';
import { type Check, inUse } from '../check';

export const undeliverableReports: Check = function* (run) {
  for (const trial of inUse(run.trials)) {
    for (const pod of trial.plan.pods) {
      const reason = obstacleToReport(pod, trial, run);
      if (reason === undefined) continue;
      yield finding('report-cannot-arrive', trial.template.resource.place(pod.pod.path), {
        reason,
      });
    }
  }
};

function obstacleToReport(
  { pod, mesh, wrapper }: PodPlan,
  { template, config }: PlannedTrial,
  { inventory }: Run,
): string | undefined {
  if (mesh.route === 'mesh') {
    const isHidden = isHiddenFrom(pod, template, inventory, config);
    return isHidden ? "a Sidecar hides that from the pod's proxy" : undefined;
  }
  if (mesh.route === undefined) return undefined;
  const how =
    mesh.proxy === 'none'
      ? 'the pod has no proxy'
      : wrapper?.proxy.quit
        ? 'the proxy has quit or is passed by'
        : 'the proxy is passed by';
  if (databasePlace(inventory, config) === 'strict') return `that takes only mTLS, and ${how}`;
  return config.collector.route === 'mesh' ? `collector.route is mesh, and ${how}` : undefined;
}
