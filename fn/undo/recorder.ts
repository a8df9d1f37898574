import type { Resource } from '../krm/resource';
import { Revision } from '../krm/revision';
import type { Editor, Step } from '../text/edit/editor';
import { isEmptyCollection, type Path, samePath, valueAt } from '../text/json';
import { buildFormattingChange, changeOf } from './change';
import { ANNOTATIONS_PATH, type Change, RECORD_PATH, type UndoRecord, writeRecord } from './record';
import { Undo } from './undo';

/** Edits one object's source, and records each edit so that a later run can undo it. */
export class Recorder {
  readonly revision: Revision;
  readonly changes: Change[] = [];
  /** The paths of the strings whose embedded YAML was edited. */
  private readonly editedDocuments: Path[] = [];

  constructor(private readonly resource: Resource) {
    this.revision = new Revision(resource, resource.source);
  }

  edit(build: (editor: Editor) => void): void {
    this.revision.edit(build, (step) => this.recordStep(step));
  }

  /** Adds the undo record to the object. Unless `isUndoable`, that is only a mark, which lists no changes. */
  addRecord(head: Pick<UndoRecord, 'source' | 'pod'>, isUndoable: boolean): void {
    this.edit((editor) => editor.ensure(ANNOTATIONS_PATH, {}));
    const text = writeRecord({
      ...head,
      // The formatting changes come first, so that they are undone last.
      changes: isUndoable ? [...this.formattingChanges(), ...this.changes] : undefined,
      emptyAnnotations: isEmptyCollection(valueAt(this.resource.source, ...ANNOTATIONS_PATH)),
    });
    this.revision.edit((editor) => editor.set(RECORD_PATH, text));
  }

  private recordStep(step: Step): void {
    const { operation, before, document } = step;
    if (document && !this.editedDocuments.some((known) => samePath(known, document))) {
      this.editedDocuments.push(document);
    }
    // Orchestrators add and strip the map of annotations around each run, so recording that it was
    // added would make the record differ between runs. The exception is empty metadata, which may
    // have been added too, and can be removed only once this map is gone.
    const addsAnnotations = operation.op === 'add' && samePath(operation.path, ANNOTATIONS_PATH);
    if (addsAnnotations && !isEmptyCollection(valueAt(before, 'metadata'))) return;
    this.changes.push(changeOf(step));
  }

  /** Tries undoing the edits, and returns a change for each embedded document that does not get its exact text back. */
  private formattingChanges(): Change[] {
    const { resource, editedDocuments, changes } = this;
    if (editedDocuments.length === 0) return [];
    const undone = new Revision(resource, this.revision.value);
    undone.edit((editor) => new Undo(editor, changes).run());
    return editedDocuments
      .map((path) => buildFormattingChange(path, resource.source, undone.value))
      .filter((change) => change !== undefined);
  }
}
