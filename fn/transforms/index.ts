import { configOf } from '../config/object-config';
import type { Finding } from '../findings/finding';
import type { Resource } from '../krm/resource';
import type { Run } from '../plan';
import { markFor } from '../plan/live/experiments';
import { reshape } from '../text/edit/reshape';
import type { Change } from '../undo/record';
import { Recorder } from '../undo/recorder';
import { addDependencies } from './depends-on';
import { defaultExperiments } from './experiment-defaults';
import { configureKatib, mirrorCollectors } from './katib-config';
import { renameExperiments } from './names';
import { labelNamespaces } from './namespaces';
import { addSyncWaves } from './sync-waves';
import type { Transform } from './transform';
import { hydrateTrials } from './trials';
import { optOutOfWebhooks } from './webhooks';

const TRANSFORMS: readonly Transform[] = [
  labelNamespaces,
  configureKatib,
  mirrorCollectors,
  hydrateTrials,
  defaultExperiments,
  optOutOfWebhooks,
  addSyncWaves,
  addDependencies,
  // Last, since a name holds a hash of what the others have made.
  renameExperiments,
];

export interface Transformed {
  findings: Finding[];
  changesTo: (resource: Resource) => readonly Change[];
}

/** Applies each transform's patches, and leaves on each object the record of how to undo them. */
export function transform(run: Run): Transformed {
  const findings: Finding[] = [];
  const recorders = new Map<Resource, Recorder>();
  const recorderOf = (resource: Resource) => {
    const recorder = recorders.get(resource) ?? new Recorder(resource);
    recorders.set(resource, recorder);
    return recorder;
  };

  for (const [experiment, { labels, before, after, changes = [] }] of run.kept) {
    recorderOf(experiment).edit((editor) => {
      editor.setAll(['metadata', 'labels'], labels);
    });
    recorderOf(experiment).repeat((editor) => {
      reshape(editor, ['spec'], before, after);
    }, changes);
  }
  for (const next of TRANSFORMS) {
    for (const result of [...next(run)]) {
      if ('code' in result) findings.push(result);
      else recorderOf(result.resource).edit(result.edit);
    }
  }
  for (const [resource, recorder] of recorders) {
    const config = configOf(resource, run.config);
    const kept = run.kept.get(resource);
    const edition = kept?.edition ?? 2;
    if (config.undoRecord && (!kept || kept.changes)) recorder.finish(edition);
    else recorder.finishWithMark(markFor(resource, edition));
  }
  return { findings, changesTo: (resource) => recorders.get(resource)?.changes ?? [] };
}
