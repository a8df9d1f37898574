/**
 * A remembered Experiment's origin: the source that it was hydrated from, and what hydration added.
 * Both are found by undoing the changes in its undo record.
 *
 * Under `undoRecord: false` the annotation has the source's hash but no changes. Such an annotation
 * is called a mark, and a marked Experiment cannot be undone.
 */
import type { Locator } from '../findings/finding';
import { Revision } from '../krm/revision';
import type { Step } from '../text/edit/editor';
import { type JsonMap, mapAt, sameValue, stringAt } from '../text/json';
import { hashOf } from '../undo/hash';
import { isRename, NAME_PATH, recordOf, type UndoRecord } from '../undo/record';
import { sourceHash } from '../undo/source-hash';
import { type Mismatch, Undo, undoHydration } from '../undo/undo';
import { type Addition, additionsUndoneBy } from './additions';
import { immutableSpec } from './stored-spec';

/** An Experiment as it was delivered, or as it is in a cluster. */
export interface RememberedExperiment extends Locator {
  name: string;
  namespace: string | undefined;
  stored: JsonMap;
  /** Set on an Experiment that was rebuilt from a lock, since that has no undo record to read. */
  origin?: Origin;
}

export interface Origin {
  /** An Experiment that was never hydrated is its own source. Undefined for a marked Experiment. */
  source: JsonMap | undefined;
  /** Empty for a marked Experiment. */
  additions: readonly Addition[];
  isMarked: boolean;
  /** The design of its pod, if a release before 0.3 wrote the pod. */
  pod: UndoRecord['pod'];
  /** Generated text that was edited after hydration. */
  mismatches: readonly Mismatch[];
}

const origins = new WeakMap<RememberedExperiment, Origin>();

export function originOf(experiment: RememberedExperiment): Origin {
  const origin = experiment.origin ?? origins.get(experiment) ?? readOrigin(experiment);
  origins.set(experiment, origin);
  return origin;
}

function readOrigin(experiment: RememberedExperiment): Origin {
  const record = recordOf(experiment);
  const defaults = { additions: [], isMarked: false, pod: record?.pod, mismatches: [] };
  if (!record) return { ...defaults, source: experiment.stored };
  if (!record.changes) return { ...defaults, source: undefined, isMarked: true };

  // A `spell` change only restores the formatting of the user's own text, so it is not an addition.
  const formatChanges = record.changes.filter(([kind]) => kind === 'spell');
  const changes = record.changes.filter(([kind]) => kind !== 'spell');
  const steps: Step[] = [];
  const revision = new Revision(experiment, experiment.stored);
  const { mismatches } = revision.edit(
    (editor) => undoHydration(editor, { ...record, changes }),
    (step) => steps.push(step),
  );
  revision.edit((editor) => new Undo(editor, formatChanges).run());
  return { ...defaults, source: revision.value, additions: additionsUndoneBy(steps), mismatches };
}

/** Whether an Experiment has a field that only an API server or Katib fills in. */
export function isFromCluster({ stored }: RememberedExperiment): boolean {
  return (
    stringAt(stored, 'metadata', 'uid') !== undefined ||
    createdAt(stored) !== undefined ||
    Object.keys(mapAt(stored, 'status')).length > 0
  );
}

export function createdAt(experiment: JsonMap): string | undefined {
  return stringAt(experiment, 'metadata', 'creationTimestamp');
}

/** The source's hash in the undo record. Records before version 3 have none, or one by another rule. */
export function recordedSourceHash(experiment: RememberedExperiment): string | undefined {
  const record = recordOf(experiment);
  return record && record.version >= 3 ? record.source : undefined;
}

/**
 * The source that undoing gives, or undefined if that no longer has the recorded hash. The file was
 * then edited after hydration, as by a search and replace, and the additions were never made for
 * the edited source. A copy from a cluster is trusted all the same, since that copy is what runs.
 */
export function trustedSource(experiment: RememberedExperiment): JsonMap | undefined {
  const { source } = originOf(experiment);
  const recorded = recordedSourceHash(experiment);
  const wasEdited = source && recorded !== undefined && recorded !== sourceHash(source);
  return wasEdited && !isFromCluster(experiment) ? undefined : source;
}

/** Whether an Experiment was made from this source, or from a source that is the same to Katib. */
export function isMadeFrom(experiment: RememberedExperiment, source: JsonMap): boolean {
  const record = recordOf(experiment);
  const sourceName = stringAt(source, ...NAME_PATH);

  if (recordedSourceHash(experiment) === sourceHash(source)) {
    if (experiment.name === sourceName) return true;
    // Another name counts only if hydration gave it, and not if another tool added a suffix later.
    // A mark does not say which of the two happened, so it is taken for hydration's.
    return record?.changes?.some(isRename) ?? true;
  }

  // A mark of version 2 has one hash of the source's spec, and another of its name if that differs.
  if (record?.version === 2 && !record.changes) {
    const hasSameName = (record.name ?? hashOf(experiment.name)) === hashOf(sourceName);
    return hasSameName && record.source === hashOf(immutableSpec(source));
  }

  const undone = trustedSource(experiment);
  if (undone === undefined || stringAt(undone, ...NAME_PATH) !== sourceName) return false;
  return sameValue(immutableSpec(undone), immutableSpec(source));
}
