import { type Catalogue, MAY_BE_RUNNING } from '../entry';

/** Trials with several pods, and pods that are not written out in the template. */
export const KIND_ENTRIES = {
  'workers-behind-sidecars': {
    severity: 'warning',
    otherSeverities: {
      error: `the input shows an Istio policy that will make the trials fail, unless ${MAY_BE_RUNNING}`,
      info: 'the input shows such a policy, but this job kind is not known to use random ports',
    },
    message:
      'The pods of this {kind} reach each other through their Istio proxies, so its trials {outlook}',
    remedy:
      "Set istio.workerBypass to the cluster's pod address ranges (it works under istio.mode native or wrap), or annotate the object with katib-hydrate.dev/istio: ambient or disabled.",
    why: 'NCCL, Gloo, MPI and Ray open random ports between workers. A sidecar has no routes for those ports, so it forwards the traffic as plain text, which strict mTLS refuses. Under REGISTRY_ONLY it does not forward the traffic at all.',
  },
  'image-needs-shell': {
    severity: 'info',
    otherSeverities: { warning: "the image's name says that it is distroless or chiseled" },
    message:
      'The command is started by a shell script, so the trial will fail if the image {image} has no sh',
    remedy:
      'If the image has sh, suppress this finding; otherwise use an image that has it. With a File or TensorFlowEvent collector, you can instead annotate the object with katib-hydrate.dev/set: collector.wrapCommand=false. If the script is there only for the proxy, you can annotate it with katib-hydrate.dev/istio: native or ambient.',
    why: 'Katib itself uses sh to run a command whose metrics it collects, so such an image is reported only if its name suggests that it has no shell. A StdOut collector always needs a shell.',
  },
  'runtime-assumed': {
    severity: 'info',
    message: 'Assumed {assumption}',
    remedy:
      "Add the runtime to the input. Its training job needs Trainer's label trainer.kubeflow.org/trainjob-ancestor-step: trainer.",
    why: "A TrainJob's jobs, containers, commands and restart policies come from its runtime. A TrainingRuntime counts only in the Experiment's own namespace.",
  },
  'submitter-out-of-reach': {
    severity: 'error',
    otherSeverities: {
      warning: `the pod only lacks the Istio settings of the other pods, or when ${MAY_BE_RUNNING}`,
      info: 'the pod only lacks those settings, and its Namespace is not in the input',
    },
    message: "This {kind}'s submitter pod {problem}",
    remedy:
      'Give the job a submitterPodTemplate. Its first container needs the name in primaryContainerName, and a command such as: ray job submit --address=http://$RAY_DASHBOARD_ADDRESS -- ENTRYPOINT.',
    why: "The submitter pod prints the job's output. Katib's rewriting breaks the command that KubeRay gives it, and KubeRay's default pod cannot be given labels or annotations.",
  },
} as const satisfies Catalogue;
