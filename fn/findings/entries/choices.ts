import type { Catalogue } from '../entry';

/** The modes and defaults that were chosen for each template, and the settings that could not be used. */
export const CHOICE_ENTRIES = {
  'modes-chosen': {
    severity: 'info',
    message: 'istio: {istio}; collector: {collector}',
    remedy: 'To choose other modes, set istio.mode and collector.mode, or annotate the object.',
    why: 'This says how the trials will work with Istio, and how they get their metrics collector. If the configured collector mode cannot work for a template, the next one that can is used, in the order native, container, webhook. If the run has the admission policy, that is tried first.',
  },
  'default-assumed': {
    severity: 'info',
    message: 'Assumed {assumptions}',
    remedy:
      "If your cluster differs, give Katib's install and the Namespace with --context, or set collector.dbManager and collector.images.",
    why: 'katib-hydrate never contacts a cluster. It uses the defaults of Katib v0.19.0 unless the input or the config has other values.',
    routineAssumption: 'Katib has its default settings',
  },
  'mode-unavailable': {
    severity: 'error',
    message: 'The annotation asks for collector mode {mode}, which cannot be used because {reason}',
    remedy:
      'Ask for a mode that works for this template, or remove the annotation to let katib-hydrate choose one.',
    why: 'An annotation demands a mode for one object, so katib-hydrate does not fall back to another.',
  },
  'annotation-ignored': {
    severity: 'warning',
    message: 'A katib-hydrate.dev annotation has no effect {where}',
    remedy: 'Put it on the Experiment, Trial or ConfigMap that holds the template.',
    why: 'Modes are chosen for a whole template. Several Experiments can share a template in a ConfigMap, so no single Experiment can choose for it.',
  },
  'template-missing': {
    severity: 'warning',
    message:
      'The trial template is not in the input ({what}), so it was not hydrated. Its trials may hang in the mesh',
    remedy:
      'Add the ConfigMap to the input, or hydrate it in its own repository and suppress this finding.',
    why: 'katib-hydrate changes only the objects that it is given. A template that was never hydrated hangs in the mesh as before.',
  },
  'template-reference-stale': {
    severity: 'warning',
    otherSeverities: {
      error:
        "the ConfigMap's name already has kustomize's hash, so that no later step will correct the reference. It stays a warning if the ConfigMap was hydrated before",
    },
    message: 'The ConfigMap {wanted} is now {actual}, so Katib will not find the trial template',
    remedy:
      "Give kustomize a nameReference for the Experiment's configMapName, or write the final name there.",
    why: 'kustomize renames ConfigMaps, but does not know that an Experiment refers to one.',
  },
  'template-unreadable': {
    severity: 'warning',
    message:
      'This entry of a trial-templates ConfigMap is not a YAML object, so it was not hydrated and Katib cannot use it',
    remedy:
      'Correct the entry or move it elsewhere. Inside brackets, put a ${trialParameters.NAME} in quotes.',
    why: 'Katib parses a template before it fills in the parameters.',
  },
  'unknown-job-kind': {
    severity: 'warning',
    message:
      'katib-hydrate does not know where {kind} has its pods, so this template was not hydrated. Its trials may hang in the mesh',
    remedy: 'Add a jobKinds entry to the config, which says where this kind has its pod templates.',
    why: 'katib-hydrate can prepare a pod for the mesh only if it can find the pod template.',
  },
  'sidecar-not-promoted': {
    severity: 'warning',
    message: 'The container {name} was not made a native sidecar, because {reason}',
    remedy: 'Remove it from sidecars.promote.',
    why: 'A pod ends when its regular containers do, so the training container has to remain a regular one.',
  },
  'setting-has-no-target': {
    severity: 'warning',
    otherSeverities: {
      info: "the setting is collector.images, and the input does not show which image Katib's webhook will use",
    },
    message: '{setting} has no effect: {problem}',
    remedy: 'Add the object that the setting is meant for to the input, or remove the setting.',
    why: 'katib-hydrate changes only the objects that it is given.',
  },
} as const satisfies Catalogue;
