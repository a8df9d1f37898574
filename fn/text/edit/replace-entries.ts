/** Makes the splice that removes and adds whole entries at one place in a collection. */
import { columnOf, spaces } from '../lines';
import type { CollectionNode, Entry } from '../read/outline';
import { columnOfEntries, entryLines, isFirstOnLine, skipFootComments } from './block-lines';
import type { Slot } from './draft';
import type { Splice, SpliceContext } from './splice';

/** What changes between two entries that stay. */
export interface Gap {
  /** This is undefined at the start of the collection. */
  previous: Entry | undefined;
  /** This is undefined at the end of the collection. */
  next: Entry | undefined;
  removed: Entry[];
  added: Slot[];
}

/** The comments of the removed entries stay, and come before the added entries. */
export function replaceEntries(context: SpliceContext, node: CollectionNode, gap: Gap): Splice {
  return node.flow
    ? replaceFlowEntries(context, node, gap)
    : replaceBlockEntries(context, node, gap);
}

function replaceBlockEntries(
  { text, layout, comments, format }: SpliceContext,
  node: CollectionNode,
  { previous, next, removed, added }: Gap,
): Splice {
  const column = columnOfEntries(text, node);
  const linesOf = (entry: Entry | undefined) => entry && entryLines(text, entry, column);
  const start =
    linesOf(removed[0])?.start ?? linesOf(previous)?.end ?? linesOf(next)?.start ?? node.end;
  const end = linesOf(removed.at(-1))?.end ?? start;
  const isInsertion = start === end;
  let lines = comments.remainingAsLines({ start, end }, column);
  for (const slot of added) lines += format.blockEntry(node.kind, slot, column);

  if (layout.insertsBelowFootComments && previous && isInsertion) {
    const below = skipFootComments(text, start, column);
    // Without the blank line, the comments would seem to introduce the first new entry.
    if (below > start) return { start: below, end: below, text: `\n${lines}` };
  }
  if (columnOf(text, start) === 0) return { start, end, text: lines, onlyAddsLines: isInsertion };

  // The gap starts in the middle of a line, because the collection's first entry shares that line
  // with the dash of the list item that holds it. So the first new line needs no indentation.
  if (isInsertion) return { start, end, text: lines.slice(column) + spaces(column) };
  if (lines !== '') return { start, end, text: lines.slice(column) };
  // Nothing takes the removed entries' place. The next entry moves up beside the dash if it follows
  // directly, and otherwise the dash is left alone on its line.
  const followsDirectly = next !== undefined && next.start === end + column;
  return followsDirectly ? { start, end: next.start, text: '' } : { start, end, text: '\n' };
}

function replaceFlowEntries(
  { text, comments, format }: SpliceContext,
  node: CollectionNode,
  { previous, next, added }: Gap,
): Splice {
  const afterOpener = node.contentStart + 1;
  const beforeCloser = node.end - 1;
  const first = node.entries[0];
  const last = node.entries.at(-1);
  // The column is found only where a line is broken. That is slow if the whole document is on one line.
  const findColumn = () => columnOf(text, first?.start ?? afterOpener);
  const lineBreak = () => `\n${spaces(findColumn())}`;
  const hasLinePerEntry = first !== undefined && isFirstOnLine(text, first.start);
  const column = hasLinePerEntry ? findColumn() : undefined;
  const afterComma = hasLinePerEntry ? lineBreak() : ' ';
  const newEntries = added.map((slot) =>
    format.indentQuotedLines(node.contentStart, format.flowEntry(node.kind, slot, column)),
  );
  const hasNewEntries = newEntries.length > 0;

  // The padding inside each bracket, and any final comma, stay unless the collection becomes empty.
  const becomesEmpty = !previous && !next && !hasNewEntries;
  const contentStart = first && !becomesEmpty ? first.start : afterOpener;
  const contentEnd = last && !becomesEmpty ? last.node.end : beforeCloser;
  const start = previous?.node.end ?? contentStart;
  const end = next?.start ?? contentEnd;

  const commentLines = comments
    .remainingIn({ start, end })
    .map((comment) => ` ${text.slice(comment.start, comment.end)}${lineBreak()}`)
    .join('');
  const needsLeadingComma = previous !== undefined && (hasNewEntries || next !== undefined);
  const before = needsLeadingComma ? `,${commentLines || afterComma}` : commentLines;
  const after = next && hasNewEntries ? `,${afterComma}` : '';
  return { start, end, text: before + newEntries.join(`,${afterComma}`) + after };
}
