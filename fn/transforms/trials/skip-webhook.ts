import { KATIB_EXPERIMENT, KATIB_TRIAL, POD_OPT_OUT } from '../../inventory/labels';
import { mapAt } from '../../text/json';
import type { PodEditor } from './pod-editor';

/** Opts a pod out of Katib's pod webhook, and gives it the labels and variable that it would have got there. */
export function skipWebhook(pod: PodEditor): void {
  if (!pod.plan.skipsWebhook) return;
  const { resource } = pod.template;
  pod.setMetadata('labels', {
    ...mapAt(resource.source, 'metadata', 'labels'),
    ...(resource.kind === 'Experiment' && { [KATIB_EXPERIMENT]: resource.name }),
    [KATIB_TRIAL]: pod.trialName(),
    ...POD_OPT_OUT,
  });
  if (pod.plan.trainer) pod.addTrialNameVariable();
}
