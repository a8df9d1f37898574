/** Our collector: in the template as a sidecar, or else handed to Katib's webhook as a Custom one. */
import type { CollectorPlan } from '../../plan/plan';
import { collectorFields } from '../../scripts/collector';
import { isEmptyCollection, type JsonMap } from '../../text/json';
import type { PodEditor } from './pod-editor';

export function addCollector(pod: PodEditor): void {
  const { editor, plan, trial } = pod;
  const { collector } = plan;
  const [owner] = trial.template.owners;
  if (!collector || !owner) return;
  const declared = [...owner.collectorPath, 'collector'];
  if (collector.handover.isSidecar) {
    editor.set([...declared, 'kind'], 'Push');
    addSidecar(pod, collector);
  } else if (plan === trial.plan.pods.find((other) => other.collector)) {
    editor.setAll(declared, { kind: 'Custom', customCollector: containerOf(collector) });
    editor.setAll([...owner.collectorPath, 'source', 'fileSystemPath'], collector.source);
  }
}

function addSidecar(pod: PodEditor, collector: CollectorPlan): void {
  const { editor } = pod;
  // As Katib's webhook does. A pod that sees the node's processes may not ask for it.
  if (pod.plan.pod.specFields.hostPID !== true) editor.set(pod.spec('shareProcessNamespace'), true);
  pod.declareTrialName();
  for (const volume of collector.volumes) pod.addVolume(volume);
  pod.addSidecar(containerOf(collector));
  if (collector.graceSeconds !== undefined)
    editor.set(pod.spec('terminationGracePeriodSeconds'), collector.graceSeconds);
}

function containerOf(collector: CollectorPlan): JsonMap & { name: string } {
  const { name, image, imagePullPolicy, env, resources, securityContext, mounts } = collector;
  const optional = Object.entries({ env, resources, securityContext, volumeMounts: mounts });
  return {
    name,
    image,
    ...(imagePullPolicy !== undefined && { imagePullPolicy }),
    ...(collector.handover.isSidecar && { restartPolicy: 'Always' }),
    ...collectorFields(collector),
    ...Object.fromEntries(optional.filter(([, value]) => !isEmptyCollection(value))),
  };
}
