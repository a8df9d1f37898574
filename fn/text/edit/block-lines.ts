/** Finds the lines of text that belong to the entries of a block collection. */
import { columnOf, lineStart, nextLineStart, spaces } from '../lines';
import type { CollectionNode, Entry, Node, Span } from '../read/outline';

/** The column of a block collection's keys or dashes. */
export function columnOfEntries(text: string, node: CollectionNode): number {
  return columnOf(text, node.entries[0]?.start ?? 0);
}

/** The offset just past the last line of a node, with its line break. */
function endOfLastLine(text: string, node: Node): number {
  return text[node.end - 1] === '\n' ? node.end : nextLineStart(text, node.end);
}

/** Whether only indentation comes before an offset on its line. */
export function isFirstOnLine(text: string, offset: number): boolean {
  let start = offset;
  while (/[^\S\n]/.test(text.charAt(start - 1))) start--;
  return start === 0 || text[start - 1] === '\n';
}

/**
 * The lines that belong to an entry: its own, the comments directly above it, and the comments below
 * it that are indented further. Those are included because a block scalar that was inserted above
 * them would absorb them.
 */
export function entryLines(text: string, entry: Entry, column: number): Span {
  let start = entry.start;
  if (isFirstOnLine(text, start)) {
    const commentPrefix = `${spaces(column)}#`;
    start = lineStart(text, start);
    while (start > 0 && text.startsWith(commentPrefix, lineStart(text, start - 1))) {
      start = lineStart(text, start - 1);
    }
  }
  let end = endOfLastLine(text, entry.node);
  for (let line = end; line < text.length; line = nextLineStart(text, line)) {
    const content = text.slice(line, nextLineStart(text, line));
    const indent = content.search(/\S/);
    if (indent < 0) continue;
    if (indent <= column || content[indent] !== '#') break;
    end = line + content.length;
  }
  return { start, end };
}

/**
 * Skips the foot comments that start at `line`, and returns the offset after them. A foot comment is
 * one in `column` that follows an entry. Comments directly above another entry introduce that entry
 * instead, and are not skipped.
 */
export function skipFootComments(text: string, line: number, column: number): number {
  let end = line;
  while (text.startsWith(`${spaces(column)}#`, end)) end = nextLineStart(text, end);
  const isEntryNext = text.slice(end, end + column + 1).search(/\S/) === column;
  return isEntryNext ? line : end;
}
