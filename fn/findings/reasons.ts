/** Plans give their reasons as codes. This file has the words for each, which follow "because". */

/** Why a collector mode cannot be used for a template. */
export const OBSTACLES = {
  'shared-template': 'other Experiments can share a template in a ConfigMap',
  'operator-makes-pods': "this kind's operator makes its pods",
  'no-stock-collector': 'Katib ships no collector of this kind',
  'collector-incomplete':
    "the objective, or the collector's source or container, is missing or unusable",
  'no-primary-pod': 'no pod is primary',
  'primary-chosen':
    'primaryPodLabels does not match the only pod that can print the metrics, and is replaced',
  'primary-shares-template': 'the primary pod shares its template with other pods',
  'primaries-differ':
    'the primary pods differ in their restart policy, or in their volume for the metrics',
  'names-unknown':
    'the name of the Trial, or the name and algorithm of its Experiment, is not in the input',
  'job-may-not-wait': 'the job may succeed before the primary pod has sent its metrics',
  'job-is-queued': "Kueue would count a collector in the template against the job's queue",
  'copy-would-be-refused':
    "the collector's settings have a placeholder, which Katib refuses in a template",
  'custom-collector': 'a Custom collector runs as it is written',
  'stops-early': "only the collector of Katib's webhook applies early-stopping rules",
  'command-unknown': 'the command is not known',
  'command-needs-shell': "the command is not wrapped, and needs Katib's shell",
  'image-unknown-to-policy':
    "the policy does not know the collector's image in katib-config, unless collector.images names it",
  'metrics-folder-is-mounted': "Katib's webhook cannot share a volume of yours for the metrics",
  'skips-webhook': "its pods skip Katib's webhook, which the policy depends on",
  'wrapping-off': 'collector.wrapCommand is false, and the policy needs a shell',
  'command-misread': 'under the policy Katib still rewrites the command, which would break it',
};
export type Obstacle = keyof typeof OBSTACLES;

/** Why the wrapper script cannot be put in front of a command. */
const UNWRAPPABLE = {
  'operator-command': 'its command comes from its operator',
  'trainer-unclear': 'it is not clear which container trains',
  'command-unknown': 'its command is not known',
  'wrapping-off': 'collector.wrapCommand is false',
  'kept-unwrapped': 'the Experiment may be running, and so keeps its original command',
};
export type Unwrappable =
  | { code: keyof typeof UNWRAPPABLE }
  /** Kubernetes would expand this variable in the original command, but not in a wrapped one. */
  | { code: 'late-variable'; variable: string };

export function whyUnwrappable(reason: Unwrappable): string {
  return reason.code === 'late-variable'
    ? `its command needs $(${reason.variable})`
    : UNWRAPPABLE[reason.code];
}
