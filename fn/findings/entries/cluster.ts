import { type Catalogue, MAY_BE_RUNNING } from '../entry';

/** Katib's install, Namespaces, and the policies of Istio and the network. */
export const CLUSTER_ENTRIES = {
  'katib-config-unreadable': {
    severity: 'warning',
    message: 'Katib refuses every Experiment, since it cannot read katib-config: {problem}',
    remedy: 'Correct this entry of the ConfigMap.',
    why: "Katib's validating webhook looks up each Experiment's algorithm and collector in katib-config.",
  },
  'katib-config-differs': {
    severity: 'error',
    message:
      'collector.waitAllProcesses is {value}, but this katib-config says otherwise, and this run cannot change it',
    remedy: 'Change waitAllProcesses in katib-config itself, or leave the setting out.',
    why: 'The setting works by editing katib-config. This run only reads that ConfigMap, so the setting would have no effect.',
  },
  'kind-not-watched': {
    severity: 'warning',
    otherSeverities: {
      error: `the input has the whole katib-config and not just an excerpt, unless ${MAY_BE_RUNNING}`,
    },
    message: 'Katib {problem}',
    remedy:
      "List the kind under init.controller.trialResources in katib-config, give Katib's controller RBAC rights to it, and restart the controller.",
    why: "The controller watches only the kinds that katib-config listed when it started. For a built-in kind a render takes all three steps, if its input has katib-config and the controller's ClusterRole and Deployment. If only the rights are missing, the ClusterRole is enough. Roles that the input binds to the controller count too.",
  },
  'namespace-unlabelled': {
    severity: 'warning',
    canBeFixedWhileLive: true,
    message: 'Katib refuses Experiments in the Namespace {name}, which {problem}',
    remedy:
      'Move the Experiment to another Namespace, or label this one: list it under namespaces in the config, with `katib: true`.',
    why: "Katib admits Experiments only in a Namespace with the label katib.kubeflow.org/metrics-collector-injection: enabled. Katib's own Namespace is labelled only on request, because the label can keep Katib's own pods from starting.",
  },
  'namespace-missing': {
    severity: 'info',
    message: 'The Namespace {name} is not in the input, so katib-hydrate cannot label it',
    remedy:
      'Add the Namespace to the input. If it is managed elsewhere, label it there: Katib needs katib.kubeflow.org/metrics-collector-injection: enabled.',
    why: 'katib-hydrate creates no Namespace, since another tool or team may own it.',
    routineAssumption: "Namespaces that are not in these files have Katib's label",
  },
  'namespace-protected': {
    severity: 'warning',
    message:
      'This Namespace belongs to Istio or Kubernetes, so its Istio labels were not set as the config asks',
    remedy: 'Remove istio and revision from its entry under namespaces in the config.',
    why: 'Injecting sidecars there can keep the mesh or the cluster itself from starting.',
  },
  'istio-disabled-in-namespace': {
    severity: 'error',
    otherSeverities: { warning: MAY_BE_RUNNING },
    message:
      'The Namespace {name} disables Istio, so each trial will wait for a proxy that never starts, and then fail',
    remedy: 'Enable Istio there, or annotate the object with katib-hydrate.dev/istio: ignore.',
    why: "A Namespace's label istio-injection: disabled overrides a pod's own request for a sidecar.",
  },
  'traffic-denied': {
    severity: 'error',
    otherSeverities: {
      warning: `the called pod's Namespace is not in the input, and may have a policy that allows the call, or when ${MAY_BE_RUNNING}`,
      info: 'the call is between the pods of a job kind whose pods need not talk to each other',
    },
    message: '{policies} keeps {what}. Allowing the call takes {change}',
    remedy: "Ask the policy's owner to make that change.",
    why: 'katib-hydrate never changes an Istio policy.',
  },
  'suggestion-unreachable': {
    severity: 'error',
    otherSeverities: {
      warning: `Katib's Namespace is not in the input, or when ${MAY_BE_RUNNING}`,
    },
    message:
      "No trial will start, because Katib cannot call this Experiment's suggestion pod. That pod joins the ambient mesh, where {reason}, and Katib's controller {outlook}",
    remedy:
      "Bring Katib's own Namespace into the ambient mesh, or admit plain text to the pods whose label katib.kubeflow.org/suggestion is this Experiment's name.",
    why: "Katib opts the suggestion pod out of Istio's sidecars, but not out of ambient mode.",
  },
  'database-unreachable': {
    severity: 'warning',
    message:
      "NetworkPolicy {policies} keeps trials in {name} from reaching Katib's database manager, so their metrics will not be stored",
    remedy:
      'Allow the traffic. On Kubeflow, label the Namespace app.kubernetes.io/part-of: kubeflow-profile.',
    why: "The metrics collector runs in the trial's pod, and sends the metrics from there. Between ambient Namespaces they travel on port 15008. Whether a NetworkPolicy is enforced depends on the network plugin.",
  },
  'webhook-unreachable': {
    severity: 'warning',
    message:
      "NetworkPolicy {policies} keeps the API server from reaching Katib's webhooks on the controller's port {port}, so no Experiment can be created",
    remedy:
      'Allow ingress to that port in a rule with no `from`. The API server is not a pod, so no selector matches it.',
    why: "When Katib's webhooks cannot be reached, the API server refuses every Experiment, and every pod in a Namespace with Katib's label. Only an API server on the controller's own node gets through.",
  },
  'suggestion-blocked': {
    severity: 'warning',
    message:
      'NetworkPolicy {policies} keeps {caller} from reaching port {port} of suggestion pods in {namespace}',
    remedy: 'Allow the traffic. Katib needs it to start trials and to stop them early.',
    why: "Each Experiment has a suggestion pod in its own namespace. Katib's controller asks it for trials on port 6789, and early stopping uses port 6788.",
  },
  'version-too-old': {
    severity: 'error',
    otherSeverities: {
      warning: 'only Experiments that may already be running need the newer version',
    },
    message: '{what} is too old: {need}',
    remedy:
      "Upgrade it, or choose modes that it supports. katib-hydrate's docs/modes.md lists them.",
    why: 'An older version drops or ignores fields that the mode depends on. Trials then hang or lose their metrics.',
  },
  'placeholder-ca-bundle': {
    severity: 'warning',
    message:
      "This caBundle is a placeholder. Each sync writes it over the real certificate, which breaks Katib's webhook",
    remedy: "Remove the field, and let Katib's certificate generator or cert-manager fill it in.",
    why: 'With a wrong bundle the API server cannot call the webhook, and refuses the objects that the webhook would check.',
  },
} as const satisfies Catalogue;
