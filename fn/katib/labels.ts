/** The labels that Katib reads. */
export const KATIB_NAMESPACE_LABEL = 'katib.kubeflow.org/metrics-collector-injection';
export const OLD_KATIB_NAMESPACE_LABEL = 'katib-metricscollector-injection';
export const KATIB_COMPONENT = 'katib.kubeflow.org/component';
export const KATIB_EXPERIMENT = 'katib.kubeflow.org/experiment';
export const KATIB_TRIAL = 'katib.kubeflow.org/trial';
export const KATIB_WEBHOOKS = 'katib.kubeflow.org/webhooks';
/** Katib v0.17 honours only the second of these, so a pod that opts out gets both. */
export const POD_OPT_OUT = { [KATIB_WEBHOOKS]: 'disabled', [KATIB_NAMESPACE_LABEL]: 'disabled' };
