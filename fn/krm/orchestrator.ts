/**
 * An orchestrator is a tool that runs KRM functions, such as kpt or kustomize. It adds annotations to
 * the items that it sends, and copies comments onto the items that it gets back. This file stops
 * either from leaving traces in the user's files.
 */
import { isFirstOnLine } from '../text/edit/block-lines';
import type { Operation } from '../text/edit/operation';
import { type Json, type JsonMap, mapAt, type Path, pathStartsWith, walkJson } from '../text/json';
import { columnOf, nextLineStart } from '../text/lines';
import { firstContent } from '../text/list/block-list';
import { parseIfValid } from '../text/read/parse';

const ANNOTATIONS = ['metadata', 'annotations'];
const ORCHESTRATOR_ANNOTATION =
  /^(?:internal\.config\.(?:kubernetes|k8s)\.io\/|config\.kubernetes\.io\/(?:path|index)$|config\.k8s\.io\/id$)/;
/** An orchestrator numbers the items so that it can copy their comments onto the items that come back. */
const ITEM_ID = 'internal.config.kubernetes.io/id';

/**
 * For an object that has YAML aliases and is about to be edited. If another map is an alias of the
 * object's annotations, it holds the orchestrator's annotations too. An edit may turn that alias into a
 * copy, and since the orchestrator cleans only the object's own annotations, the copies would reach
 * the user's file. Returns the operations that remove those copies.
 */
export function removalsOfAliasedAnnotations(object: JsonMap): Operation[] {
  const annotations = Object.entries(mapAt(object, ...ANNOTATIONS)).filter(([key]) =>
    ORCHESTRATOR_ANNOTATION.test(key),
  );
  const isCopy = (path: Path, value: Json) =>
    !pathStartsWith(path, ANNOTATIONS) &&
    annotations.some(([key, text]) => key === path.at(-1) && text === value);
  const removals: Operation[] = [];
  for (const [path, value] of walkJson(object)) {
    if (isCopy(path, value)) removals.push({ op: 'remove', path });
  }
  return removals;
}

/**
 * Whether an item has comments on lines of their own that kpt will restore. kpt puts each comment back
 * on the field where it first read it. So if it reads a comment in the function's output as belonging
 * to another field, that comment comes out twice.
 */
export function willHaveCommentsRestored(item: string): boolean {
  return item.includes(`${ITEM_ID}:`) && /\n *#/.test(item);
}

/**
 * Adjusts an item's foot comments, which are those below a field, so that kpt does not duplicate them.
 * Each gets a form that kpt reads as belonging to the same field as before, or is left for kpt to restore.
 */
export function adjustFootCommentsForKpt(item: string): string {
  const outline = willHaveCommentsRestored(item) ? parseIfValid(item) : undefined;
  if (!outline) return item;
  const keyColumn = columnOf(item, firstContent(item, 0)) + '- '.length;
  // Below a list that is not indented, a comment may belong to the list's last item. kpt does not restore those.
  const endsInList = Array.isArray(Object.values(mapAt(outline.root.value, 0)).at(-1));
  const wholeLineComments = outline.comments.filter(({ start }) => isFirstOnLine(item, start));
  let text = '';
  let position = 0;
  for (const { start } of wholeLineComments) {
    const column = columnOf(item, start);
    const lineBelow = nextLineStart(item, start);
    const isDocumentFoot = column === keyColumn && !endsInList && start > outline.root.end;
    if (isDocumentFoot) {
      // A list item has no way to write the foot comment of a whole document, so it is left out.
      text += item.slice(position, start - column);
    } else {
      text += item.slice(position, lineBelow);
      // If a line with less indentation follows directly, kpt gives the comment to the innermost field.
      const indentBelow = item.slice(lineBelow, nextLineStart(item, lineBelow)).search(/\S|^$/);
      if (indentBelow >= 0 && indentBelow < column) text += '\n';
    }
    position = lineBelow;
  }
  return text + item.slice(position);
}
