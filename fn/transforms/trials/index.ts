import { setField, type Transform } from '../transform';
import { addCollector } from './collector';
import { wrapCommand } from './command';
import { setIstioMetadata } from './mesh';
import { PodEditor } from './pod-editor';

/** Gives each pod of each trial what its plan says that it needs. */
export const hydrateTrials: Transform = function* ({ trials }) {
  for (const trial of trials) {
    const { labels, primaryLabels, failurePolicyContainer, pods } = trial.plan;
    const { resource, owners, path } = trial.template;
    const [owner] = owners;
    for (const [key, value] of Object.entries(labels)) {
      yield setField(resource, ['metadata', 'labels', key], value);
    }
    if (primaryLabels && owner) {
      yield setField(resource, [...owner.optionsPath, 'primaryPodLabels'], primaryLabels);
    }
    if (failurePolicyContainer !== undefined) {
      // With this rule, a failed Job's message gives that container's exit code.
      const onExitCodes = { containerName: failurePolicyContainer, operator: 'NotIn', values: [0] };
      const rules = [{ action: 'FailJob', onExitCodes }];
      yield setField(resource, [...path, 'spec', 'podFailurePolicy'], { rules });
    }
    for (const podPlan of pods) {
      yield { resource, edit: (editor) => hydratePod(new PodEditor(editor, trial, podPlan)) };
    }
  }
};

function hydratePod(pod: PodEditor): void {
  skipWebhook(pod);
  setIstioMetadata(pod);
  pod.setOwnLabels(pod.plan.peerMetadata.labels);
  pod.setMetadata('annotations', pod.plan.peerMetadata.annotations);
  // Sidecars stop in reverse order. The collector is added last, so it reports while the others still run.
  addSidecars(pod);
  addCollector(pod);
  wrapCommand(pod);
}

/** Opts a pod out of Katib's pod webhook, and adds the labels and the variable that the webhook would have added. */
function skipWebhook(pod: PodEditor): void {
  const { webhookLabels, trainer } = pod.plan;
  if (!webhookLabels) return;
  pod.declareTrialName();
  pod.setOwnLabels(webhookLabels);
  if (trainer) pod.addTrialNameVariable();
}

/** Makes the pod's helper containers native sidecars, which the kubelet stops when training ends. */
function addSidecars(pod: PodEditor): void {
  const { editor, plan } = pod;
  for (const name of plan.sidecars.promoted) {
    const list = pod.specPath('initContainers');
    const path = [...list, editor.list(list).length];
    editor.move(pod.containerPath(name), path);
    editor.set([...path, 'restartPolicy'], 'Always');
  }
  for (const container of plan.sidecars.added) pod.addSidecar(container);
  // A helper that another webhook injects may need an annotation, or it would keep the pod running.
  for (const { addedAnnotation: annotation } of plan.sidecars.injected) {
    if (annotation !== undefined) pod.setMetadata('annotations', { [annotation]: 'true' });
  }
}
