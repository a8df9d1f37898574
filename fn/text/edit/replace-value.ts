/** Makes the splice that gives an existing entry a new value, and leaves its key or dash as it is. */
import type { Json } from '../json';
import { columnOf, spaces } from '../lines';
import { type CollectionNode, type Entry, isBlockScalar, type Node } from '../read/outline';
import { doubleQuoted, needsEscapes } from '../scalars';
import { columnOfEntries, entryLines, isFirstOnLine } from './block-lines';
import type { Draft } from './draft';
import type { Splice, SpliceContext } from './splice';

/** Printable ASCII other than the single quote. */
const SINGLE_QUOTABLE = /^[ -&(-~]*$/;

/** Returns undefined if the whole entry has to be written again. */
export function replaceValue(
  context: SpliceContext,
  parent: CollectionNode,
  entry: Entry,
  draft: Draft,
): Splice | undefined {
  const { node } = entry;
  const isKeyWithoutColon = parent.kind === 'map' && entry.afterIndicator === undefined;
  if (isKeyWithoutColon) return undefined;
  const text =
    draft.kind === 'new' ? formatInSameStyle(context.text, node, draft.value) : undefined;
  if (text !== undefined) return { start: node.start, end: node.end, text };
  return parent.flow
    ? replaceFlowValue(context, parent, entry, draft)
    : replaceBlockValue(context, parent, entry, draft);
}

/** Formats a new string in the style of the scalar that it replaces: in the same quotes, or as the same literal block. */
function formatInSameStyle(text: string, node: Node, value: Json): string | undefined {
  const hasAnchorOrTag = node.start !== node.contentStart;
  if (node.kind !== 'scalar' || typeof value !== 'string' || hasAnchorOrTag) return undefined;
  if (node.value === value) return text.slice(node.start, node.end);
  const quote = text[node.start];
  if (quote === '"') return doubleQuoted(value);
  if (quote === "'" && SINGLE_QUOTABLE.test(value)) return `'${value}'`;
  return formatInSameLiteralBlock(text, node, value);
}

/**
 * Formats new content under the header of an existing literal block scalar, with the same indentation,
 * so that only the changed lines differ. Returns undefined if that header does not fit the content.
 */
function formatInSameLiteralBlock(text: string, node: Node, content: string): string | undefined {
  const old = node.value;
  if (typeof old !== 'string' || text[node.contentStart] !== '|' || needsEscapes(content)) {
    return undefined;
  }
  // The header's indicators describe the white space at the start and the end of the content.
  const headerFits =
    leadingSpace(old) === leadingSpace(content) && trailingSpace(old) === trailingSpace(content);
  if (old.trim() === '' || !headerFits) return undefined;

  const [header = '', ...writtenLines] = text.slice(node.start, node.end).split(/\r?\n/);
  const oldLines = old.trimEnd().split('\n');
  const firstFilled = oldLines.findIndex((line) => line.trim() !== '');
  const indentOf = (line = '') => line.search(/\S/);
  const indentation = spaces(indentOf(writtenLines[firstFilled]) - indentOf(oldLines[firstFilled]));
  // An empty line may have been written with spaces. Each is reused, in order, so that it does not differ.
  const writtenBlanks = writtenLines.filter((_, index) => oldLines[index] === '');
  const spaceOnLastLine = /^[ \t]*/.exec(trailingSpace(old))?.[0] ?? '';

  const lines = [header];
  for (const line of (content.trimEnd() + spaceOnLastLine).split('\n')) {
    if (line === '') {
      const blank = writtenBlanks.shift();
      lines.push(blank ?? '');
    } else {
      lines.push(indentation + line);
    }
  }
  return [...lines, ...writtenLines.slice(oldLines.length)].join('\n');
}

function leadingSpace(text: string): string {
  return text.slice(0, text.length - text.trimStart().length);
}

function trailingSpace(text: string): string {
  return text.slice(text.trimEnd().length);
}

function replaceFlowValue(
  { text, comments, format }: SpliceContext,
  parent: CollectionNode,
  entry: Entry,
  draft: Draft,
): Splice | undefined {
  const { node } = entry;
  // The comments inside the old value are preserved only when the whole entry is written again.
  if (comments.remainingIn(node).length > 0) return undefined;
  const column = isFirstOnLine(text, entry.start) ? columnOf(text, entry.start) : undefined;
  const value = format.indentQuotedLines(parent.contentStart, format.flowValue(draft, column));
  const wasEmptyAfterColon = node.start === entry.afterIndicator && node.start === node.end;
  return { start: node.start, end: node.end, text: wasEmptyAfterColon ? ` ${value}` : value };
}

function replaceBlockValue(
  { text, comments, format }: SpliceContext,
  parent: CollectionNode,
  entry: Entry,
  draft: Draft,
): Splice | undefined {
  const { node } = entry;
  const start = entry.afterIndicator ?? node.start;
  const column = columnOfEntries(text, parent);
  const formatted = format.afterColon(draft, column);
  // A list item's value starts on the line of its dash.
  if (parent.kind === 'list' && formatted.startsWith('\n')) return undefined;
  const lineBreak = formatted.indexOf('\n');
  const firstLine = formatted.slice(0, lineBreak);
  const otherLines = formatted.slice(lineBreak + 1);
  const wasOneLine = !text.slice(start, node.end).includes('\n') && !isBlockScalar(text, node);
  // If one line replaces one line, a comment at its end can stay untouched. The exception is when a
  // list item on that line has moved, since the comment may have gone with it.
  if (wasOneLine && otherLines === '' && !comments.containsMovedNode(node)) {
    return { start, end: node.end, text: firstLine };
  }

  // A comment on the entry's first line stays on that line. The others go below the new value.
  const { end } = entryLines(text, entry, column);
  const [first] = comments.remainingIn({ start, end });
  const inline = first && !text.slice(start, first.start).includes('\n') ? first : undefined;
  const inlineComment = inline ? ` ${text.slice(inline.start, inline.end)}` : '';
  const commentsBelow = comments.remainingAsLines({ start: inline?.end ?? start, end }, column);
  return { start, end, text: `${firstLine}${inlineComment}\n${otherLines}${commentsBelow}` };
}
