/** The transform stage: it runs each transform in turn, applies its patches, and records how to undo them. */
import { configForObject } from '../config/object-config';
import type { Finding } from '../findings/finding';
import type { Resource } from '../krm/resource';
import { restoreSpec, tryHydrationStep } from '../memory/kept';
import { originOf } from '../memory/origin';
import type { Run } from '../plan';
import { Recorder } from '../undo/recorder';
import { sourceHash } from '../undo/source-hash';
import { addDependencies } from './depends-on';
import { addExperimentDefaults } from './experiment-defaults';
import { configureKatibCollectors } from './katib-config';
import { renameExperiments } from './names';
import { labelNamespaces } from './namespaces';
import { addSyncWaves } from './sync-waves';
import type { Transform } from './transform';
import { hydrateTrials } from './trials';
import { watchTrialKinds } from './watched-kinds';
import { addOptOutsToWebhooks, optOutWorkloads } from './webhooks';

const TRANSFORMS: readonly Transform[] = [
  labelNamespaces,
  configureKatibCollectors,
  watchTrialKinds,
  hydrateTrials,
  addExperimentDefaults,
  addOptOutsToWebhooks,
  optOutWorkloads,
  addSyncWaves,
  addDependencies,
  // Renaming comes last, because the other transforms may write references to an Experiment's name.
  renameExperiments,
];

export interface Transformed {
  /** The run, with the hydrated values in its inventory. */
  run: Run;
  findings: Finding[];
  /** The edits of each object that was patched, and of every Experiment that was not skipped. */
  recorders: ReadonlyMap<Resource, Recorder>;
}

export function applyTransforms(planned: Run): Transformed {
  const findings: Finding[] = [];
  const recorders = new Map<Resource, Recorder>();
  const ensureRecorder = (resource: Resource) => {
    const recorder = recorders.get(resource) ?? new Recorder(resource);
    recorders.set(resource, recorder);
    return recorder;
  };
  // Through this inventory, each transform sees the edits of the transforms before it.
  const inventory = planned.inventory.withValues(
    (resource) => recorders.get(resource)?.revision.value,
  );
  const run = { ...planned, inventory, refused: new Set(planned.refused) };

  // A kept Experiment has no plan. It gets back the spec that it has in the cluster.
  for (const [experiment, { remembered }] of run.kept) {
    ensureRecorder(experiment).edit((editor) => restoreSpec(editor, remembered));
  }

  for (const transform of TRANSFORMS) {
    // Run the transform to its end first, so that it does not see its own patches.
    const results = [...transform(run)];
    for (const result of results) {
      if ('code' in result) {
        findings.push(result);
        continue;
      }
      const { resource, edit } = result;
      tryHydrationStep(resource, run, () => ensureRecorder(resource).edit(edit));
    }
  }

  // Even an unchanged Experiment gets an undo record, which tells the next run that it was hydrated.
  for (const experiment of inventory.editableAmong(inventory.experiments)) {
    ensureRecorder(experiment);
  }
  return { run, findings, recorders };
}

/** Writes the undo record on each object that was changed, and on every Experiment that was not skipped. */
export function addUndoRecords({ run, recorders }: Transformed): void {
  for (const [resource, recorder] of recorders) {
    const isExperiment = resource.is('kubeflow.org', 'Experiment');
    if (!isExperiment && recorder.changes.length === 0) continue;
    const kept = run.kept.get(resource);
    const origin = kept && originOf(kept.remembered);
    const source = isExperiment ? sourceHash(resource.source) : undefined;
    // A kept Experiment that was first hydrated with `undoRecord: false` stays that way.
    const isUndoable = configForObject(resource, run.config).undoRecord && !origin?.isMarked;
    recorder.addRecord({ source, pod: origin?.pod }, isUndoable);
  }
}
