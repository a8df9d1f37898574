import { columnOfEntries, entryLines } from './block-lines';
import { blockDocument } from './fragments';
import type { Layout } from './layout';
import type { Path } from '../json';
import { columnOf, lineEnding, shift, spaces } from '../lines';
import { entryAt, isTied, nodeAt, type Outline, resolved } from '../read/outline';

/** A list item that is a map, as a document of its own. Block style keeps its text and comments. */
export function extract(outline: Outline, path: Path, layout: Layout): string {
  const { text, root } = outline;
  const list = resolved(nodeAt(root, path.slice(0, -1)));
  const entry = entryAt(list, path.at(-1) ?? 0);
  if (!entry || list.kind !== 'list') throw new Error('Only a list item can be extracted');
  const { node } = entry;
  const isPlainBlock = node.kind === 'map' && !node.flow && node.start === node.contentStart;
  if (list.flow || !isPlainBlock || isTied(outline, node))
    return blockDocument({ kind: 'kept', node }, text, layout).replaceAll('\n', lineEnding(text));
  const { start, end } = entryLines(text, entry, columnOfEntries(text, list));
  const lines = `${spaces(columnOf(text, start))}${text.slice(start, entry.start)} ${text.slice(entry.start + 1, end)}`;
  return shift(lines, -columnOfEntries(text, node));
}
