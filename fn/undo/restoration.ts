import { fail, Failure, finding, type Finding } from '../findings/finding';
import { Resource } from '../krm/resource';
import { Revision } from '../krm/revision';
import type { StoredResource } from '../krm/stored-resource';
import { isMap, type Json, type Path, stringAt } from '../text/json';
import { hashOf } from './hash';
import { LeftoverRemover } from './leftover-remover';
import { findLeftovers } from './leftovers';
import {
  type Change,
  nameOfStep,
  readRecord,
  RECORD_ANNOTATION,
  RECORD_PATH,
  type Steps,
  stepsOf,
  type UndoRecord,
} from './record';
import { type Mismatch, type Undo, undoHydration } from './undo';

/**
 * The undo stage for one object: it takes out what the last hydration added, which leaves the source.
 * The constructor throws a finding if the object has generated text that it cannot undo, unless
 * `force` is set.
 */
export class Restoration {
  readonly resource: Resource;
  /** The edits that lead back to the source, if the object needs any. */
  readonly revision: Revision | undefined;
  /** The object's undo record, if it has one that lists changes. */
  readonly record: UndoRecord | undefined;
  private readonly undo: Undo | undefined;
  /** Descriptions of what `force` removed without a record to go by. It is undefined if that was not needed. */
  private readonly removedLeftovers: readonly string[] | undefined;

  constructor(
    stored: StoredResource,
    private readonly force: boolean,
    namespace?: string,
  ) {
    const annotation = stored.annotation(RECORD_ANNOTATION);
    if (annotation !== undefined) {
      this.record = readUsableRecord(stored, annotation, force);
      this.revision = new Revision(stored, stored.stored);
      this.undo = this.revision.edit((editor) =>
        undoHydration(editor, this.record, { leavesUsersValues: force }),
      );
    }

    const hasUnusableRecord = annotation !== undefined && this.record === undefined;
    const leftovers = findLeftovers(stored, this.revision?.value);
    if (force && (leftovers.length > 0 || hasUnusableRecord)) {
      this.revision ??= new Revision(stored, stored.stored);
      this.removedLeftovers = this.revision.edit((editor) =>
        new LeftoverRemover(editor).remove(leftovers),
      );
    }
    this.resource = new Resource(stored, namespace, this.revision?.value);
    if (force || leftovers.length === 0) return;
    // If generated text was edited, that is probably why some was left over, so it is reported first.
    const unrecorded = finding('generated-text-unrecorded', stored.place(leftovers[0]), {});
    throw new Failure(this.findings()[0] ?? unrecorded);
  }

  /** Whether the text that the last hydration put into the spec was all there, unedited. */
  get hasIntactSpec(): boolean {
    return !this.removedLeftovers && !this.undo?.mismatches.some(({ path }) => path[0] === 'spec');
  }

  /** The changes of the last hydration that were still in the object. */
  get undone(): readonly Change[] {
    return this.undo?.undone ?? [];
  }

  /**
   * Reports the user's edits to generated text, which undoing loses: as errors, or as warnings under
   * `--force`. `regenerated` has the changes of this run's hydration. An edit is not lost if those make
   * the same text, as they do after a merge or a new image tag.
   */
  findings(regenerated?: readonly Change[]): Finding[] {
    const { resource, removedLeftovers } = this;
    const lost = (this.undo?.mismatches ?? []).filter(
      (mismatch) => !regenerated || !isReproducedBy(regenerated, mismatch),
    );
    if (!this.force) {
      return lost.map(({ path, what }) =>
        finding('generated-text-edited', resource.place(path), { what }),
      );
    }
    const warn = (what: string, path?: Path) =>
      finding('generated-text-dropped', resource.place(path), { what });
    const warnings = lost.map((mismatch) => warn(describeLostEdit(mismatch), mismatch.path));
    if (removedLeftovers) warnings.push(warn(describeRemovedLeftovers(removedLeftovers)));
    return warnings;
  }
}

/** A damaged record or a mark cannot be undone. That is an error, or with `force` it gives undefined. */
function readUsableRecord(
  stored: StoredResource,
  annotation: string,
  force: boolean,
): UndoRecord | undefined {
  const record = readRecord(annotation);
  if (typeof record !== 'string' && record.changes) return record;
  if (force) return undefined;
  const place = stored.place(RECORD_PATH);
  if (typeof record === 'string') return fail('unreadable-record', place, { problem: record });
  return fail('no-undo-record', place, {});
}

/**
 * The last key or item name in a change's path, which stays the same if a container above it is
 * renamed. Items without a name are skipped, so all the words of a command give `command`.
 */
export function changedFieldName(steps: Steps): string {
  return nameOfStep(steps.findLast((step) => !/^\d+$/.test(step)) ?? '');
}

/** Whether this run's changes give the same result as the user's edit to generated text, so that the edit is not lost. */
function isReproducedBy(regenerated: readonly Change[], mismatch: Mismatch): boolean {
  const { steps, dropped: editedValues } = mismatch;
  const toSameField = regenerated.filter(
    (change) => changedFieldName(stepsOf(change)) === changedFieldName(steps),
  );
  // With no edited value, the user removed the field. That is reproduced if this run leaves it out too.
  if (editedValues.length === 0) return toSameField.length === 0;
  const writtenHashes = toSameField.map(writtenHash);
  return editedValues.every((value) => writtenHashes.includes(hashOf(value)));
}

/** The hash of the value that a change wrote, for the kinds of change that record one. */
function writtenHash(change: Change): string | undefined {
  if (change[0] === 'add' || change[0] === 'set' || change[0] === 'spell') return change[2];
  return undefined;
}

function describeLostEdit({ what, dropped }: Mismatch): string {
  if (dropped.length > 0) return `took out this edited text: ${formatDroppedValues(dropped)}`;
  return `passed over generated text that was ${what}; what is here now counts as yours`;
}

function describeRemovedLeftovers(removed: readonly string[]): string {
  const list = [...new Set(removed)].join(', ') || 'nothing but the annotation';
  return `had no undo record to go by, and took out ${list}. Any other generated labels, annotations and fields stay, and now count as yours`;
}

/**
 * Formats values for a message. A container's scripts are left out, because their length would hide
 * the rest. So are the values of environment variables, which may be secret.
 */
function formatDroppedValues(values: readonly Json[]): string {
  if (values.length > 1) return JSON.stringify(values);
  const [only] = values;
  if (!isMap(only)) return JSON.stringify(only);
  const isVariable = 'value' in only;
  return JSON.stringify(isVariable ? withHiddenValue(only) : only, (key, value: Json) => {
    if (key === 'env') return [value].flat().map(withHiddenValue);
    return typeof value === 'string' && value.includes('\n') ? '(a script)' : value;
  });
}

/** A malformed item of `env` may have a secret anywhere, as `TOKEN=abc` does. So only a name is shown, up to any `=`. */
function withHiddenValue(variable: Json): Json {
  const name = stringAt(variable, 'name')?.replace(/=.*/s, '');
  return name === undefined ? '(hidden)' : { name, value: '(hidden)' };
}
