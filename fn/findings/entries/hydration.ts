import type { Catalogue } from '../entry';

/** What the transforms chose, and what they could not do. */
export const HYDRATION_ENTRIES = {
  'modes-chosen': {
    severity: 'info',
    message: 'istio: {istio}; collector: {collector}',
    remedy: 'To choose others, set istio.mode and collector.mode, or annotate the object.',
    why: 'When the configured collector mode cannot serve a template, the next that can is used: native, container, webhook.',
  },
  'default-assumed': {
    severity: 'info',
    message: 'Assumed {assumptions}',
    remedy:
      'If your cluster differs, set collector.dbManager, and either set collector.images or add katib-config to the input.',
    why: "The function reads no cluster, so it takes Katib v0.19.0's shipped settings unless the input or the config has others.",
  },
  'mode-unavailable': {
    severity: 'error',
    message: 'The annotation asks for collector mode {mode}, but {reason}',
    remedy: 'Ask for a mode that can serve it, or remove the annotation to allow a fall-back.',
    why: 'An annotation is a demand for one object, so it is never weakened silently.',
  },
  'annotation-ignored': {
    severity: 'warning',
    message: 'A katib-hydrate.dev annotation has no effect {where}',
    remedy: 'Put it on the Experiment, Trial or ConfigMap that holds the template.',
    why: 'Modes are chosen for a whole template. Several Experiments can share one in a ConfigMap, so none of them can choose.',
  },
  'template-missing': {
    severity: 'warning',
    message: 'The trial template is not in the input ({what}), so the Experiment is unchanged',
    remedy:
      'Add the ConfigMap to the input, or hydrate it where it is kept and suppress this finding.',
    why: 'A template that was never hydrated hangs in the mesh as before.',
  },
  'template-reference-stale': {
    severity: 'warning',
    message: 'The ConfigMap {wanted} is now {actual}, so Katib will not find it',
    remedy:
      "Give kustomize a nameReference for the Experiment's configMapName, or write the final name.",
    why: 'kustomize renames ConfigMaps but does not know that an Experiment refers to one.',
  },
  'template-unreadable': {
    severity: 'warning',
    message: 'This entry of a trial-templates ConfigMap is not a YAML object, so it is unchanged',
    remedy:
      'Correct it or move it elsewhere. Inside brackets, put a ${trialParameters.NAME} in quotes.',
    why: 'Katib parses a template before it fills in parameters, so no Experiment can use this entry.',
  },
  'unknown-job-kind': {
    severity: 'warning',
    message: 'The pods of {kind} are unknown, so the template is unchanged',
    remedy: 'Say where its pod templates are with a jobKinds entry.',
    why: 'Only pod templates that the function can find are made ready for the mesh.',
  },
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
      'Set collector.waitAllProcesses to false, or let the function see the command and handle Istio.',
    why: 'By default the collector waits for every process of the pod, and a sidecar ends only after the collector does.',
  },
  'failed-attempt-may-report': {
    severity: 'warning',
    message:
      'The command is not wrapped, so a failed attempt that is retried reports its metrics too',
    remedy: 'Give the container a command and leave collector.wrapCommand on, or allow no retries.',
    why: 'Only the wrapper can tell the collector how training ended, and Katib takes the best value of all reports.',
  },
  'name-taken': {
    severity: 'error',
    message: 'The pod already has a {what} named {name}',
    remedy: 'Rename yours.',
    why: 'The function has to add one of that name, and Kubernetes refuses a pod that has two.',
  },
  'sidecar-not-promoted': {
    severity: 'warning',
    message: 'The container {name} stays as it is, because {reason}',
    remedy: 'Take it out of sidecars.promote.',
    why: 'A pod ends with its regular containers, so the one that trains has to remain one.',
  },
  'setting-has-no-target': {
    severity: 'warning',
    message: '{setting} has no effect: {problem}',
    remedy: 'Add what it applies to to the input, or remove the setting.',
    why: 'The function changes only the objects that it is given.',
  },
  'katib-config-missing': {
    severity: 'error',
    message:
      'collector.waitAllProcesses is written to katib-config, and the input has none that may be changed',
    remedy: "Add Katib's katib-config ConfigMap to the input, or leave the setting out.",
    why: 'Commands stop quitting the proxy once this is false, so trials would hang if it never reached the cluster.',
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
} as const satisfies Catalogue;
