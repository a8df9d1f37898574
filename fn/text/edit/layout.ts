import { columnOf } from '../lines';
import type { CollectionNode, Node, Outline } from '../read/outline';

/** The manner of a document, which new entries follow. */
export interface Layout {
  isJson: boolean;
  mapIndent: number;
  listIndent: number;
  /** New entries go below the comments at the foot of the entry before them, not above. */
  keepsFootComments?: boolean;
}

export function layoutOf({ text, root }: Outline): Layout {
  const mapIndent = firstIndent(text, root, 'map') ?? 2;
  return {
    isJson: /^(?:- +)?(?:\{\s*["}]|\[)/.test(
      text.slice(root.contentStart, root.contentStart + 200),
    ),
    mapIndent,
    listIndent: firstIndent(text, root, 'list') ?? mapIndent,
  };
}

/** How far the first nested collection of a kind is indented from the key that holds it. */
function firstIndent(text: string, parent: Node, kind: CollectionNode['kind']): number | undefined {
  if (!('entries' in parent)) return undefined;
  for (const { node, start } of parent.entries) {
    const first = parent.kind === 'map' && node.kind === kind ? node.entries[0] : undefined;
    const isOnOwnLine = first !== undefined && text.slice(start, first.start).includes('\n');
    const indent = isOnOwnLine
      ? columnOf(text, first.start) - columnOf(text, start)
      : firstIndent(text, node, kind);
    if (indent !== undefined && indent >= (kind === 'map' ? 1 : 0)) return indent;
  }
  return undefined;
}
