import { diffArrays } from 'diff';
import { at, child, isMap, type Json, type Path, sameValue } from '../json';
import type { Editor } from './editor';

/**
 * Makes at `path` the edits that turn `before` into `after`. What the two have in common is not
 * touched, so it keeps its spelling and comments, and need not even be there.
 */
export function reshape(
  editor: Editor,
  path: Path,
  before: Json | undefined,
  after: Json | undefined,
): void {
  if (sameValue(before, after)) return;
  if (after === undefined) editor.remove(path);
  else if (isMap(before) && isMap(after)) {
    for (const key of new Set([...Object.keys(after), ...Object.keys(before)]))
      reshape(editor, [...path, key], child(before, key), child(after, key));
  } else if (Array.isArray(before) && Array.isArray(after) && Array.isArray(editor.get(path)))
    reshapeList(editor, path, before, after);
  else editor.set(path, after);
}

function reshapeList(editor: Editor, path: Path, before: Json[], after: Json[]): void {
  const comparator = (left: Json, right: Json) =>
    isMap(left) && isMap(right) ? at(left, 'name') === at(right, 'name') : sameValue(left, right);
  let from = 0;
  let to = 0;
  for (const { added, removed, value } of diffArrays(before, after, { comparator })) {
    for (const item of value) {
      if (added) editor.insert(path, to, [item]);
      else reshape(editor, [...path, to], before[from++], removed ? undefined : after[to]);
      if (!removed) to++;
    }
  }
}
