import type { Resource } from '../krm/resource';
import type { Editor } from '../text/edit/editor';
import { isEmptyCollection } from '../text/json';
import { type Mark, readMark } from './mark';
import { ANNOTATIONS, readRecord, RECORD_ANNOTATION, RECORD_PATH, type UndoRecord } from './record';
import { Undo } from './undo';

export function markOf(resource: Resource): Mark | undefined {
  const text = resource.annotation(RECORD_ANNOTATION);
  return text === undefined ? undefined : readMark(text);
}

/** An object's record, or the end of a sentence that says why it cannot be read. A mark is no record. */
export function recordOf(resource: Resource): UndoRecord | string | undefined {
  const text = resource.annotation(RECORD_ANNOTATION);
  return text === undefined || readMark(text) ? undefined : readRecord(text);
}

/** Takes a hydration out of an object, with the annotation that tells of it. */
export function undoIn(editor: Editor, record?: UndoRecord): Undo {
  editor.remove(RECORD_PATH);
  const undo = new Undo(editor, record?.changes ?? []).run();
  if (!record?.emptyAnnotations && isEmptyCollection(editor.get(ANNOTATIONS)))
    editor.remove(ANNOTATIONS);
  return undo;
}
