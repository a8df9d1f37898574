import { diffArrays } from 'diff';
import { childAt, isMap, type Json, type Path, sameValue, valueAt } from '../json';
import type { Editor } from './editor';

/**
 * Makes the edits at `path` that turn `before` into `after`. What the two have in common is not
 * touched, so it retains its formatting and comments, and may even be missing from the edited value.
 */
export function applyDifference(
  editor: Editor,
  path: Path,
  before: Json | undefined,
  after: Json | undefined,
): void {
  if (sameValue(before, after)) return;
  if (after === undefined) {
    editor.remove(path);
  } else if (isMap(before) && isMap(after)) {
    for (const key of new Set([...Object.keys(after), ...Object.keys(before)])) {
      applyDifference(editor, [...path, key], childAt(before, key), childAt(after, key));
    }
  } else if (Array.isArray(before) && Array.isArray(after) && Array.isArray(editor.get(path))) {
    applyListDifference(editor, path, before, after);
  } else {
    editor.set(path, after);
  }
}

function applyListDifference(editor: Editor, path: Path, before: Json[], after: Json[]): void {
  let beforeIndex = 0;
  let afterIndex = 0;
  for (const { added, removed, value } of diffArrays(before, after, { comparator: isSameItem })) {
    for (const item of value) {
      if (added) {
        editor.insert(path, afterIndex, [item]);
      } else {
        const newItem = removed ? undefined : after[afterIndex];
        applyDifference(editor, [...path, afterIndex], before[beforeIndex], newItem);
        beforeIndex++;
      }
      if (!removed) afterIndex++;
    }
  }
}

/** Two maps are the same item if they have the same name, whatever else differs. */
function isSameItem(left: Json, right: Json): boolean {
  if (isMap(left) && isMap(right)) return valueAt(left, 'name') === valueAt(right, 'name');
  return sameValue(left, right);
}
