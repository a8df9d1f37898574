import { columnOf } from '../lines';
import type { CollectionNode, Node, Outline } from '../read/outline';

/** How a document is formatted. New entries are formatted the same way. */
export interface Layout {
  isJson: boolean;
  /** How far a nested map is indented from the key that holds it. */
  mapIndent: number;
  /** The same for a nested list. It can be 0. */
  listIndent: number;
  /** If comments follow an entry, a new entry goes below those comments and not above them. */
  insertsBelowFootComments?: boolean;
}

/** A brace with a quoted key or nothing in it, or a bracket. Either may follow the dash of a list item. */
const JSON_START = /^(?:- +)?(?:\{\s*["}]|\[)/;

export function detectLayout({ text, root }: Outline): Layout {
  const mapIndent = firstIndent(text, root, 'map') ?? 2;
  return {
    isJson: JSON_START.test(text.slice(root.contentStart, root.contentStart + 200)),
    mapIndent,
    listIndent: firstIndent(text, root, 'list') ?? mapIndent,
  };
}

/** How far the first nested collection of a kind is indented from the key that holds it. */
function firstIndent(text: string, parent: Node, kind: CollectionNode['kind']): number | undefined {
  if (!('entries' in parent)) return undefined;
  const leastValidIndent = kind === 'map' ? 1 : 0;
  for (const { node, start } of parent.entries) {
    const firstEntry = parent.kind === 'map' && node.kind === kind ? node.entries[0] : undefined;
    const isOnOwnLine =
      firstEntry !== undefined && text.slice(start, firstEntry.start).includes('\n');
    const indent = isOnOwnLine
      ? columnOf(text, firstEntry.start) - columnOf(text, start)
      : firstIndent(text, node, kind);
    if (indent !== undefined && indent >= leastValidIndent) return indent;
  }
  return undefined;
}
