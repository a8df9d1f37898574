import type { Path } from '../json';
import { columnOf, lineEnding, shiftLines, spaces } from '../lines';
import { entryAt, isCrossedByAlias, nodeAt, type Outline, resolveAlias } from '../read/outline';
import { columnOfEntries, entryLines } from './block-lines';
import { formatBlockDocument } from './fragments';
import type { Layout } from './layout';

/**
 * Returns a list item that is a map as the text of a document of its own. An item in plain block
 * style retains its text and comments. Any other item is formatted from scratch.
 */
export function extractListItem(outline: Outline, path: Path, layout: Layout): string {
  const { text, root } = outline;
  const list = resolveAlias(nodeAt(root, path.slice(0, -1)));
  const entry = entryAt(list, path.at(-1) ?? 0);
  if (!entry || list.kind !== 'list') throw new Error('Only a list item can be extracted');
  const { node } = entry;
  const hasAnchorOrTag = node.start !== node.contentStart;
  const isPlainBlock = !list.flow && node.kind === 'map' && !node.flow && !hasAnchorOrTag;
  if (!isPlainBlock || isCrossedByAlias(outline, node)) {
    const formatted = formatBlockDocument({ kind: 'unchanged', node }, text, layout);
    return formatted.replaceAll('\n', lineEnding(text));
  }
  const { start, end } = entryLines(text, entry, columnOfEntries(text, list));
  const beforeDash = spaces(columnOf(text, start)) + text.slice(start, entry.start);
  const afterDash = text.slice(entry.start + 1, end);
  return shiftLines(`${beforeDash} ${afterDash}`, -columnOfEntries(text, node));
}
