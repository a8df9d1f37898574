import { setting, type Transform } from '../transform';
import { addCollector } from './collector';
import { wrapCommand } from './command';
import { joinMesh } from './mesh';
import { PodEditor } from './pod-editor';

/** Gives each pod of each trial what its plan says that it needs. */
export const hydrateTrials: Transform = function* ({ trials }) {
  for (const trial of trials) {
    const { labels, primaryLabels, blamed, pods } = trial.plan;
    const { resource, owners, path } = trial.template;
    for (const [key, value] of Object.entries(labels))
      yield setting(resource, ['metadata', 'labels', key], value);
    if (primaryLabels && owners[0])
      yield setting(resource, [...owners[0].optionsPath, 'primaryPodLabels'], primaryLabels);
    if (blamed !== undefined) {
      const onExitCodes = { containerName: blamed, operator: 'NotIn', values: [0] };
      const rules = [{ action: 'FailJob', onExitCodes }];
      yield setting(resource, [...path, 'spec', 'podFailurePolicy'], { rules });
    }
    for (const plan of pods)
      yield { resource, edit: (editor) => hydratePod(new PodEditor(editor, trial, plan)) };
  }
};

function hydratePod(pod: PodEditor): void {
  skipWebhook(pod);
  joinMesh(pod);
  pod.setOwnLabels(pod.plan.amongPeers.labels);
  pod.setMetadata('annotations', pod.plan.amongPeers.annotations);
  // Sidecars stop in reverse order, so the collector comes last and reports while the others still run.
  addSidecars(pod);
  addCollector(pod);
  wrapCommand(pod);
}

/** Opts a pod out of Katib's pod webhook, and gives it the labels and variable that it would have got there. */
function skipWebhook(pod: PodEditor): void {
  const { webhookLabels, trainer } = pod.plan;
  if (!webhookLabels) return;
  pod.declareTrialName();
  pod.setOwnLabels(webhookLabels);
  if (trainer) pod.addTrialNameVariable();
}

/** As native sidecars, helpers are stopped by the kubelet when training ends. */
function addSidecars(pod: PodEditor): void {
  const { editor, plan } = pod;
  for (const name of plan.sidecars.promoted) {
    const list = pod.spec('initContainers');
    const path = [...list, editor.list(list).length];
    editor.move(pod.container(name), path);
    editor.set([...path, 'restartPolicy'], 'Always');
  }
  for (const container of plan.sidecars.added) pod.addSidecar(container);
  for (const { added } of plan.sidecars.injected)
    if (added !== undefined) pod.setMetadata('annotations', { [added]: 'true' });
}
