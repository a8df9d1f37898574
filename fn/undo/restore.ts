import { fail } from '../findings/finding';
import type { Resource } from '../krm/resource';
import { isEmptyCollection } from '../text/json';
import { ANNOTATIONS, readRecord, RECORD_ANNOTATION, RECORD_PATH, type UndoRecord } from './record';
import { Undo } from './undo';

function recordOf(resource: Resource): UndoRecord | undefined {
  const text = resource.annotation(RECORD_ANNOTATION);
  const record = text === undefined ? undefined : readRecord(text);
  return typeof record === 'string'
    ? fail('unreadable-record', resource.place(RECORD_PATH), { problem: record })
    : record;
}

/** The edition that hydrated an object, if one did. */
export function recordedEdition(resource: Resource): UndoRecord['edition'] | undefined {
  return recordOf(resource)?.edition;
}

/** Takes the last hydration out of an object, if it has one, which gives the object its `source`. */
export function restoreSource(resource: Resource): void {
  const record = recordOf(resource);
  if (!record) return;
  resource.restore((editor) => {
    editor.remove(RECORD_PATH);
    new Undo(editor, record.changes, resource).run();
    if (!record.emptyAnnotations && isEmptyCollection(editor.get(ANNOTATIONS)))
      editor.remove(ANNOTATIONS);
  });
}
