import type { Catalogue } from '../entry';

const REFUSED =
  "Katib's validating webhook enforces this. On an Experiment that opts out of that webhook it is an error.";

/** What the cluster would find later. */
export const CHECK_ENTRIES = {
  'experiment-name': {
    severity: 'warning',
    message: 'Katib refuses this name: {problem}',
    remedy: 'Use at most 40 characters, starting with a lower-case letter.',
    why: REFUSED,
  },
  'trial-counts': {
    severity: 'warning',
    message: 'Katib refuses this count: {problem}',
    remedy: 'Keep parallelTrialCount (3 unless set) and maxFailedTrialCount within maxTrialCount.',
    why: REFUSED,
  },
  'invalid-objective': {
    severity: 'warning',
    message: 'Katib refuses this objective: {problem}',
    remedy: 'Give a type of minimize or maximize, and name the objective metric once.',
    why: REFUSED,
  },
  'invalid-algorithm': {
    severity: 'warning',
    message: 'Katib refuses this setting: {problem}',
    remedy:
      'Use algorithms that katib-config lists, and a resumePolicy of Never, LongRunning or FromVolume.',
    why: REFUSED,
  },
  'invalid-parameter': {
    severity: 'warning',
    message: 'Katib refuses this search space: {problem}',
    remedy:
      'Give int and double parameters min and max, and the others a list, all as quoted strings.',
    why: REFUSED,
  },
  'invalid-trial-parameter': {
    severity: 'warning',
    message: 'Katib refuses this trial parameter: {problem}',
    remedy:
      'Give each a name and a reference of its own, referring to a search parameter or to trial metadata.',
    why: REFUSED,
  },
  'trial-parameter-unused': {
    severity: 'warning',
    message: 'Katib refuses the trial parameter {name}, which the template never uses',
    remedy: 'Write ${trialParameters.NAME} in the template, or remove the parameter.',
    why: REFUSED,
  },
  'trial-parameter-undeclared': {
    severity: 'warning',
    message: 'Katib refuses the template, which uses the undeclared trial parameter {name}',
    remedy: 'Add it to trialParameters, or correct its spelling.',
    why: REFUSED,
  },
  'invalid-collector': {
    severity: 'warning',
    message: 'Katib refuses this metrics collector: {problem}',
    remedy: 'Correct the field of metricsCollectorSpec.',
    why: REFUSED,
  },
  'invalid-template': {
    severity: 'warning',
    message: 'Katib refuses this trial template: {problem}',
    remedy: 'Correct or remove the field.',
    why: `${REFUSED} A Job must also come through Katib's Go types unchanged, which unknown fields, nulls and most zero values do not.`,
  },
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
  'pod-cannot-start': {
    severity: 'warning',
    message: 'No trial will start, because {problem}',
    remedy: 'Correct the field.',
    why: 'Katib admits the Experiment, and Kubernetes then refuses each Job or pod that it makes.',
  },
  'no-primary-pod': {
    severity: 'warning',
    message: 'No pod will have the labels {labels}, so no metrics will be collected',
    remedy: 'Set primaryPodLabels to labels of the pod that prints the metrics.',
    why: "Only primary pods get a collector. Katib's default fits neither an MPIJob v2beta1 nor a job with no master.",
  },
  'early-stopping-unsupported': {
    severity: 'warning',
    message: 'The {kind} collector cannot stop a trial early',
    remedy: 'Use the StdOut or File collector, or remove early stopping.',
    why: 'Only the file collector applies stop rules. The TensorFlow one fails on their flags.',
  },
  'namespace-unlabelled': {
    severity: 'warning',
    message: 'Katib refuses Experiments in the Namespace {name}, which {problem}',
    remedy:
      'Move the Experiment, or label the Namespace with a namespaces entry that has `katib: true`.',
    why: "Admission needs katib.kubeflow.org/metrics-collector-injection: enabled. Katib's own Namespace gets it only on request, as it can lock Katib out.",
  },
  'istio-disabled-in-namespace': {
    severity: 'warning',
    message:
      'The Namespace {name} disables Istio, so the command will wait for a proxy that never comes',
    remedy: 'Enable Istio there, or annotate the object with katib-hydrate.dev/istio: ignore.',
    why: "A Namespace's istio-injection: disabled beats a pod's opt-in.",
  },
  'database-unreachable': {
    severity: 'warning',
    message: "NetworkPolicy {policies} keeps trials in {name} from Katib's database manager",
    remedy:
      'Allow the traffic. On Kubeflow, label the Namespace app.kubernetes.io/part-of: kubeflow-profile.',
    why: 'The collector runs in the trial pod and reports from there, so the metrics would be lost.',
  },
  'version-too-old': {
    severity: 'error',
    message: '{what} is too old: {need}',
    remedy: 'Upgrade it, or choose modes that it supports; docs/modes.md has the table.',
    why: 'An older version drops or ignores what the mode depends on, and trials then hang or lose their metrics.',
  },
  'placeholder-ca-bundle': {
    severity: 'warning',
    message: 'This caBundle is a placeholder, and each sync writes it over the real one',
    remedy: "Remove the field, and let Katib's certificate generator or cert-manager fill it in.",
    why: 'With a wrong bundle the API server cannot call the webhook, which fails closed.',
  },
} as const satisfies Catalogue;
