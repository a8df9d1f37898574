import type { Resource } from '../krm/resource';
import type { Editor, Step } from '../text/edit/editor';
import { at, isEmptyCollection, type Path, samePath, sameValue } from '../text/json';
import { changeOf, spellingOf } from './change';
import { type Mark, writeMark } from './mark';
import { ANNOTATIONS, type Change, RECORD_PATH, type UndoRecord, writeRecord } from './record';
import { Undo } from './undo';

/** Edits one object, and notes what it will take to undo that. */
export class Recorder {
  readonly changes: Change[] = [];
  /** The strings that were edited as YAML. */
  private readonly documents: Path[] = [];

  constructor(private readonly resource: Resource) {}

  edit(build: (editor: Editor) => void): void {
    this.resource.edit(build, (step) => {
      this.note(step);
    });
  }

  /** Edits that an earlier run made, which also noted how to undo them. */
  repeat(build: (editor: Editor) => void, changes: readonly Change[]): void {
    this.resource.edit(build);
    this.changes.push(...changes);
  }

  /** Adds the record to the object, if anything has changed. */
  finish(edition: UndoRecord['edition']): void {
    if (this.changes.length === 0) return;
    this.edit((editor) => {
      editor.ensure(ANNOTATIONS, {});
    });
    this.annotate(
      writeRecord({
        edition,
        changes: [...this.spellings(), ...this.changes],
        emptyAnnotations: isEmptyCollection(at(this.resource.source, ...ANNOTATIONS)),
      }),
    );
  }

  /** The same with a mark in place of the record. */
  finishWithMark(mark: Mark): void {
    if (!sameValue(this.resource.value, this.resource.source)) this.annotate(writeMark(mark));
  }

  private annotate(text: string): void {
    this.resource.edit((editor) => {
      editor.set(RECORD_PATH, text);
    });
  }

  private note(step: Step): void {
    const { operation, before, document } = step;
    if (document && !this.documents.some((known) => samePath(known, document)))
      this.documents.push(document);
    // Orchestrators add and strip this map around each run, so recording it would make runs differ.
    const isRoutine =
      operation.op === 'add' &&
      samePath(operation.path, ANNOTATIONS) &&
      !isEmptyCollection(at(before, 'metadata'));
    if (!isRoutine) this.changes.push(changeOf(step));
  }

  private spellings(): Change[] {
    const { resource, documents, changes } = this;
    if (documents.length === 0) return [];
    const undone = resource.tryOut(resource.value, (editor) => {
      new Undo(editor, changes).run();
    });
    return documents
      .map((path) => spellingOf(path, resource.source, undone))
      .filter((change) => change !== undefined);
  }
}
