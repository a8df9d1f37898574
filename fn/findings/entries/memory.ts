import type { Catalogue } from '../entry';

const REPLACE_IT =
  'a new name, or delete it from the cluster and render with --set rehydrate=NAME.';

/** Experiments that are already in a cluster, and the lock that records them. */
export const MEMORY_ENTRIES = {
  'live-experiment-changed': {
    severity: 'error',
    message: 'Katib refuses this edit to an Experiment that is already in the cluster: {cause}',
    remedy: `If you did not edit the Experiment, render with --keep. To change it, give it ${REPLACE_IT} With names.hashSuffix, each edit gets a new name automatically.`,
    why: 'Once an Experiment exists, only parallelTrialCount, maxTrialCount and maxFailedTrialCount may change. Everything given with --against is taken to be in the cluster. Of what --keep is given, only the output of `kubectl get` is: a lock or an earlier render does not show that an Experiment was applied.',
  },
  'running-sweep-pruned': {
    severity: 'warning',
    message:
      'This Experiment is running, but is not in the render{successor}. A tool that prunes will delete it with its trials',
    remedy:
      'Wait until it has ended, or give the running Experiment the annotation that stops your tool from pruning it, such as argocd.argoproj.io/sync-options: Prune=false.',
    why: "Argo CD, Flux, Config Sync, kpt and Helm can each delete an object that is no longer rendered. `--against` reports an earlier version of a rendered Experiment. It also reports any hydrated Experiment in the render's namespaces, unless its labels show that something else deploys it.",
  },
  'live-counts-refused': {
    severity: 'error',
    message: 'Katib refuses new trial counts for this Experiment in the cluster: {reason}',
    remedy: 'Put the counts back, or give the Experiment a new name.',
    why: 'Katib accepts new counts only if maxTrialCount is above the number of trials so far. A finished Experiment resumes only if it reached maxTrialCount, and its resumePolicy is LongRunning or FromVolume.',
  },
  'live-experiment-ambiguous': {
    severity: 'warning',
    message:
      'This Experiment cannot be matched with an existing one: a namespace is missing, and the name is used in several ({namespaces}). The render may change an Experiment that is running',
    remedy: 'Give the missing namespace with --namespace.',
    why: 'If either the input or the list of existing Experiments gives no namespace, Experiments are matched by name alone. That works only if the name is unique.',
  },
  'live-experiment-kept': {
    severity: 'info',
    message:
      'This Experiment may be running, so it keeps its spec from {from}. Hydrating it again would change {field}',
    remedy: `To hydrate it again, give it ${REPLACE_IT}`,
    why: 'Katib refuses edits to an Experiment that exists. So an Experiment that you have not edited stays as it is, even if the config, katib-config or the release of katib-hydrate has changed.',
    // Someone who has just changed the config has to learn that this Experiment does not follow it.
    isUrgent: true,
  },
  'kept-spec-rewritten': {
    severity: 'warning',
    message:
      'Something rewrote this field after hydration. The Experiment may be running, so it keeps the rewritten value from {from}, and the value in your file is not used',
    remedy: `Write the rewritten value into your file, or give the Experiment ${REPLACE_IT}`,
    why: 'A later kustomize step, an image bot or an admission webhook can change a hydrated Experiment. If the changed Experiment is in the cluster, Katib would refuse to change it back.',
  },
  'old-pod-kept': {
    severity: 'warning',
    message:
      "This Experiment may be running, so it keeps its pod from {from}. That pod is of an old design, which can lose a trial's metrics. Hydrating it again would change {field}",
    remedy: `Give the Experiment ${REPLACE_IT}`,
    why: 'Release 0.1 and v1alpha1 configs wrote a pod that sends its metrics only once, when the job may already have succeeded. Katib refuses edits to an Experiment that exists, so the pod cannot be fixed in place.',
  },
  'kept-collector-stale': {
    severity: 'error',
    message:
      'This Experiment was edited after an earlier release hydrated it. Its collector does not read {unread}, so its trials would lose metrics',
    remedy: 'Render with --set rehydrate=NAME, or undo the edit.',
    why: 'Releases before 0.3 did not note what an Experiment was hydrated from, so an edit cannot usually be detected, and the Experiment is left as it is. Here the edit shows, because the collector no longer matches the Experiment.',
  },
  'skipped-copy': {
    severity: 'warning',
    message:
      'This Experiment was copied or edited after it was hydrated, and is now skipped. Its pod may still use the old name and settings',
    remedy:
      'Remove the annotation katib-hydrate.dev/skip. A running Experiment is left as it is without it.',
    why: "A copy of a hydrated Experiment can mount the original's volume claim, or collect the original's metrics. A render fixes that, unless it is told to skip the object.",
  },
  'label-reverted': {
    severity: 'info',
    message:
      "This Namespace loses Katib's label, without which no Experiment in it can be created, changed or deleted",
    remedy:
      'If the Namespace will still have Experiments, write the label katib.kubeflow.org/metrics-collector-injection: enabled into its file.',
    why: "Katib's webhook refuses every update in a Namespace without the label, even the removal of its own finalizer. A label that you add with `kubectl label` is lost at the next sync. With `--keep` or a lock, `revert` leaves the label on each Namespace that has an Experiment listed there.",
    // Someone who is removing katib-hydrate runs `revert`, and probably not `check`.
    isUrgent: true,
  },
  'rehydrate-in-config': {
    severity: 'warning',
    message:
      'While rehydrate is in the config, every render may change these Experiments, which Katib refuses once they exist',
    remedy: 'Take it out of the config after this run, or give it with --set instead.',
    why: 'The setting makes katib-hydrate ignore how these Experiments were hydrated before. It is meant for one run.',
  },
  'memory-missing': {
    severity: 'error',
    message:
      'names.hashSuffix could rename an Experiment that is running, because this run is not told which Experiments exist',
    remedy:
      'Add a lock file to the input, or use --keep or -o. `katib-hydrate lock` writes one, and needs --allow-empty if no Experiment exists yet.',
    why: 'If an Experiment comes out under another name, a GitOps tool prunes the old one, and Katib deletes its trials.',
  },
  'empty-memory': {
    severity: 'error',
    message: 'This input should show which Experiments are in the cluster, but {problem}',
    remedy:
      'Give the output of `kubectl get experiments -o yaml` (an empty List is fine), or the output of a render.',
    why: 'A command that failed leaves an empty file. If that were taken to mean that no Experiment exists, a render could change every running one.',
  },
  'invalid-lock': {
    severity: 'error',
    message: 'The lock file cannot be read: {problem}',
    remedy:
      'Restore the file from Git, or delete it and write it again: `kubectl get experiments -o yaml | katib-hydrate lock -o FILE`.',
    why: 'Ignoring the lock would let the Experiments in it change. Exclude the file from bots, and from any search and replace.',
  },
  'lock-incomplete': {
    severity: 'warning',
    message: 'The lock file is out of date: {problem}',
    remedy:
      "Pipe katib-hydrate's output into `katib-hydrate lock -o FILE`, before any later step adds a namePrefix or nameSuffix.",
    why: 'The lock protects an Experiment only if it has the current version, under the name that katib-hydrate sees. A lock cannot show whether an Experiment is running, but `check --against` can.',
  },
  'lock-conflict': {
    severity: 'error',
    message:
      'This lock entry and the one at {other} give the same version of {name} two different specs',
    remedy:
      'Delete the entry that is not in the cluster, or let the cluster decide: `kubectl get experiments -o yaml | katib-hydrate lock -o FILE`.',
    why: 'A merge leaves both entries when one branch has hydrated an Experiment again. Nothing in the lock says which of them was applied.',
  },
  'cannot-lock': {
    severity: 'error',
    message:
      'This Experiment cannot be locked, because what hydration added cannot be told from your own values: {problem}',
    remedy:
      'Use --context to give `lock` the Experiment as you wrote it, or leave the Experiment out of the input.',
    why: 'A lock holds only what katib-hydrate added, so that it reveals none of your images, arguments, variables or annotations. An Experiment that was rendered with `undoRecord: false` does not say what was added.',
  },
  'lock-entry-superseded': {
    severity: 'info',
    message: "The lock's entry for {name} (source hash {source}) {outcome}",
    remedy: 'If you expected this change, commit the lock file.',
    why: 'The entry for an earlier version of an Experiment stays, so that undoing an edit brings back the spec that may be in the cluster. A lock that is written from `kubectl get` drops the entries that are not in the cluster.',
    // Someone who has just updated the lock has to see what changed before they commit it.
    isUrgent: true,
  },
} as const satisfies Catalogue;
