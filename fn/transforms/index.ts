import { configOf } from '../config/object-config';
import type { Finding } from '../findings/finding';
import type { Resource } from '../krm/resource';
import type { Run } from '../plan';
import { reshape } from '../text/edit/reshape';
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

/** Applies each transform's patches, and leaves on each object the record of how to undo them. */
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
  const run = { ...planned, inventory };

  for (const [experiment, { labels, before, after, changes = [] }] of run.kept) {
    recorderOf(experiment).edit((editor) => editor.setAll(['metadata', 'labels'], labels));
    recorderOf(experiment).repeat((editor) => reshape(editor, ['spec'], before, after), changes);
  }
  for (const next of TRANSFORMS) {
    for (const result of [...next(run)]) {
      if ('code' in result) findings.push(result);
      else recorderOf(result.resource).edit(result.edit);
    }
  }

  // An Experiment gets a record even if it needs no change, for the next run to know it by.
  inventory.active(inventory.experiments).forEach(recorderOf);
  for (const [resource, recorder] of recorders) {
    const isExperiment = resource.is('kubeflow.org', 'Experiment');
    if (!isExperiment && recorder.changes.length === 0) continue;
    const kept = run.kept.get(resource);
    recorder.finish(
      { source: isExperiment ? sourceHash(resource.source) : undefined, pod: kept?.pod },
      configOf(resource, run.config).undoRecord && (!kept || kept.changes !== undefined),
    );
  }
  return { run, findings, recorders };
}
