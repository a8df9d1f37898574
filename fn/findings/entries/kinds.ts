import type { Catalogue } from '../entry';

/** Trials of several pods, and pods that a template does not spell out. */
export const KIND_ENTRIES = {
  'workers-behind-sidecars': {
    severity: 'warning',
    message:
      'The pods of this {kind} reach each other through their proxies, so its trials {outlook}',
    remedy:
      "Set istio.workerBypass to the cluster's pod ranges, under istio.mode native or wrap, or annotate the object with katib-hydrate.dev/istio: ambient or disabled.",
    why: 'NCCL, Gloo, MPI and Ray open random ports between workers. A sidecar has no routes for those, so it passes them on as plain text, which strict mTLS refuses, or under REGISTRY_ONLY not at all. It is an error where the input shows that they will fail. For a kind whose pods need not talk in that way this is info, and only where the input shows such a policy.',
  },
  'image-needs-shell': {
    severity: 'info',
    message: 'The command is wrapped, so the image {image} needs sh, which a distroless one lacks',
    remedy:
      'If it has sh, suppress this finding; otherwise use an image that has, or annotate the object with katib-hydrate.dev/set: collector.wrapCommand=false for a File or TensorFlowEvent collector, or with katib-hydrate.dev/istio: native or ambient where the wrapper only serves the proxy.',
    why: 'Stock Katib runs the commands that it collects from under sh too. So this is said only of other images, and as a warning of those whose name says distroless or chiseled. A StdOut collector always needs a shell.',
  },
  'runtime-assumed': {
    severity: 'info',
    message: 'Assumed {assumption}',
    remedy: "Add the runtime to the input, with Trainer's label on the job that trains.",
    why: "A TrainJob's jobs, containers, commands and restart policies come from its runtime. A TrainingRuntime counts only in the Experiment's own namespace.",
  },
  'submitter-out-of-reach': {
    severity: 'error',
    message: "This {kind}'s submitter pod {problem}",
    remedy:
      'Give it a submitterPodTemplate whose first container has the name in primaryContainerName, and a command such as: ray job submit --address=http://$RAY_DASHBOARD_ADDRESS -- ENTRYPOINT.',
    why: "That pod prints the job's output. KubeRay's own command for it does not survive Katib's rewrite, and its default pod can be given no label or annotation. A difference in Istio settings alone is a warning, or info where the input does not show the Namespace.",
  },
} as const satisfies Catalogue;
