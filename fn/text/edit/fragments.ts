import { detached, type Draft, type OpenDraft, type Slot } from './draft';
import type { Json } from '../json';
import type { Layout } from './layout';
import { lineStart, shift, spaces } from '../lines';
import { isBlockScalar, resolved } from '../read/outline';
import { memoize } from '../memoize';
import { blockScalar, doubleQuoted, flowScalar, QUOTED_BREAK, quotedLines } from '../scalars';

/** The source text of a moved list item, fitted to a column, or to flow style without one. */
export type Carry = (slot: Slot, column?: number) => string | undefined;

/** Beyond this, a string of several lines is hard to read on one. */
const LONG_STRING = 80;

/** Lays out new entries in the manner of the document that they join. Lines end in LF. */
export class Fragments {
  constructor(
    private readonly text: string,
    private readonly layout: Layout,
    private readonly carry: Carry,
  ) {}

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
      return `\n${this.block(inner, column + (inner.kind === 'map' ? this.layout.mapIndent : this.layout.listIndent))}`;
    }
    const leaf = this.leaf(draft, inner, column);
    return leaf === '' ? '\n' : ` ${leaf}\n`;
  }

  /** An entry of a flow collection: on one line, unless the collection has one to a line, in `column`. */
  flowEntry(kind: OpenDraft['kind'], slot: Slot, column?: number): string {
    if (kind === 'list') return this.carry(slot) ?? this.flow(slot.draft, column);
    return `${this.layout.isJson ? doubleQuoted(slot.key) : flowScalar(slot.key)}: ${this.flow(slot.draft, column)}`;
  }

  flow(draft: Draft, column?: number): string {
    const inner = detached(draft);
    if (!inner) return this.flowLeaf(draft);
    const [opener, closer] = inner.kind === 'map' ? ['{', '}'] : ['[', ']'];
    if (column === undefined || !this.layout.isJson || inner.slots.length === 0) {
      return (
        opener + inner.slots.map((slot) => this.flowEntry(inner.kind, slot)).join(', ') + closer
      );
    }
    const deeper = column + this.layout.mapIndent;
    const lines = inner.slots.map(
      (slot) => spaces(deeper) + this.flowEntry(inner.kind, slot, deeper),
    );
    return `${opener}\n${lines.join(',\n')}\n${spaces(column)}${closer}`;
  }

  /** Flow text that is to go into the collection at `offset`, with its quoted lines indented below that line. */
  indentedAt(offset: number, flow: string): string {
    if (!flow.includes(QUOTED_BREAK)) return flow;
    const margin = this.text.slice(lineStart(this.text, offset), offset + 1).search(/[^ -]/);
    return flow.replaceAll(QUOTED_BREAK, QUOTED_BREAK + spaces(margin + 2 * this.layout.mapIndent));
  }

  block({ kind, slots }: OpenDraft, column: number): string {
    return slots.map((slot) => this.blockEntry(kind, slot, column)).join('');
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
    if (this.layout.isJson) return doubleQuoted(value);
    if (value.length > LONG_STRING && value.includes('\n')) return quotedLines(value);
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
    return isTagged || spelling === '-' || spelling.includes('\n') || isBlockScalar(this.text, node)
      ? undefined
      : spelling;
  }
}

const USUAL: Layout = { isJson: false, mapIndent: 2, listIndent: 2 };

/** A collection as a block YAML document of its own. `text` is the source of what is kept. */
export function blockDocument(draft: Draft, text = '', layout = USUAL): string {
  const fragments = new Fragments(text, layout, () => undefined);
  return fragments.block(detached(draft) ?? { kind: 'map', slots: [] }, 0);
}

/** The same scripts go in at the same columns again and again. */
const indented = memoize((text) => memoize((column: number) => shift(text, column).slice(column)));

function scalarOf(draft: Draft): Json {
  return draft.kind === 'new' ? draft.value : (draft.node?.value ?? null);
}
