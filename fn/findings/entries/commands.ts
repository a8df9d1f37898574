import { type Catalogue, MAY_BE_RUNNING } from '../entry';

/** Commands that may not run as they were meant to, and pods that may not end. */
export const COMMAND_ENTRIES = {
  'ambiguous-command': {
    severity: 'warning',
    message: 'Katib runs this command through a shell. The shell {problem}',
    remedy:
      'Quote it for the shell, move it into the script, or set `arguments: exact` to pass it as written.',
    why: "Katib joins a command's items with spaces and runs the result in a shell. katib-hydrate does the same, since the trial may depend on it.",
  },
  'late-variable': {
    severity: 'warning',
    message:
      'katib-hydrate cannot add its wrapper script to this command, because the command needs $({name}), which the container does not define',
    remedy: "Define it in the container's env, or read it in a script as a shell variable.",
    why: "To protect an argument from Katib's shell, katib-hydrate would move it into an environment variable. There Kubernetes cannot expand a variable that an operator adds later.",
  },
  'proxy-never-quits': {
    severity: 'warning',
    message:
      "Istio's proxy may keep this pod running forever. Nothing stops the proxy after training, because {reason}",
    remedy:
      'Give the container a command or an entrypoints entry in the config, or use istio.mode native.',
    why: "A proxy that is not a native sidecar has to be told to exit. katib-hydrate does that from a wrapper script around the command. If it cannot wrap the command, it only delays the pod's start until the proxy is ready.",
  },
  'collector-waits-forever': {
    severity: 'warning',
    otherSeverities: {
      error: `the input shows both that the pod has the sidecar and that the collector waits for it, unless ${MAY_BE_RUNNING}`,
    },
    message: "The trial may never end: Katib's metrics collector may wait forever for {what}",
    remedy:
      'Set admissionPolicy, or give katib-config with waitAllProcesses: false in the input or with --context, or let katib-hydrate see the command and handle Istio.',
    why: "By default Katib's collector waits for every process in the pod, and a sidecar ends only after the collector does. katib-hydrate sees a command if the container has one, or if the config has an entrypoints entry for its image. It handles Istio unless istio.mode is ignore.",
  },
  'collector-may-be-stopped': {
    severity: 'warning',
    message:
      "This step may lose its metrics, because Katib's collector may be stopped before it has sent them",
    remedy:
      'Write the step inline, with a command or a shell script, and do not use early stopping.',
    why: "Argo and Tekton stop a pod's other containers when its steps have ended. Only katib-hydrate's wrapper script keeps a step running until the metrics are stored. Katib's docs describe a change to Tekton's nop image that also works.",
  },
  'helper-may-not-end': {
    severity: 'warning',
    otherSeverities: {
      error: `the container's command never ends and the job waits for its pod, unless ${MAY_BE_RUNNING}`,
    },
    message: 'The trial ends only when the container {name} does{outlook}',
    remedy:
      'If the container runs until it is stopped, name it in sidecars.promote to make it a native sidecar; otherwise suppress this finding.',
    why: 'A pod runs as long as any of its regular containers, and the kubelet stops only native sidecars. A container whose command plainly never ends is made a native sidecar automatically. That cannot be done in a training runtime, or under collector.mode container.',
  },
  'failed-attempt-may-report': {
    severity: 'warning',
    message:
      "A failed attempt will send its metrics too, because this command runs without katib-hydrate's wrapper script. Katib may take them for the trial's result",
    remedy: 'Leave collector.wrapCommand on, or allow no retries.',
    why: 'Only the wrapper script can tell the collector how training ended. Katib takes the best value that any attempt sent.',
  },
} as const satisfies Catalogue;
