import type { Catalogue } from '../entry';

/** What Katib admits, and what then keeps the search from getting anywhere. */
export const SWEEP_ENTRIES = {
  'suggestion-refused': {
    severity: 'warning',
    message: 'The {algorithm} algorithm does not take this: {problem}',
    remedy: 'Correct the setting or the search space.',
    why: 'Katib admits the Experiment. Its suggestion service has rules of its own, and the Experiment fails before its first trial.',
  },
  'hyperband-stops-short': {
    severity: 'warning',
    message: 'Hyperband will not reach its last rung: {problem}',
    remedy:
      'Use another algorithm with early stopping, or promote once: give eta the value of r_l, and maxTrialCount one more than parallelTrialCount.',
    why: 'Only later rungs train for long, and a higher maxTrialCount does not bring them. Katib v0.19.0 asks for as many trials as it has room for, the service gives only the share that it promotes, and Katib refuses an answer of another length.',
  },
  'condition-never-holds': {
    severity: 'warning',
    message: 'The {fields} can never hold: {problem}',
    remedy:
      'Select an object, as status.conditions.#(type=="Complete")#|#(status=="True")# and status.[@this].#(phase=="Failed")# do.',
    why: 'A condition is a GJSON path into the job. Unless it selects an object or a list of them, the Trial stays Running. It is an error for a built-in kind. In any other, a field such as status.state may be an object: then suppress this finding.',
  },
  'metric-never-matches': {
    severity: 'error',
    message: 'The collector will miss metrics: {problem}',
    remedy:
      'Rename the metric, or set source.filter.metricsFormat to a filter whose first group takes the whole name.',
    why: "A line counts only if the first group of a filter equals a metric's name. Without the objective metric a trial ends as MetricsUnavailable. For any other metric this is a warning.",
  },
  'filter-cuts-exponent': {
    severity: 'warning',
    message: 'This filter stores 2.5e-05 as {taken}, where {mended} would store it whole',
    remedy: 'Use that filter.',
    why: 'Python and Go print small numbers with an exponent, so the best trial can be stored as the worst.',
  },
  'failure-is-retried': {
    severity: 'info',
    message: 'A failing trial is retried six times before it counts towards maxFailedTrialCount',
    remedy: 'Give the Job a backoffLimit.',
    why: "That is a Job's default, and the pauses between the attempts alone take about ten minutes.",
  },
  'experiment-name-shared': {
    severity: 'warning',
    message:
      'An Experiment in {namespace} is also named {name}, and Katib will mix up their Trials',
    remedy: 'Rename one, or give both a label with different values.',
    why: "A suggestion service is given the Trials of every Experiment with its name and labels, in any namespace. It learns from the other's results, and some algorithms then suggest nothing.",
  },
} as const satisfies Catalogue;
