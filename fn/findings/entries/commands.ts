import type { Catalogue } from '../entry';

/** Commands that may not run as they were meant to, and pods that may not end. */
export const COMMAND_ENTRIES = {
  'ambiguous-command': {
    severity: 'warning',
    message: 'The shell {problem}',
    remedy:
      'Quote it for the shell, move it into the script, or set `arguments: exact` to pass it as written.',
    why: 'Katib joins a command with spaces and runs it in a shell. That reading is kept, since the trial may depend on it.',
  },
  'late-variable': {
    severity: 'warning',
    message:
      'The command is left as it is, because it needs $({name}), which the container does not define',
    remedy: 'Define it in the container, or read it in a script as a shell variable.',
    why: "To get past Katib's shell the argument would travel in a variable, where Kubernetes cannot expand one that an operator adds later.",
  },
  'proxy-never-quits': {
    severity: 'warning',
    message: 'A classic proxy may keep this pod running, because {reason}',
    remedy: 'Give the container a command or an entrypoints entry, or use istio.mode native.',
    why: 'Under wrap the command quits the proxy. A pod whose command cannot be wrapped is only held until the proxy is ready.',
  },
  'collector-waits-forever': {
    severity: 'warning',
    message: "Katib's collector may wait forever for {what}",
    remedy:
      'Set admissionPolicy, or give katib-config with waitAllProcesses: false as input or context, or let the function see the command and handle Istio.',
    why: 'By default the collector waits for every process of the pod, and a sidecar ends only after the collector does. It is an error where the input shows both that setting and the sidecar.',
  },
  'collector-may-be-stopped': {
    severity: 'warning',
    message: "Katib's own collector serves this step, and may be stopped before it has reported",
    remedy:
      "Write the step inline, with a command or a shell's script, and without early stopping.",
    why: "Argo and Tekton stop a pod's other containers when its steps have ended. Only our wrapper holds a step back until the metrics are stored. Katib's docs give a change to Tekton's nop image that also serves.",
  },
  'helper-may-not-end': {
    severity: 'warning',
    message: 'The trial ends only when the container {name} does{outlook}',
    remedy:
      'If it runs until it is stopped, name it in sidecars.promote; otherwise suppress this finding.',
    why: 'A pod lasts as long as any regular container, and the kubelet stops only native sidecars. One whose command shows that it never ends is promoted unasked. Where that cannot be done, as in a runtime or under collector.mode container, this is an error.',
  },
  'failed-attempt-may-report': {
    severity: 'warning',
    message:
      'The command is not wrapped, so a failed attempt that is retried reports its metrics too',
    remedy: 'Leave collector.wrapCommand on, or allow no retries.',
    why: 'Only the wrapper can tell the collector how training ended, and Katib takes the best value of all reports.',
  },
} as const satisfies Catalogue;
