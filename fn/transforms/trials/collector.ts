/**
 * Adds the generated collector to a trial. Either it goes into the pod template as a native sidecar, or
 * the Experiment declares it as a Custom collector, which Katib's webhook then adds to the pod.
 */
import type { CollectorPlan } from '../../plan/plan';
import { collectorFields } from '../../scripts/collector';
import { isEmptyCollection, type JsonMap } from '../../text/json';
import type { PodEditor } from './pod-editor';

export function addCollector(pod: PodEditor): void {
  const { editor, plan, trial } = pod;
  const { collector } = plan;
  const [owner] = trial.template.owners;
  if (!collector || !owner) return;
  const declarationPath = [...owner.collectorPath, 'collector'];
  if (collector.handover.isSidecar) {
    // Push keeps Katib's webhook from adding a second collector.
    editor.set([...declarationPath, 'kind'], 'Push');
    addSidecar(pod, collector);
    return;
  }
  // An Experiment has one Custom collector, so only the first pod that has a collector declares it.
  const firstWithCollector = trial.plan.pods.find((other) => other.collector);
  if (plan === firstWithCollector) {
    editor.setAll(declarationPath, { kind: 'Custom', customCollector: buildContainer(collector) });
    editor.setAll([...owner.collectorPath, 'source', 'fileSystemPath'], collector.source);
  }
}

function addSidecar(pod: PodEditor, collector: CollectorPlan): void {
  const { editor } = pod;
  // The collector has to see the trainer's processes, so Katib's webhook sets this field too.
  // Kubernetes forbids the field in a pod with hostPID, which sees those processes anyway.
  if (pod.plan.pod.specFields.hostPID !== true) {
    editor.set(pod.specPath('shareProcessNamespace'), true);
  }
  pod.declareTrialName();
  for (const volume of collector.volumes) pod.addVolume(volume);
  pod.addSidecar(buildContainer(collector));
  if (collector.graceSeconds !== undefined) {
    editor.set(pod.specPath('terminationGracePeriodSeconds'), collector.graceSeconds);
  }
}

function buildContainer(collector: CollectorPlan): JsonMap & { name: string } {
  const { name, image, imagePullPolicy, env, resources, securityContext, mounts } = collector;
  const container: JsonMap & { name: string } = { name, image };
  if (imagePullPolicy !== undefined) container.imagePullPolicy = imagePullPolicy;
  if (collector.handover.isSidecar) container.restartPolicy = 'Always';
  Object.assign(container, collectorFields(collector));
  const optionalFields = { env, resources, securityContext, volumeMounts: mounts };
  for (const [field, value] of Object.entries(optionalFields)) {
    if (!isEmptyCollection(value)) container[field] = value;
  }
  return container;
}
