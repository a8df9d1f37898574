/** What an Experiment in a memory was hydrated from. */
import type { Locator } from '../findings/finding';
import { Revision } from '../krm/revision';
import { type JsonMap, sameValue, stringAt } from '../text/json';
import { hashOf } from '../undo/hash';
import { recordOf, renames, type UndoRecord, VERSION } from '../undo/record';
import { sourceHash } from '../undo/source-hash';
import { undoIn } from '../undo/undo';
import { immutableSpec } from './stored-spec';

/** An Experiment as it was applied, or is in a cluster. */
export interface Remembered extends Locator {
  name: string;
  namespace: string | undefined;
  stored: JsonMap;
}

export interface Origin {
  record: UndoRecord | undefined;
  /** Unknown under a mark. One that was never hydrated is its own source. */
  source: JsonMap | undefined;
}

export function originOf(experiment: Remembered): Origin {
  const record = recordOf(experiment);
  if (!record?.changes) return { record, source: record ? undefined : experiment.stored };
  const revision = new Revision(experiment, experiment.stored);
  revision.edit((editor) => undoIn(editor, record));
  return { record, source: revision.value };
}

/** Whether an Experiment was made from this source, or from one that Katib cannot tell from it. */
export function isMadeFrom(experiment: Remembered, source: JsonMap): boolean {
  const record = recordOf(experiment);
  const name = stringAt(source, 'metadata', 'name');
  const isNamesake = (other: JsonMap) => stringAt(other, 'metadata', 'name') === name;
  // A suffix that another tool has added since is no name of ours.
  const hasOurName = experiment.name === name || (record?.changes?.some(renames) ?? true);
  if (record?.version === VERSION && record.source === sourceHash(source)) return hasOurName;
  if (record?.version === 2 && !record.changes)
    return (
      (record.name ?? hashOf(experiment.name)) === hashOf(name) &&
      record.source === hashOf(immutableSpec(source))
    );
  const own = originOf(experiment).source;
  return (
    own !== undefined && isNamesake(own) && sameValue(immutableSpec(own), immutableSpec(source))
  );
}
