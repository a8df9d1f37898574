import { columnOf, lineStart, nextLine, spaces } from '../lines';
import type { CollectionNode, Entry, Node, Span } from '../read/outline';
import { needsEscapes } from '../scalars';

/** The column of a block collection's keys or dashes. */
export function columnOfEntries(text: string, node: CollectionNode): number {
  return columnOf(text, node.entries[0]?.start ?? 0);
}

/** The end of the line on which a node ends. */
function endOfLine(text: string, node: Node): number {
  return text[node.end - 1] === '\n' ? node.end : nextLine(text, node.end);
}

/** Whether only indentation comes before an offset on its line. */
export function opensLine(text: string, offset: number): boolean {
  let at = offset;
  while (/[^\S\n]/.test(text.charAt(at - 1))) at--;
  return at === 0 || text[at - 1] === '\n';
}

/**
 * The lines that belong to an entry: its own, the comments directly above it, and the deeper
 * comments below it, which a block scalar put before them would swallow.
 */
export function entryLines(text: string, entry: Entry, column: number): Span {
  let start = entry.start;
  if (opensLine(text, start)) {
    const comment = `${spaces(column)}#`;
    start = lineStart(text, start);
    while (start > 0 && text.startsWith(comment, lineStart(text, start - 1)))
      start = lineStart(text, start - 1);
  }
  let end = endOfLine(text, entry.node);
  for (let line = end; line < text.length; line = nextLine(text, line)) {
    const content = text.slice(line, nextLine(text, line));
    const indent = content.search(/\S/);
    if (indent < 0) continue;
    if (indent <= column || content[indent] !== '#') break;
    end = line + content.length;
  }
  return { start, end };
}

/** The end of the comments in `column` that start at a line, unless they introduce an entry. */
export function footEnd(text: string, line: number, column: number): number {
  let end = line;
  while (text.startsWith(`${spaces(column)}#`, end)) end = nextLine(text, end);
  return text.slice(end, end + column + 1).search(/\S/) === column ? line : end;
}

/**
 * A literal block scalar with new content under its old header and indentation, so that only
 * changed lines differ. Undefined where that header would not fit the content.
 */
export function refilledLiteral(text: string, node: Node, content: string): string | undefined {
  const old = node.value;
  if (typeof old !== 'string' || text[node.contentStart] !== '|' || needsEscapes(content))
    return undefined;
  const edges = (value: string) =>
    `${/^\s*/.exec(value)?.[0] ?? ''}|${value.slice(value.trimEnd().length)}`;
  if (old.trim() === '' || edges(old) !== edges(content)) return undefined;

  const [header = '', ...source] = text.slice(node.start, node.end).split(/\r?\n/);
  const oldLines = old.trimEnd().split('\n');
  const first = oldLines.findIndex((line) => line.trim() !== '');
  const indent = spaces((source[first] ?? '').search(/\S/) - (oldLines[first] ?? '').search(/\S/));
  const blanks = source.filter((_, index) => oldLines[index] === '');
  const trailing = /^[ \t]*/.exec(old.slice(old.trimEnd().length))?.[0] ?? '';
  const lines = (content.trimEnd() + trailing).split('\n');
  const body = lines.map((line) => (line === '' ? (blanks.shift() ?? '') : indent + line));
  return [header, ...body, ...source.slice(oldLines.length)].join('\n');
}
