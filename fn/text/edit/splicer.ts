import { columnOfEntries, entryLines, footEnd, opensLine, refilledLiteral } from './block-lines';
import { Comments } from './comments';
import { type Draft, isInPlace, type Slot } from './draft';
import { Fragments } from './fragments';
import type { Layout } from './layout';
import { sameValue } from '../json';
import { columnOf, lineEnding, replaced, shift, spaces } from '../lines';
import {
  type CollectionNode,
  type Entry,
  isBlockScalar,
  isTied,
  type Node,
  type Outline,
  type Span,
  spansWithin,
} from '../read/outline';
import { doubleQuoted } from '../scalars';

interface Splice extends Span {
  text: string;
  /** Whole entries of a block collection, put between two lines. */
  isNewLines?: boolean;
}

/** What changes between two entries that stay, or between one and the collection's edge. */
interface Gap {
  previous: Entry | undefined;
  next: Entry | undefined;
  removed: Entry[];
  added: Slot[];
}

/** Writes a draft as splices into its source. No comment is ever dropped. */
export class Splicer {
  private readonly text: string;
  private readonly ending: string;
  private readonly fragments: Fragments;
  private readonly comments: Comments;

  constructor(
    private readonly outline: Outline,
    private readonly layout: Layout,
  ) {
    this.text = outline.text;
    this.ending = lineEnding(this.text);
    this.comments = new Comments(outline);
    this.fragments = new Fragments(this.text, layout, (slot, column) => this.carry(slot, column));
  }

  /** `onlyAddsLines` says that no existing line was touched. */
  write(draft: Draft): { text: string; onlyAddsLines: boolean } {
    const { root } = this.outline;
    const splices = () =>
      this.isEditable(draft, root) ? this.edit(draft) : this.replaceRoot(draft);
    const first = splices();
    // A removal can only tell which comments to leave behind once all moves are known.
    const final = this.comments.mayHaveMoved ? splices() : first;
    return {
      text: this.spliced({ start: 0, end: this.text.length }, final),
      onlyAddsLines: final.every((splice) => splice.isNewLines),
    };
  }

  private spliced(span: Span, splices: readonly Splice[]): string {
    const withEnding = (text: string) =>
      this.ending === '\n' ? text : text.replace(/\r?\n/g, '\r\n');
    const written = splices.map(({ start, end, text }) => ({ start, end, text: withEnding(text) }));
    return replaced(this.text, written, span);
  }

  private replaceRoot(draft: Draft): Splice[] {
    const { root } = this.outline;
    const rest = this.comments.asLines(root, 0).replace(/\n$/, '');
    const text = this.fragments.flow(draft) + (rest && `\n${rest}`);
    return [{ start: root.start, end: root.end, text }];
  }

  /** Block style has no way to write an empty collection, and `[a: b]` has no braces to add to. */
  private isEditable(draft: Draft, node: Node): boolean {
    if (draft.kind === 'new' || draft.node !== node) return false;
    if (draft.kind === 'kept') return true;
    return draft.node.flow
      ? '{['.includes(this.text.charAt(node.contentStart))
      : draft.slots.length > 0;
  }

  /** The splices within a node that stays, in the order of the text. */
  private edit(draft: Draft): Splice[] {
    if (!('slots' in draft) || !draft.node) return [];
    const { node } = draft;
    const splices: Splice[] = [];
    let position = 0;
    let added: Slot[] = [];
    const closeGap = (next: Entry | undefined) => {
      const stop = next ? node.entries.indexOf(next, position) : node.entries.length;
      if (stop > position || added.length > 0) {
        const removed = node.entries.slice(position, stop);
        const gap = { previous: node.entries[position - 1], next, removed, added };
        const fill = () => (node.flow ? this.fillFlow(node, gap) : this.fillBlock(node, gap));
        splices.push(...(this.swapItems(node, gap) ?? [fill()]));
        added = [];
      }
      position = stop + 1;
    };
    for (const slot of draft.slots) {
      const within = slot.entry && this.update(node, slot.entry, slot.draft);
      if (within) {
        closeGap(slot.entry);
        for (const splice of within) splices.push(splice);
      } else added.push(slot);
    }
    closeGap(undefined);
    return splices;
  }

  /** The splices that make an entry hold a draft; undefined if it has to be written again whole. */
  private update(parent: CollectionNode, entry: Entry, draft: Draft): Splice[] | undefined {
    const { node, afterIndicator } = entry;
    const fillsEmptyBrackets = !parent.flow && 'slots' in draft && draft.node?.entries.length === 0;
    if (!fillsEmptyBrackets && this.isEditable(draft, node)) return this.edit(draft);
    if (parent.kind === 'map' && afterIndicator === undefined) return undefined;

    const respelled = draft.kind === 'new' ? this.respell(node, draft.value) : undefined;
    if (respelled !== undefined) return [{ start: node.start, end: node.end, text: respelled }];
    if (parent.flow) {
      if (this.comments.within(node).length > 0) return undefined;
      const column = opensLine(this.text, entry.start)
        ? columnOf(this.text, entry.start)
        : undefined;
      const value = this.fragments.indentedAt(
        parent.contentStart,
        this.fragments.flow(draft, column),
      );
      const followsColon = node.start === afterIndicator && node.start === node.end;
      return [{ start: node.start, end: node.end, text: followsColon ? ` ${value}` : value }];
    }
    return this.replaceBlockValue(parent, entry, draft);
  }

  /** A new string in the quoting of the one that it replaces. */
  private respell(node: Node, value: unknown): string | undefined {
    if (node.kind !== 'scalar' || typeof value !== 'string' || node.start !== node.contentStart)
      return undefined;
    if (sameValue(node.value, value)) return this.text.slice(node.start, node.end);
    const quote = this.text[node.start];
    if (quote === '"') return doubleQuoted(value);
    if (quote === "'" && /^[ -&(-~]*$/.test(value)) return `'${value}'`;
    return refilledLiteral(this.text, node, value);
  }

  private replaceBlockValue(
    parent: CollectionNode,
    entry: Entry,
    draft: Draft,
  ): Splice[] | undefined {
    const { node, afterIndicator: start = node.start } = entry;
    const column = columnOfEntries(this.text, parent);
    const written = this.fragments.afterColon(draft, column);
    if (parent.kind === 'list' && written.startsWith('\n')) return undefined;
    const lineBreak = written.indexOf('\n');
    const head = written.slice(0, lineBreak);
    const body = written.slice(lineBreak + 1);
    const wasOneLine =
      !this.text.slice(start, node.end).includes('\n') && !isBlockScalar(this.text, node);
    // The comment beside it stays, unless it has moved off with an item that shared the line.
    const hasMoved = this.comments.hasMoveFrom(node);
    if (wasOneLine && body === '' && !hasMoved) return [{ start, end: node.end, text: head }];

    const { end } = entryLines(this.text, entry, column);
    const [first] = this.comments.within({ start, end });
    const beside = first && !this.text.slice(start, first.start).includes('\n') ? first : undefined;
    const note = beside ? ` ${this.text.slice(beside.start, beside.end)}` : '';
    const below = this.comments.asLines({ start: beside?.end ?? start, end }, column);
    return [{ start, end, text: `${head}${note}\n${body}${below}` }];
  }

  /** Scalars that take the place of as many others leave the comments beside them where they are. */
  private swapItems(node: CollectionNode, { removed, added }: Gap): Splice[] | undefined {
    if (node.kind !== 'list' || removed.length !== added.length) return undefined;
    if (removed.some((entry) => entry.node.kind !== 'scalar') || added.some((slot) => slot.moved))
      return undefined;
    const swaps = removed.map(
      (entry, index) => added[index] && this.update(node, entry, added[index].draft),
    );
    return swaps.every((swap) => swap !== undefined) ? swaps.flat() : undefined;
  }

  private fillBlock(node: CollectionNode, { previous, next, removed, added }: Gap): Splice {
    const column = columnOfEntries(this.text, node);
    const linesOf = (entry: Entry | undefined) => entry && entryLines(this.text, entry, column);
    const start =
      linesOf(removed[0])?.start ?? linesOf(previous)?.end ?? linesOf(next)?.start ?? node.end;
    const end = linesOf(removed.at(-1))?.end ?? start;
    let text = this.comments.asLines({ start, end }, column);
    for (const slot of added) text += this.fragments.blockEntry(node.kind, slot, column);
    const isAfterEntry = this.layout.keepsFootComments && previous && start === end;
    const foot = isAfterEntry ? footEnd(this.text, start, column) : start;
    if (foot > start) return { start: foot, end: foot, text: `\n${text}` };
    if (columnOf(this.text, start) === 0) return { start, end, text, isNewLines: start === end };

    // The first entry shares its line with the dash of the list item that holds it.
    if (start === end) return { start, end, text: text.slice(column) + spaces(column) };
    if (text !== '') return { start, end, text: text.slice(column) };
    const follows = next !== undefined && next.start === end + column;
    return follows ? { start, end: next.start, text } : { start, end, text: '\n' };
  }

  private fillFlow(node: CollectionNode, { previous, next, added }: Gap): Splice {
    const span = {
      start: previous?.node.end ?? node.contentStart + 1,
      end: next?.start ?? node.end - 1,
    };
    const first = node.entries[0];
    const last = node.entries.at(-1);
    // Asked only where a line is broken, since the whole document may be on one.
    const indent = () => columnOf(this.text, first?.start ?? node.contentStart + 1);
    const lineBreak = () => `\n${spaces(indent())}`;
    const column = first && opensLine(this.text, first.start) ? indent() : undefined;
    const separator = column === undefined ? ' ' : lineBreak();
    const items = added.map((slot) =>
      this.fragments.indentedAt(
        node.contentStart,
        this.fragments.flowEntry(node.kind, slot, column),
      ),
    );

    // The padding inside each bracket, and any final comma, are kept as they are.
    const isEmptied = !previous && !next && items.length === 0;
    const inner = {
      start: previous || isEmptied ? span.start : (first?.start ?? span.start),
      end: next || isEmptied ? span.end : (last?.node.end ?? span.end),
    };
    const notes = this.comments
      .within(inner)
      .map(({ start, end }) => ` ${this.text.slice(start, end)}${lineBreak()}`);
    const joins = previous !== undefined && (items.length > 0 || next !== undefined);
    const lead = notes.length > 0 ? notes.join('') : joins ? separator : '';
    const toNext = next && items.length > 0 ? `,${separator}` : '';
    return { ...inner, text: (joins ? ',' : '') + lead + items.join(`,${separator}`) + toNext };
  }

  /** A list item that moves takes its text along, unless anchors tie it to its place. */
  private carry({ moved, draft }: Slot, column?: number): string | undefined {
    if (!moved || moved.list.flow !== (column === undefined)) return undefined;
    const { entry, list, isSameList } = moved;
    // The further lines of a flow item may be too shallow for another list.
    if (list.flow && !isSameList && this.text.slice(entry.start, entry.node.end).includes('\n'))
      return undefined;
    if (
      isTied(this.outline, entry.node) ||
      entry.node.kind === 'scalar' ||
      !isInPlace({ key: '', draft, entry })
    )
      return undefined;
    const couldLeak =
      draft.kind !== 'kept' && spansWithin(this.outline.aliases, entry.node).length > 0;
    if (couldLeak || !this.isEditable(draft, entry.node)) return undefined;

    const carried = (span: Span) =>
      this.comments.carry(entry.node, span, () => this.spliced(span, this.edit(draft)));
    if (column === undefined) return carried(entry.node);
    const from = columnOfEntries(this.text, list);
    const span = entryLines(this.text, entry, from);
    return shift(spaces(columnOf(this.text, span.start)) + carried(span), column - from);
  }
}
