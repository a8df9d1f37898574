/** The labels that Katib reads. */
import type { JsonMap } from '../text/json';

export const KATIB_NAMESPACE_LABEL = 'katib.kubeflow.org/metrics-collector-injection';
export const OLD_KATIB_NAMESPACE_LABEL = 'katib-metricscollector-injection';
export const KATIB_COMPONENT = 'katib.kubeflow.org/component';
export const KATIB_EXPERIMENT = 'katib.kubeflow.org/experiment';
export const KATIB_TRIAL = 'katib.kubeflow.org/trial';
export const KATIB_WEBHOOKS = 'katib.kubeflow.org/webhooks';
/** A training operator puts this label on each pod of a job. */
export const TRAINING_JOB_NAME = 'training.kubeflow.org/job-name';
/** The labels by which a pod skips Katib's pod webhook. A pod gets both, because Katib v0.17 honours only the second. */
export const POD_OPT_OUT = { [KATIB_WEBHOOKS]: 'disabled', [KATIB_NAMESPACE_LABEL]: 'disabled' };

export function optsOutOfWebhook(labels: JsonMap): boolean {
  return Object.keys(POD_OPT_OUT).some((key) => labels[key] === 'disabled');
}

/** The labels that Katib gives an Experiment's suggestion pod, as far as a policy is likely to select on them. */
export function suggestionLabels(experimentName: string, experimentLabels: JsonMap): JsonMap {
  return {
    ...experimentLabels,
    [KATIB_EXPERIMENT]: experimentName,
    'katib.kubeflow.org/suggestion': experimentName,
  };
}
