import type { Catalogue } from '../entry';

/** Katib's install, Namespaces and policies. */
export const CLUSTER_ENTRIES = {
  'katib-config-unreadable': {
    severity: 'warning',
    message: 'Katib refuses every Experiment, since it cannot read katib-config: {problem}',
    remedy: 'Correct the entry.',
    why: "The validating webhook reads katib-config for each Experiment's algorithm and collector.",
  },
  'katib-config-differs': {
    severity: 'error',
    message:
      'collector.waitAllProcesses is {value}, but this katib-config says otherwise, and is only read here',
    remedy: 'Change waitAllProcesses where katib-config is kept, or leave the setting out.',
    why: 'The setting is written to katib-config, which this run does not deliver. So it would have no effect.',
  },
  'kind-not-watched': {
    severity: 'warning',
    message: 'Katib {problem}',
    remedy:
      'List the kind in init.controller.trialResources, give the controller rights to it, and restart the controller.',
    why: "The controller watches only the kinds that katib-config listed when it started. For a built-in kind a render does all three, if katib-config and the controller's ClusterRole and Deployment are in its input. Where only rights are lacking, the ClusterRole is enough. Roles that the input binds to the controller count too. Otherwise it is an error, but for an Experiment that is remembered, or under an excerpt of katib-config.",
  },
  'namespace-unlabelled': {
    severity: 'warning',
    message: 'Katib refuses Experiments in the Namespace {name}, which {problem}',
    remedy:
      'Move the Experiment, or label the Namespace with a namespaces entry that has `katib: true`.',
    why: "Admission needs katib.kubeflow.org/metrics-collector-injection: enabled. Katib's own Namespace gets it only on request, as it can lock Katib out.",
  },
  'namespace-missing': {
    severity: 'info',
    message: 'The Namespace {name} is not in the input, so it is not labelled',
    remedy:
      'Label it where it is kept; Experiments need katib.kubeflow.org/metrics-collector-injection: enabled.',
    why: 'The function creates no Namespace, since another tool or team may own it.',
  },
  'namespace-protected': {
    severity: 'warning',
    message: 'This Namespace belongs to Istio or Kubernetes, so its Istio labels are left alone',
    remedy: 'Take istio and revision out of its namespaces entry.',
    why: 'Injection there can keep the mesh or the cluster itself from starting.',
  },
  'istio-disabled-in-namespace': {
    severity: 'error',
    message:
      'The Namespace {name} disables Istio, so the command will wait for a proxy that never comes',
    remedy: 'Enable Istio there, or annotate the object with katib-hydrate.dev/istio: ignore.',
    why: "A Namespace's istio-injection: disabled beats a pod's opt-in.",
  },
  'traffic-denied': {
    severity: 'error',
    message: '{policies} keeps {what}. That takes {change}',
    remedy: 'Have the owner of the policy allow the call.',
    why: 'No policy is changed unasked. This is a warning where the policy that allows the call may be kept with a Namespace that is not in the input, and info for pods that need not talk.',
  },
  'suggestion-unreachable': {
    severity: 'error',
    message:
      "No trial will start: the suggestion's pod joins the ambient mesh, where {reason}, and Katib's controller {outlook}",
    remedy:
      "Bring Katib's own Namespace into the ambient mesh, or admit plain text to pods with the label katib.kubeflow.org/suggestion of this Experiment's name.",
    why: "Katib opts that pod out of sidecars, but not of ambient. This is a warning where Katib's Namespace is not in the input.",
  },
  'database-unreachable': {
    severity: 'warning',
    message: "NetworkPolicy {policies} keeps trials in {name} from Katib's database manager",
    remedy:
      'Allow the traffic. On Kubeflow, label the Namespace app.kubernetes.io/part-of: kubeflow-profile.',
    why: 'The collector runs in the trial pod and reports from there, so the metrics would be lost. Between ambient Namespaces it travels on port 15008. Whether a NetworkPolicy is enforced depends on the network plugin.',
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
