import type { Catalogue } from '../entry';

const REFUSED =
  "Katib's validating webhook enforces this. On an Experiment that opts out of that webhook it is an error.";

/** What Katib's webhooks and the API server refuse or drop. */
export const ADMISSION_ENTRIES = {
  'api-version-unserved': {
    severity: 'warning',
    message: 'Katib does not serve {version}, so this object is neither hydrated nor checked',
    remedy: 'Port it to kubeflow.org/v1beta1, whose trial template has another form.',
    why: "Katib's CRDs have had only v1beta1 since v0.10, and the API server refuses any other version.",
  },
  'kind-misspelt': {
    severity: 'warning',
    message: 'This is passed over, since {group} has no kind {kind}{hint}',
    remedy: 'Correct the kind, and the group in its apiVersion.',
    why: 'Both are compared letter for letter, here and in a cluster.',
  },
  'invalid-metadata': {
    severity: 'warning',
    message: 'The cluster refuses this metadata: {problem}',
    remedy: 'Correct the field.',
    why: 'The API server checks the name, labels and annotations of every object.',
  },
  'unknown-field': {
    severity: 'warning',
    message: 'Katib silently drops this: {problem}',
    remedy: 'Correct its spelling and its place. schemas/experiment.schema.json has every field.',
    why: "The Experiment's CRD has no schema, so nothing refuses an unknown key. Katib's defaulting webhook takes it out.",
  },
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
    message: 'Katib refuses the template, which uses what trialParameters does not declare: {name}',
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
} as const satisfies Catalogue;
