import type { Catalogue } from '../entry';

/** Pods that Katib cannot make, or that the cluster refuses. */
export const POD_ENTRIES = {
  'pod-cannot-start': {
    severity: 'error',
    message: 'No trial will start, because {problem}',
    remedy: 'Correct the field.',
    why: 'Katib admits the Experiment, and Kubernetes then refuses each Job or pod that it makes.',
  },
  'trial-cannot-be-made': {
    severity: 'error',
    message: 'Katib will fail to make a trial: {problem}',
    remedy:
      'Refer only to labels and annotations that the template has, and keep quotes and backslashes out of values.',
    why: "Katib puts each value into the template's text as it is, and parses the result. Its webhook tries that only with a plain word.",
  },
  'pod-security-refused': {
    severity: 'error',
    message:
      'The Namespace {namespace} enforces the {gate} Pod Security level, so no trial will run. {problems}',
    remedy:
      "Set these fields: in the template, in collector.securityContext for a collector of ours, and in katib-config for the suggestion. A collector of Katib's webhook needs init.controller.injectSecurityContext.",
    why: "The Experiment is admitted, and each pod is then refused. Katib's early-stopping container can be given no security context, so it never passes the restricted level. This is a warning where it rests on a katib-config that is not in the input.",
  },
  'quota-refused': {
    severity: 'error',
    message: 'A {gate} of the Namespace {namespace} refuses pods, so no trial will run. {problems}',
    remedy:
      "Set resources that fit (in the template, in collector.resources for our collector and in katib-config for Katib's containers), or give the Namespace a LimitRange with defaults.",
    why: 'A quota on cpu or memory refuses any pod with a container that does not state its own. Our collector is fitted to a LimitRange unasked, except that its memory limit is never lowered.',
  },
  'helper-never-ends': {
    severity: 'error',
    message:
      'No trial will end, because {name} keeps running unless the pod has the annotation {annotation}: "true"',
    remedy: 'Add that line to the annotations of the pod template.',
    why: "Its webhook adds a regular container that never exits. Vault's annotation fetches the secrets once and renews none, so it is not added unasked.",
  },
  'starts-before-proxy': {
    severity: 'warning',
    message:
      "Under Istio's CNI plugin there is no network before a classic proxy starts, which is after {names}",
    remedy:
      "Use istio.mode native, or run what needs the network as the proxy's user, 1337, whose traffic passes the mesh by.",
    why: 'The plugin redirects traffic from the start of the pod. This is info where the input does not show whether Istio uses the plugin.',
  },
  'helper-starts-first': {
    severity: 'warning',
    message:
      "Under Istio's CNI plugin {name} cannot reach port {port}, because {annotation} puts it before the proxy",
    remedy:
      'Remove that annotation, or add the port to traffic.sidecar.istio.io/excludeOutboundPorts, or annotate the pod with vault.hashicorp.com/agent-run-as-user: "1337".',
    why: "The plugin redirects traffic from the start of the pod, and Vault's webhook runs after Istio's, so its init container waits for a proxy that waits for it. This is info where the input does not show whether Istio uses the plugin.",
  },
  'pod-reference-stale': {
    severity: 'warning',
    message: "The trial's pod refers to the {kind} {name}, which the input has {actual}",
    remedy:
      'Write the final name, as a nameReference for this field makes kustomize do, or give the object that the pod means as context.',
    why: 'kustomize renames objects, but does not know that a trial template refers to them, and a pod sees only those of its own namespace. It is an error once the name has its hash, unless the reference is optional or the Experiment is remembered.',
  },
  'collector-image-public': {
    severity: 'info',
    message:
      "The trainer comes from {registry}, but the collector is pinned to {image}, since the cluster's own is not in the input",
    remedy:
      'If the cluster cannot pull that, give its katib-config as context, or set collector.registry, or name the image in collector.images.',
    why: "Stock Katib takes the image from katib-config as each pod is made. Ours is written into the Experiment, which cannot be changed later. `render` shows this once, where a trainer's registry is not a well-known public one.",
  },
  'proxy-restart-fails-job': {
    severity: 'error',
    message:
      "Each trial will fail at its end: the proxy is quit for Katib's collector, and its restart uses up the backoffLimit",
    remedy: 'Set admissionPolicy, or use restartPolicy Never, or raise the backoffLimit to 2.',
    why: 'The kubelet restarts a native proxy. A classic one would start after the init containers, which may need the network.',
  },
  'name-taken': {
    severity: 'error',
    message: 'The pod already has a container named {name}',
    remedy: 'Rename yours.',
    why: 'The function has to add one of that name, and Kubernetes refuses a pod that has two.',
  },
  'preview-impossible': {
    severity: 'error',
    message: 'There is no preview: {problem}',
    remedy: 'Give an Experiment with its template, and --param only for its search parameters.',
    why: 'A validator or a policy engine would pass empty output.',
  },
} as const satisfies Catalogue;
