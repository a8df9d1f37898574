import type { Catalogue } from '../entry';

const ENFORCED = "Katib's validating webhook enforces this when the Experiment is applied.";
const OPTS_OUT = "the Experiment opts out of Katib's webhooks, so that nothing else would stop it";
const CAUSES_ERROR = 'it is the cause of an error, which is then not listed separately';

/** What Katib's webhooks and the API server refuse or drop. */
export const ADMISSION_ENTRIES = {
  'api-version-unserved': {
    severity: 'warning',
    message:
      'Katib does not serve {version}, so the cluster will refuse this object. It was neither hydrated nor checked',
    remedy: 'Port it to kubeflow.org/v1beta1, whose trial template has a different form.',
    why: "Katib's CRDs have had only v1beta1 since v0.10, and the API server refuses any other version.",
  },
  'kind-misspelt': {
    severity: 'warning',
    message: 'This object is ignored, because {group} has no kind {kind}{hint}',
    remedy: 'Correct the kind, and the group in its apiVersion.',
    why: 'katib-hydrate and Kubernetes both need the exact spelling of the kind and the group.',
  },
  'invalid-metadata': {
    severity: 'warning',
    message: 'The cluster refuses this metadata: {problem}',
    remedy: 'Correct the field.',
    why: 'The API server checks the name, labels and annotations of every object.',
  },
  'unknown-field': {
    severity: 'warning',
    otherSeverities: {
      error: 'a misspelt key is the cause of an error, which is then not listed separately',
    },
    message: 'Katib silently drops this field: {problem}',
    remedy:
      "Correct the field's spelling or indentation. katib-hydrate's schemas/experiment.schema.json lists every field.",
    why: "The Experiment's CRD has no schema, so nothing refuses an unknown key. Katib's defaulting webhook removes it.",
  },
  'experiment-name': {
    severity: 'warning',
    otherSeverities: { error: OPTS_OUT },
    message: 'Katib refuses this name: {problem}',
    remedy: 'Use at most 40 characters, starting with a lower-case letter.',
    why: ENFORCED,
  },
  'trial-counts': {
    severity: 'warning',
    otherSeverities: { error: OPTS_OUT },
    message: 'Katib refuses this count: {problem}',
    remedy:
      'Write each count as a whole number without quotes, and make parallelTrialCount and maxFailedTrialCount no larger than maxTrialCount. parallelTrialCount is 3 unless you set it.',
    why: ENFORCED,
  },
  'invalid-objective': {
    severity: 'warning',
    otherSeverities: { error: OPTS_OUT },
    message: 'Katib refuses this objective: {problem}',
    remedy:
      'Set type to minimize or maximize. Name the metric in objectiveMetricName, and do not repeat it in additionalMetricNames.',
    why: ENFORCED,
  },
  'invalid-algorithm': {
    severity: 'warning',
    otherSeverities: { error: OPTS_OUT },
    message: 'Katib refuses this setting: {problem}',
    remedy:
      'Use algorithms that the ConfigMap katib-config lists, and a resumePolicy of Never, LongRunning or FromVolume.',
    why: ENFORCED,
  },
  'invalid-parameter': {
    severity: 'warning',
    otherSeverities: { error: OPTS_OUT },
    message: 'Katib refuses this search space: {problem}',
    remedy:
      'Give an int or double parameter a min and a max, and any other parameter a list. Put every value in quotes.',
    why: ENFORCED,
  },
  'invalid-trial-parameter': {
    severity: 'warning',
    otherSeverities: { error: `${CAUSES_ERROR}, or when ${OPTS_OUT}` },
    message: 'Katib refuses this trial parameter: {problem}',
    remedy:
      'Give each trial parameter a unique name and a unique reference. A reference names a search parameter or trial metadata.',
    why: ENFORCED,
  },
  'trial-parameter-unused': {
    severity: 'warning',
    otherSeverities: { error: OPTS_OUT },
    message: 'Katib refuses the trial parameter {name}, which the template never uses',
    remedy: 'Write ${trialParameters.NAME} in the template, or remove the parameter.',
    why: ENFORCED,
  },
  'trial-parameter-undeclared': {
    severity: 'warning',
    otherSeverities: { error: `${CAUSES_ERROR}, or when ${OPTS_OUT}` },
    message: 'Katib refuses this template, because trialParameters does not declare {name}',
    remedy: 'Add it to trialParameters, or correct its spelling in the template.',
    why: ENFORCED,
  },
  'invalid-collector': {
    severity: 'warning',
    otherSeverities: { error: OPTS_OUT },
    message: 'Katib refuses this metrics collector: {problem}',
    remedy: 'Correct this field of metricsCollectorSpec.',
    why: ENFORCED,
  },
  'invalid-template': {
    severity: 'warning',
    otherSeverities: {
      error:
        "the Experiment opts out of Katib's webhooks, unless its trials would run all the same",
    },
    message: 'Katib refuses this trial template: {problem}',
    remedy: 'Add, correct or remove the field that the message names.',
    why: `${ENFORCED} Katib also reads a Job into Go types, and refuses it if that changes anything. Unknown fields, nulls and most zero values are lost in that step.`,
  },
} as const satisfies Catalogue;
