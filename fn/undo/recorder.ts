import type { Resource } from '../krm/resource';
import { Revision } from '../krm/revision';
import type { Editor, Step } from '../text/edit/editor';
import { at, isEmptyCollection, type Path, samePath } from '../text/json';
import { changeOf, spellingOf } from './change';
import { ANNOTATIONS, type Change, RECORD_PATH, type UndoRecord, writeRecord } from './record';
import { Undo } from './undo';

/** Edits one object's source, and notes what it will take to undo that. */
export class Recorder {
  readonly revision: Revision;
  readonly changes: Change[] = [];
  /** The strings that were edited as YAML. */
  private readonly documents: Path[] = [];

  constructor(private readonly resource: Resource) {
    this.revision = new Revision(resource, resource.source);
  }

  edit(build: (editor: Editor) => void): void {
    this.revision.edit(build, (step) => this.note(step));
  }

  /** Adds the record to the object, or a mark in its place. */
  finish(head: Pick<UndoRecord, 'source' | 'pod'>, isUndoable: boolean): void {
    this.edit((editor) => editor.ensure(ANNOTATIONS, {}));
    const text = writeRecord({
      ...head,
      changes: isUndoable ? [...this.spellings(), ...this.changes] : undefined,
      emptyAnnotations: isEmptyCollection(at(this.resource.source, ...ANNOTATIONS)),
    });
    this.revision.edit((editor) => editor.set(RECORD_PATH, text));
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
    const undoing = new Revision(resource, this.revision.value);
    undoing.edit((editor) => new Undo(editor, changes).run());
    return documents
      .map((path) => spellingOf(path, resource.source, undoing.value))
      .filter((change) => change !== undefined);
  }
}
