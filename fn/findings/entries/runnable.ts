import type { Catalogue } from '../entry';

/** What Katib admits, and then cannot run. */
export const RUNNABLE_ENTRIES = {
  'search-parameter-unused': {
    severity: 'error',
    message: 'No trial parameter refers to {name}, so every trial will fail',
    remedy: 'Refer to it in trialParameters and use that in the template, or remove it.',
    why: 'Katib admits the Experiment, then cannot build a trial from a suggestion that has a value left over.',
  },
  'primary-container-missing': {
    severity: 'error',
    message: "This pod has no container named {name}, so Katib's webhook will refuse it{unless}",
    remedy:
      "Give its training container the name in primaryContainerName, or if another pod reports, hydrate Katib's webhook configuration too, with webhooks.pods optOut.",
    why: 'The webhook looks for that container in each pod of a trial, primary or not. Pods that lack it, such as initializers, get the opt-out labels. Only a hydrated webhook configuration honours those, so where the input shows none this is a warning.',
  },
  'no-primary-pod': {
    severity: 'error',
    message: 'No pod that ends will have the labels {labels}, so no metrics will be collected',
    remedy: 'Set primaryPodLabels to labels of the pod that prints the metrics.',
    why: 'Only primary pods get a collector. If only one pod can report, such as an MPI launcher, it is chosen unasked. It is a warning where a runtime was only assumed.',
  },
  'early-stopping-unsupported': {
    severity: 'error',
    message: 'The {kind} collector cannot stop a trial early',
    remedy: 'Use the StdOut or File collector, or remove early stopping.',
    why: 'Only the file collector applies stop rules. The TensorFlow one fails on their flags. Others ignore them, so for those this is a warning.',
  },
} as const satisfies Catalogue;
