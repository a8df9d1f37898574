import type { Catalogue } from '../entry';

/** What was chosen for each template, and what could not be used. */
export const CHOICE_ENTRIES = {
  'modes-chosen': {
    severity: 'info',
    message: 'istio: {istio}; collector: {collector}',
    remedy: 'To choose others, set istio.mode and collector.mode, or annotate the object.',
    why: 'When the configured collector mode cannot serve a template, the next that can is used: native, container, webhook. The admission policy comes before them all, where the run has it.',
  },
  'default-assumed': {
    severity: 'info',
    message: 'Assumed {assumptions}',
    remedy:
      "If your cluster differs, give Katib's install and the Namespace as context, or set collector.dbManager and collector.images.",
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
    why: 'kustomize renames ConfigMaps but does not know that an Experiment refers to one. It is an error once the name has its hash, since the build is then over.',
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
} as const satisfies Catalogue;
