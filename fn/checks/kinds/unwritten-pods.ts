/** Pods that an operator makes from something other than the template. */
import { finding } from '../../findings/finding';
import { injectsSidecars } from '../../istio/namespaces';
import { isStockCollector } from '../../katib/collector';
import { namespaceLabels } from '../../workloads/namespaces';
import { type Check, trialsInUse } from '../check';

/** Jobs, such as a TrainJob, whose pods come from a runtime about which something had to be assumed. */
export const assumedRuntimes: Check = function* ({ inventory, trials }) {
  for (const { template, kind } of trials) {
    const assumption = kind.runtime?.assumption(template, inventory);
    const path = [...template.path, 'spec', kind.runtime?.field ?? ''];
    if (assumption) yield finding('runtime-assumed', template.resource.place(path), { assumption });
  }
};

/** A RayJob's output is printed by its submitter pod, so that is the pod from which Katib has to collect. */
export const unusableSubmitterPods: Check = function* ({ inventory, trials }) {
  for (const { template, kind, plan } of trialsInUse(trials)) {
    if (!kind.submitter) continue;
    const { owners, reader, resource } = template;
    const path = [...template.path, 'spec'];
    const report = (problem: string) =>
      finding('submitter-out-of-reach', resource.place(path), { kind: kind.kind, problem });
    const hasUsersCommand = plan.pods.some(({ pod }) => !pod.hasOperatorCommand);
    if (!hasUsersCommand && owners.some(({ collectorKind }) => isStockCollector(collectorKind))) {
      yield report('has no command of yours, so no collector can read its output');
      continue;
    }

    // The rest is about the operator's default submitter pod, which hydration cannot edit.
    if (!kind.submitter.isDefault(reader.map(path))) continue;
    const { container } = kind.submitter;
    if (owners.some(({ primaryContainer }) => primaryContainer !== container)) {
      yield report(`has only the container ${container}, so Katib's webhook will refuse it`);
      continue;
    }
    const labels = namespaceLabels(inventory, owners[0]?.resource.namespace);
    const otherPodsHaveIstioSettings = plan.pods.some(
      ({ mesh, peerMetadata }) =>
        Object.keys({ ...mesh.labels, ...peerMetadata.annotations }).length > 0,
    );
    const mayGetProxy = !labels || injectsSidecars(labels);
    if (!otherPodsHaveIstioSettings || !mayGetProxy) continue;
    const found = report(
      "gets its Namespace's proxy, and none of the Istio settings of the other pods",
    );
    yield { ...found, severity: labels ? 'warning' : 'info' };
  }
};
