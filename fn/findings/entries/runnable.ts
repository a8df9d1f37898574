import { type Catalogue, MAY_BE_RUNNING } from '../entry';

/** Experiments that Katib admits, and then cannot run. */
export const RUNNABLE_ENTRIES = {
  'search-parameter-unused': {
    severity: 'error',
    otherSeverities: { warning: MAY_BE_RUNNING },
    message: 'No trial parameter refers to the search parameter {name}, so every trial will fail',
    remedy:
      'Refer to it in trialParameters and use that trial parameter in the template, or remove it from spec.parameters.',
    why: 'Katib admits the Experiment, but cannot build a trial from a suggestion that has a value left over.',
  },
  'primary-container-missing': {
    severity: 'error',
    otherSeverities: {
      warning: `the pod has the opt-out labels, but the input has no webhook configuration that honours them, or when ${MAY_BE_RUNNING}`,
    },
    message: "This pod has no container named {name}, so Katib's webhook will refuse it{unless}",
    remedy:
      "Give the training container the name in primaryContainerName. If another pod prints the metrics, add Katib's webhook configuration to the input instead, and leave webhooks.pods at optOut.",
    why: "Katib's webhook looks for that container in every pod of a trial, primary or not. katib-hydrate gives opt-out labels to pods that lack it, such as initializers. The webhook honours those labels only if its configuration is hydrated too.",
  },
  'no-primary-pod': {
    severity: 'error',
    otherSeverities: {
      warning: `the job's runtime is only assumed, or when ${MAY_BE_RUNNING}`,
    },
    message:
      'No metrics will be collected, because the labels {labels} match no pod that runs to an end',
    remedy: 'Set primaryPodLabels to labels of the pod that prints the metrics.',
    why: 'Only the pods that primaryPodLabels matches get a collector. If just one pod could print the metrics, such as an MPI launcher, katib-hydrate chooses it for you.',
  },
  'early-stopping-unsupported': {
    severity: 'error',
    otherSeverities: {
      warning: `the collector is not TensorFlowEvent, or when ${MAY_BE_RUNNING}`,
    },
    message: 'The {kind} collector cannot stop a trial early',
    remedy: 'Use the StdOut or File collector, or remove early stopping.',
    why: 'Only the StdOut and File collectors apply early-stopping rules. The TensorFlowEvent collector fails when it is given them, and other collectors ignore them.',
  },
} as const satisfies Catalogue;
