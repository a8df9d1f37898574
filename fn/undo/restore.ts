import { fail } from '../findings/finding';
import type { Resource } from '../krm/resource';
import { isEmptyCollection } from '../text/json';
import { ANNOTATIONS, readRecord, RECORD_ANNOTATION, RECORD_PATH } from './record';
import { Undo } from './undo';

/** Takes the last hydration out of an object, if it has one, which gives the object its `source`. */
export function restoreSource(resource: Resource): void {
  const text = resource.annotation(RECORD_ANNOTATION);
  if (text === undefined) return;
  const record = readRecord(text);
  if (typeof record === 'string')
    fail('unreadable-record', resource.place(RECORD_PATH), { problem: record });
  resource.restore((editor) => {
    editor.remove(RECORD_PATH);
    new Undo(editor, record.changes, resource).run();
    if (!record.emptyAnnotations && isEmptyCollection(editor.get(ANNOTATIONS)))
      editor.remove(ANNOTATIONS);
  });
}
