import { configOf } from '../config/object-config';
import type { Finding } from '../findings/finding';
import type { Resource } from '../krm/resource';
import { restoreSpec, unlessRefused } from '../memory/kept';
import { originOf } from '../memory/origin';
import type { Run } from '../plan';
import { Recorder } from '../undo/recorder';
import { sourceHash } from '../undo/source-hash';
import { addDependencies } from './depends-on';
import { defaultExperiments } from './experiment-defaults';
import { configureKatib } from './katib-config';
import { renameExperiments } from './names';
import { labelNamespaces } from './namespaces';
import { addSyncWaves } from './sync-waves';
import type { Transform } from './transform';
import { hydrateTrials } from './trials';
import { watchTrialKinds } from './watched-kinds';
import { honourOptOuts, optOutWorkloads } from './webhooks';

const TRANSFORMS: readonly Transform[] = [
  labelNamespaces,
  configureKatib,
  watchTrialKinds,
  hydrateTrials,
  defaultExperiments,
  honourOptOuts,
  optOutWorkloads,
  addSyncWaves,
  addDependencies,
  // Last, since the others may write references to a name.
  renameExperiments,
];

export interface Transformed {
  /** The run, with the hydrated values in its inventory. */
  run: Run;
  findings: Finding[];
  recorders: ReadonlyMap<Resource, Recorder>;
}

/** Applies each transform's patches, and notes how to undo them. */
export function transform(planned: Run): Transformed {
  const findings: Finding[] = [];
  const recorders = new Map<Resource, Recorder>();
  const recorderOf = (resource: Resource) => {
    const recorder = recorders.get(resource) ?? new Recorder(resource);
    recorders.set(resource, recorder);
    return recorder;
  };
  const inventory = planned.inventory.withValues(
    (resource) => recorders.get(resource)?.revision.value,
  );
  const run = { ...planned, inventory, refused: new Set(planned.refused) };

  for (const [experiment, { remembered }] of run.kept)
    recorderOf(experiment).edit((editor) => restoreSpec(editor, remembered));
  for (const next of TRANSFORMS) {
    for (const result of [...next(run)]) {
      if ('code' in result) findings.push(result);
      else unlessRefused(result.resource, run, () => recorderOf(result.resource).edit(result.edit));
    }
  }

  // An Experiment gets a record even if it needs no change, for the next run to know it by.
  inventory.active(inventory.experiments).forEach(recorderOf);
  return { run, findings, recorders };
}

/** Leaves on each object the record of how to undo its edits. */
export function addRecords({ run, recorders }: Transformed): void {
  for (const [resource, recorder] of recorders) {
    const isExperiment = resource.is('kubeflow.org', 'Experiment');
    if (!isExperiment && recorder.changes.length === 0) continue;
    const kept = run.kept.get(resource);
    const origin = kept && originOf(kept.remembered);
    recorder.finish(
      { source: isExperiment ? sourceHash(resource.source) : undefined, pod: origin?.pod },
      configOf(resource, run.config).undoRecord && !origin?.isMarked,
    );
  }
}
