import { type Catalogue, MAY_BE_RUNNING } from '../entry';

const CONFIG_ASSUMED = `the trial uses Katib's own collector and the input lacks the whole katib-config, or when ${MAY_BE_RUNNING}`;

/** Pods that Katib cannot make, that the cluster refuses, or that cannot start. */
export const POD_ENTRIES = {
  'pod-cannot-start': {
    severity: 'error',
    otherSeverities: { warning: MAY_BE_RUNNING },
    message: 'No trial will start, because {problem}',
    remedy: 'Correct the field.',
    why: 'Katib admits the Experiment, and Kubernetes then refuses each Job or pod that Katib makes for it.',
  },
  'trial-cannot-be-made': {
    severity: 'error',
    otherSeverities: { warning: MAY_BE_RUNNING },
    message: 'Katib will fail to make a trial: {problem}',
    remedy:
      'Refer only to labels and annotations that the template has, and keep quotes and backslashes out of parameter values.',
    why: "Katib puts each value into the template's text without escaping it, and parses the result. Its webhook tests that only with a plain word.",
  },
  'pod-security-refused': {
    severity: 'error',
    otherSeverities: { warning: CONFIG_ASSUMED },
    message:
      'The Namespace {namespace} enforces the {gate} Pod Security level, so no trial will run. {problems}',
    remedy:
      "Set these fields. For your containers, use the template. For a collector that katib-hydrate adds, use collector.securityContext. For the suggestion pod, use katib-config, where init.controller.injectSecurityContext also covers a collector that Katib's webhook adds.",
    why: "Katib admits the Experiment, and Kubernetes then refuses each pod. Katib's early-stopping container cannot be given a security context, so it never passes the restricted level.",
  },
  'quota-refused': {
    severity: 'error',
    otherSeverities: { warning: CONFIG_ASSUMED },
    message: 'A {gate} of the Namespace {namespace} refuses pods, so no trial will run. {problems}',
    remedy:
      "Set resources that fit, or give the Namespace a LimitRange with defaults. Your containers take their resources from the template, katib-hydrate's collector from collector.resources, and Katib's containers from katib-config.",
    why: 'A quota on cpu or memory refuses any pod with a container that does not state how much it needs. The collector that katib-hydrate adds is fitted to a LimitRange automatically, except that its memory limit is never lowered.',
  },
  'helper-never-ends': {
    severity: 'error',
    otherSeverities: { warning: MAY_BE_RUNNING },
    message:
      'No trial will end, because {name} keeps running unless the pod has the annotation {annotation}: "true"',
    remedy: 'Add that annotation to the pod template.',
    why: "Another tool's webhook adds a regular container that never exits. With Vault's annotation, secrets are fetched once and never renewed, so katib-hydrate does not add it for you.",
  },
  'starts-before-proxy': {
    severity: 'warning',
    otherSeverities: { info: 'the input does not show whether Istio uses its CNI plugin' },
    message:
      "If Istio uses its CNI plugin, {names} will start without a network, because the pod's proxy starts later",
    remedy:
      "Use istio.mode native, or run those containers as the proxy's user, 1337, whose traffic bypasses the mesh.",
    why: "The plugin sends a pod's traffic to the proxy from the moment the pod starts. A proxy that is not a native sidecar starts only after the init containers.",
  },
  'helper-starts-first': {
    severity: 'warning',
    otherSeverities: { info: 'the input does not show whether Istio uses its CNI plugin' },
    message:
      'If Istio uses its CNI plugin, this pod will never start: {name} cannot reach port {port}, because {annotation} puts it before the proxy',
    remedy:
      'Remove that annotation, or add the port to traffic.sidecar.istio.io/excludeOutboundPorts, or annotate the pod with vault.hashicorp.com/agent-run-as-user: "1337".',
    why: "The plugin sends a pod's traffic to the proxy from the moment the pod starts. Vault's webhook runs after Istio's and puts its init container first. That container then waits for the proxy, and the proxy waits for it.",
  },
  'pod-reference-stale': {
    severity: 'warning',
    otherSeverities: {
      error: `the object's name already has kustomize's hash, unless the reference is optional or ${MAY_BE_RUNNING}`,
    },
    message: "The trial's pod may not find the {kind} {name}, which the input has {actual}",
    remedy:
      'Write the final name, or give the object that the pod means with --context. kustomize writes the final name for you if it has a nameReference for this field.',
    why: 'kustomize renames objects, but does not know that a trial template refers to them. A pod can also use only the objects of its own namespace.',
  },
  'collector-image-public': {
    severity: 'info',
    message:
      'The training image comes from {registry}, but the metrics collector will be pulled from {image}, because the input does not show which collector image your cluster uses',
    remedy:
      'If the cluster cannot pull that image, give its katib-config with --context, or set collector.registry, or name the image in collector.images.',
    why: "Katib takes the collector's image from katib-config as each pod is made. katib-hydrate writes the image into the Experiment, which cannot be changed later. This is reported once, if a training image is not from a well-known public registry.",
    // Once the Experiment is applied, an image that cannot be pulled cannot be corrected.
    isUrgent: true,
  },
  'proxy-restart-fails-job': {
    severity: 'error',
    otherSeverities: { warning: MAY_BE_RUNNING },
    message:
      "Each trial will fail at its end. Istio's proxy has to be stopped for Katib's collector to finish, and its restart uses up the Job's backoffLimit",
    remedy: 'Set admissionPolicy, or use restartPolicy Never, or raise the backoffLimit to 2.',
    why: 'The kubelet restarts a proxy that is a native sidecar. A proxy in a regular container would not be restarted, but it would start after the init containers, which may need the network.',
  },
  'name-taken': {
    severity: 'error',
    message: 'katib-hydrate has to add a container named {name}, but the pod already has one',
    remedy: 'Rename your container.',
    why: 'Kubernetes refuses a pod that has two containers of the same name.',
  },
  'preview-impossible': {
    severity: 'error',
    message: 'No preview can be made: {problem}',
    remedy:
      'Give an Experiment together with its template, and use --param only for its search parameters.',
    why: 'Empty output would pass any validator or policy engine that the preview is piped into.',
  },
} as const satisfies Catalogue;
