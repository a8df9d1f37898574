import type { Catalogue } from '../entry';

/** Experiments that are already in a cluster. */
export const MEMORY_ENTRIES = {
  'live-experiment-changed': {
    severity: 'error',
    message: 'Katib refuses this edit to a live Experiment: {cause}',
    remedy:
      'Give it a new name, as names.hashSuffix does for each edit, or delete the live one and list it in rehydrate. If its source is the same, render with --keep.',
    why: 'After creation only parallelTrialCount, maxTrialCount and maxFailedTrialCount may change.',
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
  'old-pod-kept': {
    severity: 'warning',
    message:
      'This keeps its pod from {from}, which is of edition 1 and can lose a trial. A new one would differ at {field}',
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
    remedy: 'Restore the file, or take it anew with `katib-hydrate lock`.',
    why: 'To pass over it would let the Experiments that it holds change.',
  },
  'lock-incomplete': {
    severity: 'warning',
    message: 'The lock does not hold this Experiment, so a later render may change it',
    remedy:
      "Run `katib-hydrate lock` on this function's own output, from before any later namePrefix or nameSuffix.",
    why: 'A new Experiment is protected only once the lock has it, under the name that the function sees.',
  },
} as const satisfies Catalogue;
