import type { Catalogue } from '../entry';

/** What Katib and the API server make of an Experiment, beyond the rules of Katib's validator. */
export const ADMISSION_ENTRIES = {
  'api-version-unserved': {
    severity: 'warning',
    message: 'Katib does not serve {version}, so this object is neither hydrated nor checked',
    remedy: 'Port it to kubeflow.org/v1beta1, whose trial template has another form.',
    why: "Katib's CRDs have had only v1beta1 since v0.10, and the API server refuses any other version.",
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
  'katib-config-unreadable': {
    severity: 'warning',
    message: 'Katib refuses every Experiment, since it cannot read katib-config: {problem}',
    remedy: 'Correct the entry.',
    why: "The validating webhook reads katib-config for each Experiment's algorithm and collector.",
  },
  'suggestion-refused': {
    severity: 'warning',
    message: 'The {algorithm} algorithm does not take this: {problem}',
    remedy: 'Correct the setting or the search space.',
    why: 'Katib admits the Experiment. Its suggestion service has rules of its own, and the Experiment fails before its first trial.',
  },
  'condition-never-holds': {
    severity: 'warning',
    message: 'The {fields} can never hold: {problem}',
    remedy:
      'Select an object, as status.conditions.#(type=="Complete")#|#(status=="True")# and status.[@this].#(phase=="Failed")# do.',
    why: 'A condition is a GJSON path into the job. Unless it selects an object or a list of them, the Trial stays Running.',
  },
  'metric-never-matches': {
    severity: 'warning',
    message: 'The collector will miss metrics: {problem}',
    remedy:
      'Rename the metric, or set source.filter.metricsFormat to a filter whose first group takes the whole name.',
    why: "A line counts only if the first group of a filter equals a metric's name. Without the objective metric a trial ends as MetricsUnavailable.",
  },
  'kind-not-watched': {
    severity: 'warning',
    message: 'Katib will not notice when this job ends: katib-config does not list "{entry}"',
    remedy:
      'Add it to init.controller.trialResources, give the controller rights to the kind, and restart it.',
    why: 'The controller watches only the kinds that katib-config listed when it started.',
  },
  'experiment-name-shared': {
    severity: 'warning',
    message:
      'An Experiment in {namespace} is also named {name}, and Katib will mix up their Trials',
    remedy: 'Rename one, or give both a label with different values.',
    why: "A suggestion service is given the Trials of every Experiment with its name and labels, in any namespace. It learns from the other's results, and some algorithms then suggest nothing.",
  },
  'trial-cannot-be-made': {
    severity: 'warning',
    message: 'Katib will fail to make a trial: {problem}',
    remedy:
      'Refer only to labels and annotations that the template has, and keep quotes and backslashes out of values.',
    why: "Katib puts each value into the template's text as it is, and parses the result. Its webhook tries that only with a plain word.",
  },
  'pod-security-refused': {
    severity: 'warning',
    message:
      'The Namespace {namespace} enforces the {level} Pod Security level, so no trial will run. {problems}',
    remedy:
      "Set these fields: in the template, in collector.securityContext for a collector of ours, and in katib-config for the suggestion. A collector of Katib's webhook needs init.controller.injectSecurityContext.",
    why: "The Experiment is admitted, and each pod is then refused. Katib's early-stopping container can be given no security context, so it never passes the restricted level.",
  },
  'quota-refused': {
    severity: 'warning',
    message:
      'A ResourceQuota of the Namespace {namespace} refuses pods, so no trial will run. {problems}',
    remedy:
      'Give each container resources that fit the quota, or give the Namespace a LimitRange with defaults.',
    why: 'A quota on cpu or memory refuses any pod with a container that does not state its own.',
  },
  'webhook-unreachable': {
    severity: 'warning',
    message:
      "NetworkPolicy {policies} keeps the API server from Katib's webhooks, on the controller's port {port}",
    remedy:
      'Allow ingress to that port with no `from`. The API server is no pod, so no selector matches it.',
    why: "The webhooks fail closed, so no Experiment can be created, nor any pod in a Namespace with Katib's label. Only an API server on the controller's own node gets through.",
  },
  'suggestion-blocked': {
    severity: 'warning',
    message:
      'NetworkPolicy {policies} keeps {caller} from port {port} of suggestion pods in {namespace}',
    remedy: 'Allow the traffic.',
    why: "Each Experiment has a suggestion pod in its own namespace. Katib's controller asks it for trials on port 6789, and early stopping uses port 6788.",
  },
  'preview-impossible': {
    severity: 'error',
    message: 'There is no preview: {problem}',
    remedy: 'Give an Experiment with its template, and --param only for its search parameters.',
    why: 'A validator or a policy engine would pass empty output.',
  },
} as const satisfies Catalogue;
