import type { Catalogue } from '../entry';

/** What Katib admits, and then cannot run. */
export const RUNNABLE_ENTRIES = {
  'search-parameter-unused': {
    severity: 'warning',
    message: 'No trial parameter refers to {name}, so every trial will fail',
    remedy: 'Refer to it in trialParameters and use that in the template, or remove it.',
    why: 'Katib admits the Experiment, then cannot build a trial from a suggestion that has a value left over.',
  },
  'primary-container-missing': {
    severity: 'warning',
    message: "This pod has no container named {name}, so Katib's webhook will refuse it",
    remedy: 'Give the training container of every pod the name in primaryContainerName.',
    why: 'The webhook looks for that container in each pod of a trial, primary or not.',
  },
  'no-primary-pod': {
    severity: 'warning',
    message: 'No pod will have the labels {labels}, so no metrics will be collected',
    remedy: 'Set primaryPodLabels to labels of the pod that prints the metrics.',
    why: "Only primary pods get a collector. Katib's default fits neither an MPIJob v2beta1 nor a job with no master.",
  },
  'primary-pod-serves': {
    severity: 'warning',
    message:
      'The primary pod only serves the launcher and never ends, so no metrics will be collected',
    remedy: 'Set primaryPodLabels to labels of the launcher.',
    why: "Under MPI the launcher prints the output of every rank. Katib's default for a TrainJob is the job node, which in an MPI runtime runs sshd.",
  },
  'early-stopping-unsupported': {
    severity: 'warning',
    message: 'The {kind} collector cannot stop a trial early',
    remedy: 'Use the StdOut or File collector, or remove early stopping.',
    why: 'Only the file collector applies stop rules. The TensorFlow one fails on their flags.',
  },
} as const satisfies Catalogue;
