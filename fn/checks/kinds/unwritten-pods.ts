/** Pods that an operator makes from something other than the template. */
import { finding } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { injectsSidecars } from '../../istio/namespaces';
import { katibWebhooks } from '../../katib/install';
import { KATIB_WEBHOOKS } from '../../katib/labels';
import { asText, at, isAbsent, listAt } from '../../text/json';
import { JOBSET_JOB } from '../../workloads/controllers';
import { namespaceLabels } from '../../workloads/namespaces';
import { isRefusedByKatib, missingContainers } from '../../workloads/pod';
import { runtimeOfTemplate, trainJobPods } from '../../workloads/train-job/pods';
import { type Check, inUse } from '../check';

const RAY_SUBMITTER = 'ray-job-submitter';

export const assumedRuntimes: Check = function* ({ inventory, trials }) {
  for (const { template, kind } of trials) {
    const assumption =
      kind.pods === trainJobPods && runtimeOfTemplate(template, inventory).assumption;
    const path = [...template.path, 'spec', 'runtimeRef'];
    if (assumption) yield finding('runtime-assumed', template.resource.place(path), { assumption });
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

export const refusedInitializers: Check = function* ({ inventory, trials }) {
  for (const { template, plan } of inUse(trials)) {
    for (const { pod, amongPeers } of plan.pods) {
      if (pod.isPeer || !isRefusedByKatib(pod, template.owners)) continue;
      if (KATIB_WEBHOOKS in amongPeers.labels && honoursOptOut(inventory)) continue;
      yield finding('initializer-refused', template.resource.place(pod.path), {
        job: asText(pod.replicas[0]?.labels[JOBSET_JOB]),
        name: missingContainers(pod, template.owners).join(' or '),
      });
    }
  }
};

export const defaultSubmitters: Check = function* ({ inventory, trials }) {
  for (const { template, kind, plan } of inUse(trials)) {
    const path = [...template.path, 'spec'];
    const { submissionMode = 'K8sJobMode', submitterPodTemplate } = template.reader.map(path);
    if (
      kind.kind !== 'RayJob' ||
      submissionMode !== 'K8sJobMode' ||
      !isAbsent(submitterPodTemplate)
    )
      continue;
    const say = (problem: string) =>
      finding('submitter-out-of-reach', template.resource.place(path), { problem });
    const labels = namespaceLabels(inventory, template.owners[0]?.resource.namespace);
    const othersDiffer = plan.pods.some(
      ({ mesh, amongPeers }) =>
        Object.keys({ ...mesh.labels, ...amongPeers.annotations }).length > 0,
    );
    if (othersDiffer && (!labels || injectsSidecars(labels))) {
      const found = say(
        "gets its Namespace's proxy, and none of the Istio settings of the other pods",
      );
      yield labels ? found : { ...found, severity: 'info' };
    }
    if (template.owners.some(({ primaryContainer }) => primaryContainer !== RAY_SUBMITTER))
      yield say(`has only the container ${RAY_SUBMITTER}, so Katib's webhook will refuse it`);
  }
};
