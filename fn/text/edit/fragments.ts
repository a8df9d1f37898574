import { detached, type Draft, type OpenDraft, type Slot } from './draft';
import type { Json } from '../json';
import { columnOf, shift, spaces } from '../lines';
import {
  type CollectionNode,
  isBlockScalar,
  type Node,
  type Outline,
  resolved,
} from '../read/outline';
import { memoize } from '../memoize';
import { parse } from '../read/parse';
import { blockScalar, doubleQuoted, flowScalar } from '../scalars';

/** The source text of a moved list item, fitted to a column, or to flow style without one. */
export type Carry = (slot: Slot, column?: number) => string | undefined;

/** Lays out new entries in the manner of the document that they join. Lines end in LF. */
export class Fragments {
  private readonly text: string;
  private readonly isJson: boolean;
  private readonly mapIndent: number;
  private readonly listIndent: number;

  constructor(
    { text, root }: Outline,
    private readonly carry: Carry,
  ) {
    this.text = text;
    this.isJson = /^(?:- +)?(?:\{\s*["}]|\[)/.test(
      text.slice(root.contentStart, root.contentStart + 200),
    );
    this.mapIndent = firstIndent(text, root, 'map') ?? 2;
    this.listIndent = firstIndent(text, root, 'list') ?? this.mapIndent;
  }

  /** The whole lines of a block collection's entry. */
  blockEntry(kind: OpenDraft['kind'], slot: Slot, column: number): string {
    if (kind === 'map')
      return `${spaces(column)}${flowScalar(slot.key)}:${this.afterColon(slot.draft, column)}`;
    const carried = this.carry(slot, column);
    if (carried !== undefined) return carried;
    const inner = detached(slot.draft);
    const content = inner?.slots.length
      ? this.block(inner, column + 2).slice(column + 2)
      : `${this.leaf(slot.draft, inner, column) || 'null'}\n`;
    return `${spaces(column)}- ${content}`;
  }

  /** All that follows the colon of a key in `column`, to the end of its last line. */
  afterColon(draft: Draft, column: number): string {
    const inner = detached(draft);
    if (inner?.slots.length) {
      return `\n${this.block(inner, column + (inner.kind === 'map' ? this.mapIndent : this.listIndent))}`;
    }
    const leaf = this.leaf(draft, inner, column);
    return leaf === '' ? '\n' : ` ${leaf}\n`;
  }

  /** An entry of a flow collection: on one line, unless the collection has one to a line, in `column`. */
  flowEntry(kind: OpenDraft['kind'], slot: Slot, column?: number): string {
    if (kind === 'list') return this.carry(slot) ?? this.flow(slot.draft, column);
    return `${this.isJson ? doubleQuoted(slot.key) : flowScalar(slot.key)}: ${this.flow(slot.draft, column)}`;
  }

  flow(draft: Draft, column?: number): string {
    const inner = detached(draft);
    if (!inner) return this.flowLeaf(draft);
    const [opener, closer] = inner.kind === 'map' ? ['{', '}'] : ['[', ']'];
    if (column === undefined || !this.isJson || inner.slots.length === 0) {
      return (
        opener + inner.slots.map((slot) => this.flowEntry(inner.kind, slot)).join(', ') + closer
      );
    }
    const deeper = column + this.mapIndent;
    const lines = inner.slots.map(
      (slot) => spaces(deeper) + this.flowEntry(inner.kind, slot, deeper),
    );
    return `${opener}\n${lines.join(',\n')}\n${spaces(column)}${closer}`;
  }

  block({ kind, slots }: OpenDraft, column: number): string {
    let lines = '';
    for (const slot of slots) lines += this.blockEntry(kind, slot, column);
    return lines;
  }

  private leaf(draft: Draft, empty: OpenDraft | undefined, column: number): string {
    if (empty) return empty.kind === 'map' ? '{}' : '[]';
    const value = scalarOf(draft);
    const text = this.spelling(draft) ?? (value === null ? '' : blockScalar(value));
    return text.includes('\n') ? indented(text)(column) : text;
  }

  private flowLeaf(draft: Draft): string {
    const value = scalarOf(draft);
    const spelling = this.spelling(draft);
    if (typeof value !== 'string') return spelling || flowScalar(value);
    if (this.isJson) return doubleQuoted(value);
    return spelling !== undefined && /^["']|^[^,:?[\]{}]+$/.test(spelling)
      ? spelling
      : flowScalar(value);
  }

  /** A copied scalar keeps its own spelling, so `1.10` and long integers stay as they are. */
  private spelling(draft: Draft): string | undefined {
    if (draft.kind !== 'kept') return undefined;
    const node = resolved(draft.node);
    const spelling = this.text.slice(node.contentStart, node.end);
    const isTagged = this.text.slice(node.start, node.contentStart).includes('!');
    return isTagged || spelling.includes('\n') || isBlockScalar(this.text, node)
      ? undefined
      : spelling;
  }
}

/** A collection as a block YAML document of its own, in the manner of `outline` if it has one. */
export function blockDocument(draft: Draft, outline = parse('')): string {
  return new Fragments(outline, () => undefined).block(
    detached(draft) ?? { kind: 'map', slots: [] },
    0,
  );
}

/** The same scripts go in at the same columns again and again. */
const indented = memoize((text) => memoize((column: number) => shift(text, column).slice(column)));

function scalarOf(draft: Draft): Json {
  if (draft.kind === 'new') return draft.value;
  return draft.node?.value ?? null;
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
