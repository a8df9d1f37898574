/** What a remembered Experiment was hydrated from, and what hydration added to it. */
import type { Locator } from '../findings/finding';
import { Revision } from '../krm/revision';
import type { Step } from '../text/edit/editor';
import { type JsonMap, mapAt, sameValue, stringAt } from '../text/json';
import { hashOf } from '../undo/hash';
import { NAME_PATH, recordOf, renames, type UndoRecord } from '../undo/record';
import { sourceHash } from '../undo/source-hash';
import { type Mismatch, Undo, undoIn } from '../undo/undo';
import { type Addition, additionsUndoneBy } from './additions';
import { immutableSpec } from './stored-spec';

/** An Experiment as it was delivered, or as it is in a cluster. */
export interface Remembered extends Locator {
  name: string;
  namespace: string | undefined;
  stored: JsonMap;
  /** One that was rebuilt from a lock has no record to tell this. */
  origin?: Origin;
}

export interface Origin {
  /** One that was never hydrated is its own source. A mark hides both this and the additions. */
  source: JsonMap | undefined;
  additions: readonly Addition[];
  isMarked: boolean;
  pod: UndoRecord['pod'];
  /** Generated text that was edited after hydration. */
  mismatches: readonly Mismatch[];
}

const origins = new WeakMap<Remembered, Origin>();

export function originOf(experiment: Remembered): Origin {
  const origin = experiment.origin ?? origins.get(experiment) ?? readOrigin(experiment);
  origins.set(experiment, origin);
  return origin;
}

function readOrigin(experiment: Remembered): Origin {
  const record = recordOf(experiment);
  const untouched = { additions: [], isMarked: false, pod: record?.pod, mismatches: [] };
  if (!record) return { ...untouched, source: experiment.stored };
  if (!record.changes) return { ...untouched, source: undefined, isMarked: true };

  // A `spell` only gives the user's own text its spelling back, so it is no addition of ours.
  const spellings = record.changes.filter(([kind]) => kind === 'spell');
  const changes = record.changes.filter(([kind]) => kind !== 'spell');
  const steps: Step[] = [];
  const revision = new Revision(experiment, experiment.stored);
  const { mismatches } = revision.edit(
    (editor) => undoIn(editor, { ...record, changes }),
    (step) => steps.push(step),
  );
  revision.edit((editor) => new Undo(editor, spellings).run());
  return { ...untouched, source: revision.value, additions: additionsUndoneBy(steps), mismatches };
}

/** Whether it has a field that only an API server or Katib fills in. */
export function isFromCluster({ stored }: Remembered): boolean {
  return (
    stringAt(stored, 'metadata', 'uid') !== undefined ||
    createdAt(stored) !== undefined ||
    Object.keys(mapAt(stored, 'status')).length > 0
  );
}

export function createdAt(experiment: JsonMap): string | undefined {
  return stringAt(experiment, 'metadata', 'creationTimestamp');
}

/** The hash of its source as its record has it. Before version 3 no record had one by this rule. */
export function recordedHash(experiment: Remembered): string | undefined {
  const record = recordOf(experiment);
  return record && record.version >= 3 ? record.source : undefined;
}

/**
 * What undoing leaves of it, unless that shows that its file was edited after hydration, as by a
 * search and replace. Our additions were never made for the edited source. A cluster's copy counts
 * all the same, since it is what runs.
 */
export function trustedSource(experiment: Remembered): JsonMap | undefined {
  const { source } = originOf(experiment);
  const recorded = recordedHash(experiment);
  const isEdited = source && recorded !== undefined && recorded !== sourceHash(source);
  return isEdited && !isFromCluster(experiment) ? undefined : source;
}

/** Whether an Experiment was made from this source, or from one that Katib cannot tell from it. */
export function isMadeFrom(experiment: Remembered, source: JsonMap): boolean {
  const record = recordOf(experiment);
  const name = stringAt(source, ...NAME_PATH);
  if (recordedHash(experiment) === sourceHash(source)) {
    // A suffix that another tool has added since is no name of ours. A mark does not tell.
    return experiment.name === name || (record?.changes?.some(renames) ?? true);
  }
  if (record?.version === 2 && !record.changes) {
    const isNamesake = (record.name ?? hashOf(experiment.name)) === hashOf(name);
    return isNamesake && record.source === hashOf(immutableSpec(source));
  }
  const own = trustedSource(experiment);
  if (own === undefined || stringAt(own, ...NAME_PATH) !== name) return false;
  return sameValue(immutableSpec(own), immutableSpec(source));
}
