import type { Catalogue } from '../entry';

/** Experiments that are already in a cluster. */
export const MEMORY_ENTRIES = {
  'live-experiment-changed': {
    severity: 'error',
    message: 'Katib refuses this edit to a live Experiment: {cause}',
    remedy:
      'Give it a new name, as names.hashSuffix does for each edit, or delete the live one and list it in rehydrate. If its source is the same, render with --keep.',
    why: 'After creation only parallelTrialCount, maxTrialCount and maxFailedTrialCount may change. This is said of all that --against holds, and of what --keep has from `kubectl get`. A lock or an earlier render does not show that an Experiment is live.',
  },
  'running-sweep-pruned': {
    severity: 'warning',
    message:
      'This sweep is running, and is not in the render{successor}. A tool that prunes will delete it with its trials',
    remedy:
      'Wait until it has ended, or give the live one the annotation by which your tool spares it, such as argocd.argoproj.io/sync-options: Prune=false.',
    why: "Argo CD, Flux, Config Sync, kpt and Helm can each delete what leaves a render. `--against` says this of an earlier version of a rendered sweep, and of any hydrated sweep in the render's namespaces, unless its labels show that something else delivers it.",
  },
  'live-counts-refused': {
    severity: 'error',
    message: 'Katib refuses new trial counts for this live Experiment: {reason}',
    remedy: 'Put the counts back, or give the Experiment a new name.',
    why: 'New counts need a maxTrialCount above the number of trials so far. A finished Experiment goes on only if it reached maxTrialCount under the resumePolicy LongRunning or FromVolume.',
  },
  'live-experiment-ambiguous': {
    severity: 'warning',
    message:
      'One side names no namespace, and the other has this name in several ({namespaces}), so it is neither compared nor kept',
    remedy: 'Say where it goes with --namespace.',
    why: 'Without a namespace, an Experiment matches only a name that is unique on the other side.',
  },
  'live-experiment-kept': {
    severity: 'info',
    message: 'This keeps its spec from {from}. A new one would differ at {field}',
    remedy:
      'To have it hydrated anew, give it a new name, or delete the live one and list it in rehydrate.',
    why: 'Katib refuses edits to a live Experiment, so one whose source is as it was stays as it is, whatever the config, katib-config or this release now say.',
  },
  'kept-spec-rewritten': {
    severity: 'warning',
    message:
      "Something rewrote this field after hydration. The Experiment keeps the rewritten value from {from}, and not the source's",
    remedy:
      'Write that value into the source, or give the Experiment a new name, or delete the live one and list it in rehydrate.',
    why: 'A later kustomize step, an image bot or an admission webhook can change a hydrated Experiment. The changed one may be live, and Katib would refuse to change it back.',
  },
  'old-pod-kept': {
    severity: 'warning',
    message:
      'This keeps its pod from {from}. That pod is of the first design, and can lose a trial. A new one would differ at {field}',
    remedy: 'Give it a new name, or delete the live one and list it in rehydrate.',
    why: 'That pod, which release 0.1 and a v1alpha1 config wrote, reports once, after the job may have succeeded. Katib refuses edits to a live Experiment, so it cannot be mended in place.',
  },
  'kept-collector-stale': {
    severity: 'error',
    message:
      'The collector that an earlier release wrote here does not read {unread}, which the source now names',
    remedy: 'List the Experiment in rehydrate, or put the source back as it was.',
    why: 'A record from before release 0.3 does not show whether the source was edited, so its Experiment is kept. This one was edited, and its trials would lose their metrics.',
  },
  'skipped-copy': {
    severity: 'warning',
    message:
      'This is skipped, but was hydrated from another source, whose name or settings its pod may hold',
    remedy: 'Remove the skip annotation, which a live Experiment does not need.',
    why: 'A copy of hydrated text can mount the claim of the original, or report its metrics. A render mends that, unless it is told to skip the object.',
  },
  'label-reverted': {
    severity: 'info',
    message:
      "This Namespace loses Katib's label, without which no Experiment in it can be created, changed or deleted",
    remedy:
      'Write katib.kubeflow.org/metrics-collector-injection: enabled into its file, or revert with --keep.',
    why: "Katib's webhook refuses every update in such a Namespace, the removal of its own finalizer too. The next delivery undoes a `kubectl label`. `--keep` and a lock spare the Namespaces of live Experiments.",
  },
  'rehydrate-in-config': {
    severity: 'warning',
    message: 'As long as the config says this, every render may change these Experiments',
    remedy: 'Take it out after this run, or give it with --set.',
    why: 'The setting turns the memory off for them, and Katib refuses the next change.',
  },
  'memory-missing': {
    severity: 'error',
    message: 'names.hashSuffix needs a memory of the names that are live, and this run has none',
    remedy:
      'Add a lock to the input (`katib-hydrate lock`; with --allow-empty if nothing is live), or use --keep or -o.',
    why: 'Without one, a live Experiment could come out under another name. A GitOps tool then prunes the old one, and Katib deletes its trials.',
  },
  'empty-memory': {
    severity: 'error',
    message: 'This is to say which Experiments are live, but {problem}',
    remedy:
      'Give it what `kubectl get experiments -o yaml` prints, which may be an empty List, or the output of a render.',
    why: 'A command that failed leaves an empty file. Taken for "nothing is live", that would let every Experiment change.',
  },
  'invalid-lock': {
    severity: 'error',
    message: 'The lock cannot be read: {problem}',
    remedy:
      'Restore the file from Git, or remove it and take it anew: `kubectl get experiments -o yaml | katib-hydrate lock -o FILE`.',
    why: 'To pass over it would let the Experiments that it holds change. Keep a search and replace, and bots, away from it.',
  },
  'lock-incomplete': {
    severity: 'warning',
    message: 'The lock is out of date: {problem}',
    remedy:
      "Run `katib-hydrate lock -o FILE` on this function's own output, from before any later namePrefix or nameSuffix.",
    why: 'An Experiment is protected only once the lock has its source, under the name that the function sees. A lock cannot show whether a sweep is running: `check --against` can.',
  },
  'lock-conflict': {
    severity: 'error',
    message: 'This and {other} give {name} two different specs for the same source',
    remedy:
      'Delete the entry that is not live, or let the cluster decide: `kubectl get experiments -o yaml | katib-hydrate lock -o FILE`.',
    why: 'A merge leaves both when one branch has hydrated an Experiment anew. Nothing in the lock says which of them was applied.',
  },
  'cannot-lock': {
    severity: 'error',
    message: 'What hydration added here cannot be told from your own values: {problem}',
    remedy:
      "Give `lock` the Experiment's source with --context, or leave the Experiment out of what it reads.",
    why: 'A lock holds only what we wrote, so that it leaks none of your images, arguments, variables or annotations. `undoRecord: false` leaves a mark that does not say what that was.',
  },
  'lock-entry-superseded': {
    severity: 'info',
    message: "The lock's entry for {name} with the source {source} {outcome}",
    remedy: 'Commit the lock if you meant that.',
    why: 'An entry for an earlier source stays, so that undoing an edit brings back the spec that may be live. A lock from `kubectl get` drops the entries that are not live.',
  },
} as const satisfies Catalogue;
