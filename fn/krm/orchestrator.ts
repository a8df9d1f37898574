/** What kpt and kustomize put into the items that they send, and must not reach the user's files. */
import { opensLine } from '../text/edit/block-lines';
import type { Operation } from '../text/edit/operation';
import { type Json, type JsonMap, mapAt, nodesIn, type Path, startsWith } from '../text/json';
import { columnOf, nextLine } from '../text/lines';
import { firstContent } from '../text/list/block-list';
import { parseIfValid } from '../text/read/parse';

const ANNOTATIONS = ['metadata', 'annotations'];
const INTERNAL =
  /^(?:internal\.config\.(?:kubernetes|k8s)\.io\/|config\.kubernetes\.io\/(?:path|index)$|config\.k8s\.io\/id$)/;
/** An orchestrator numbers the items so that it can copy their comments onto what comes back. */
const ITEM_ID = 'internal.config.kubernetes.io/id';

/**
 * An orchestrator strips its annotations from the object's own map alone. An alias of that map
 * shows them too, and an edit would turn it into a copy, so this takes them out of every other.
 */
export function leakedAnnotations(object: JsonMap): Operation[] {
  const own = Object.entries(mapAt(object, ...ANNOTATIONS)).filter(([key]) => INTERNAL.test(key));
  const isCopy = (path: Path, value: Json) =>
    !startsWith(path, ANNOTATIONS) &&
    own.some(([key, text]) => key === path.at(-1) && text === value);
  return [...nodesIn(object)].flatMap(([path, value]) =>
    isCopy(path, value) ? [{ op: 'remove', path }] : [],
  );
}

/**
 * kpt puts each comment back on the field where it first read it. So one that it reads as another
 * field's in our output comes out twice. These are the items for which that matters.
 */
export function getsCommentsBack(item: string): boolean {
  return item.includes(`${ITEM_ID}:`) && /\n *#/.test(item);
}

/** Such an item, with the comments at the foot of a field spelled so that kpt reads them as that field's. */
export function withSettledComments(item: string): string {
  const outline = getsCommentsBack(item) ? parseIfValid(item) : undefined;
  if (!outline) return item;
  const keyColumn = columnOf(item, firstContent(item, 0)) + '- '.length;
  // Below a list that is not indented, a comment may be the last item's, which kpt does not put back.
  const endsInList = Array.isArray(Object.values(mapAt(outline.root.value, 0)).at(-1));
  let text = '';
  let position = 0;
  for (const { start } of outline.comments.filter((each) => opensLine(item, each.start))) {
    const column = columnOf(item, start);
    const next = nextLine(item, start);
    // The foot of a whole document has no spelling within a list, so that is left for kpt to put back.
    const isLeftOut = column === keyColumn && !endsInList && start > outline.root.end;
    // Without a blank line, one above a shallower line is read as the innermost field's.
    const indent = item.slice(next, nextLine(item, next)).search(/\S|^$/);
    text += item.slice(position, isLeftOut ? start - column : next);
    if (!isLeftOut && indent >= 0 && indent < column) text += '\n';
    position = next;
  }
  return text + item.slice(position);
}
