import { type Catalogue, MAY_BE_RUNNING } from '../entry';

/** Experiments that Katib admits, but whose search will fail, stall or mislead. */
export const SWEEP_ENTRIES = {
  'suggestion-refused': {
    severity: 'warning',
    message: 'The {algorithm} algorithm refuses this, so no trial will start: {problem}',
    remedy: 'Correct the algorithm setting or the search space.',
    why: "Katib admits the Experiment, but each algorithm's suggestion service has rules of its own. The Experiment then fails before its first trial.",
  },
  'hyperband-stops-short': {
    severity: 'warning',
    message: 'Hyperband will not reach its last rung: {problem}',
    remedy:
      'Use another algorithm with early stopping, or let Hyperband promote once: set eta to the value of r_l, and maxTrialCount to one more than parallelTrialCount.',
    why: 'Only the later rungs train for long, and raising maxTrialCount does not help to reach them. Katib v0.19.0 asks for as many trials as it has room for. Hyperband answers with only the trials that it promotes, and Katib refuses an answer of a different length.',
  },
  'condition-never-holds': {
    severity: 'warning',
    otherSeverities: {
      error: `the job is of a kind that katib-hydrate has built in, unless ${MAY_BE_RUNNING}`,
    },
    message: 'The {fields} can never hold, so trials can stay Running forever: {problem}',
    remedy:
      'Write a GJSON path that selects an object, such as status.conditions.#(type=="Complete")#|#(status=="True")# or status.[@this].#(phase=="Failed")#.',
    why: 'A condition is a GJSON path into the job, and holds only if it selects an object or a list of objects. In a job kind that is not built in, a field such as status.state may be an object. If it is, suppress this finding.',
  },
  'metric-never-matches': {
    severity: 'error',
    otherSeverities: {
      warning: `only additional metrics are missed, or when ${MAY_BE_RUNNING}`,
    },
    message: 'The collector will miss metrics: {problem}',
    remedy:
      'Rename the metric, or set source.filter.metricsFormat to a filter whose first group matches the whole name.',
    why: "The collector uses a line only if the first group of a filter matches a metric's whole name. Without the objective metric, a trial ends as MetricsUnavailable.",
  },
  'filter-cuts-exponent': {
    severity: 'warning',
    message:
      'This filter stores 2.5e-05 as {taken}, so Katib may pick the wrong best trial. The filter {mended} would store the whole number',
    remedy: 'Use that filter instead.',
    why: 'Python and Go print small numbers with an exponent, so the best trial can be stored as the worst.',
  },
  'failure-is-retried': {
    severity: 'info',
    message: 'A failing trial is retried six times before it counts towards maxFailedTrialCount',
    remedy: 'To have it fail sooner, give the Job a backoffLimit.',
    why: "Six retries are Kubernetes' default for a Job. The pauses between the attempts alone take about ten minutes.",
    routineAssumption: 'you want the default of six retries for a failing Job',
  },
  'experiment-name-shared': {
    severity: 'warning',
    message:
      'An Experiment in {namespace} is also named {name}, and Katib will mix up their Trials',
    remedy: 'Rename one of them, or give both the same label with different values.',
    why: "Katib gives a suggestion service the Trials of every Experiment with the same name and labels, in any namespace. The service learns from the other Experiment's results, and some algorithms then suggest nothing.",
  },
} as const satisfies Catalogue;
