/** Pods that an operator makes from something other than the template. */
import { finding } from '../../findings/finding';
import { injectsSidecars } from '../../istio/namespaces';
import { isStockCollector } from '../../katib/collector';
import { namespaceLabels } from '../../workloads/namespaces';
import { type Check, inUse } from '../check';

export const assumedRuntimes: Check = function* ({ inventory, trials }) {
  for (const { template, kind } of trials) {
    const assumption = kind.runtime?.assumption(template, inventory);
    const path = [...template.path, 'spec', kind.runtime?.field ?? ''];
    if (assumption) yield finding('runtime-assumed', template.resource.place(path), { assumption });
  }
};

export const submitters: Check = function* ({ inventory, trials }) {
  for (const { template, kind, plan } of inUse(trials)) {
    if (!kind.submitter) continue;
    const { owners, reader, resource } = template;
    const path = [...template.path, 'spec'];
    const say = (problem: string) =>
      finding('submitter-out-of-reach', resource.place(path), { kind: kind.kind, problem });
    const hasOwnCommand = plan.pods.some(({ pod }) => !pod.hasOperatorCommand);
    if (!hasOwnCommand && owners.some(({ collectorKind }) => isStockCollector(collectorKind))) {
      yield say('has no command of yours, so no collector can read its output');
      continue;
    }
    if (!kind.submitter.isDefault(reader.map(path))) continue;
    const { container } = kind.submitter;
    if (owners.some(({ primaryContainer }) => primaryContainer !== container)) {
      yield say(`has only the container ${container}, so Katib's webhook will refuse it`);
      continue;
    }
    const labels = namespaceLabels(inventory, owners[0]?.resource.namespace);
    const othersDiffer = plan.pods.some(
      ({ mesh, amongPeers }) =>
        Object.keys({ ...mesh.labels, ...amongPeers.annotations }).length > 0,
    );
    if (!othersDiffer || (labels && !injectsSidecars(labels))) continue;
    const found = say(
      "gets its Namespace's proxy, and none of the Istio settings of the other pods",
    );
    yield { ...found, severity: labels ? 'warning' : 'info' };
  }
};
