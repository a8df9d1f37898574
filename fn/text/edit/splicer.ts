import { columnOf, lineEnding, replaceSpans, shiftLines, spaces } from '../lines';
import {
  type CollectionNode,
  type Entry,
  isCrossedByAlias,
  type Node,
  type Outline,
  type Span,
  spansWithin,
} from '../read/outline';
import { columnOfEntries, entryLines } from './block-lines';
import { CommentTracker } from './comments';
import type { Draft, Slot } from './draft';
import { FragmentFormatter } from './fragments';
import type { Layout } from './layout';
import { type Gap, replaceEntries } from './replace-entries';
import { replaceValue } from './replace-value';
import type { Splice, SpliceContext } from './splice';

/**
 * Turns a draft into text, by replacing only the parts of the original text that have to change. No
 * comment is ever dropped.
 */
export class Splicer {
  private readonly context: SpliceContext;
  private readonly ending: string;

  constructor(
    private readonly outline: Outline,
    layout: Layout,
  ) {
    const { text } = outline;
    const format = new FragmentFormatter(text, layout, (slot, column) =>
      this.movedItemText(slot, column),
    );
    this.context = { text, layout, format, comments: new CommentTracker(outline) };
    this.ending = lineEnding(text);
  }

  /** `onlyAddsLines` says that no existing line was touched. */
  write(draft: Draft): { text: string; onlyAddsLines: boolean } {
    let splices = this.spliceDocument(draft);
    // A removal leaves behind the comments that have not moved, and the first pass has only just
    // found out which those are. So a second pass is needed if any may have moved.
    if (this.context.comments.mayHaveMoved) splices = this.spliceDocument(draft);
    return {
      text: this.applySplices({ start: 0, end: this.outline.text.length }, splices),
      onlyAddsLines: splices.every((splice) => splice.onlyAddsLines),
    };
  }

  /** Returns a span of the original text with the splices applied, in the document's own line ending. */
  private applySplices(span: Span, splices: readonly Splice[]): string {
    const withEnding = (text: string) =>
      this.ending === '\n' ? text : text.replace(/\r?\n/g, '\r\n');
    const written = splices.map(({ start, end, text }) => ({ start, end, text: withEnding(text) }));
    return replaceSpans(this.outline.text, written, span);
  }

  private spliceDocument(draft: Draft): Splice[] {
    const { root } = this.outline;
    if (this.canEditInPlace(draft, root)) return this.spliceWithin(draft);
    const commentLines = this.context.comments.remainingAsLines(root, 0).replace(/\n$/, '');
    const value = this.context.format.flowValue(draft);
    const text = commentLines === '' ? value : `${value}\n${commentLines}`;
    return [{ start: root.start, end: root.end, text }];
  }

  /** Whether a draft can be written by editing the text of a node, and need not replace that text. */
  private canEditInPlace(draft: Draft, node: Node): boolean {
    if (draft.kind === 'new' || draft.node !== node) return false;
    if (draft.kind === 'unchanged') return true;
    // The map in `[a: b]` has no braces to add entries to.
    if (draft.node.flow) return '{['.includes(this.outline.text.charAt(node.contentStart));
    // Block style has no way to write an empty collection.
    return draft.slots.length > 0;
  }

  /** The splices inside a node that is edited in place, in the order of the text. */
  private spliceWithin(draft: Draft): Splice[] {
    if (!('slots' in draft) || !draft.node) return [];
    const { node } = draft;
    const splices: Splice[] = [];
    // The current gap has the original entries from `gapStart` on, and the slots in `added`.
    let gapStart = 0;
    let added: Slot[] = [];
    const closeGap = (next: Entry | undefined) => {
      const gapEnd = next ? node.entries.indexOf(next, gapStart) : node.entries.length;
      if (gapEnd > gapStart || added.length > 0) {
        const removed = node.entries.slice(gapStart, gapEnd);
        const gap = { previous: node.entries[gapStart - 1], next, removed, added };
        splices.push(...this.spliceGap(node, gap));
        added = [];
      }
      gapStart = gapEnd + 1;
    };
    for (const slot of draft.slots) {
      const entrySplices = slot.entry && this.spliceEntry(node, slot.entry, slot.draft);
      if (entrySplices) {
        closeGap(slot.entry);
        for (const splice of entrySplices) splices.push(splice);
      } else {
        added.push(slot);
      }
    }
    closeGap(undefined);
    return splices;
  }

  /** The splices that give an existing entry the draft's value. Returns undefined if the whole entry has to be written again. */
  private spliceEntry(parent: CollectionNode, entry: Entry, draft: Draft): Splice[] | undefined {
    // In a block collection, a `{}` or `[]` that gets entries is replaced, so that they are in block style.
    const fillsEmptyBrackets = !parent.flow && 'slots' in draft && draft.node?.entries.length === 0;
    if (!fillsEmptyBrackets && this.canEditInPlace(draft, entry.node)) {
      return this.spliceWithin(draft);
    }
    const splice = replaceValue(this.context, parent, entry, draft);
    return splice && [splice];
  }

  private spliceGap(node: CollectionNode, gap: Gap): Splice[] {
    return this.replaceScalarItems(node, gap) ?? [replaceEntries(this.context, node, gap)];
  }

  /**
   * If a list's scalars are replaced by the same number of new items, each is replaced where it is,
   * so that the comment beside it stays on its line. Returns undefined for any other gap.
   */
  private replaceScalarItems(node: CollectionNode, { removed, added }: Gap): Splice[] | undefined {
    if (node.kind !== 'list' || removed.length !== added.length) return undefined;
    if (removed.some((entry) => entry.node.kind !== 'scalar')) return undefined;
    if (added.some((slot) => slot.moved)) return undefined;
    const perItem = removed.map(
      (entry, index) => added[index] && this.spliceEntry(node, entry, added[index].draft),
    );
    return perItem.every((splices) => splices !== undefined) ? perItem.flat() : undefined;
  }

  /**
   * The original text of a moved list item, with its comments and its own edits. `column` is that of
   * the block list that it joins, and is undefined for a flow list. Returns undefined if the item has
   * to be formatted from scratch.
   */
  private movedItemText({ moved, draft }: Slot, column?: number): string | undefined {
    const joinsFlowList = column === undefined;
    if (!moved || moved.list.flow !== joinsFlowList || !this.canMoveText(moved, draft)) {
      return undefined;
    }
    const { text, comments } = this.context;
    const { entry, list } = moved;
    const moveText = (span: Span) =>
      comments.trackMove(entry.node, span, () => this.applySplices(span, this.spliceWithin(draft)));
    if (joinsFlowList) return moveText(entry.node);
    const oldColumn = columnOfEntries(text, list);
    const lines = entryLines(text, entry, oldColumn);
    return shiftLines(spaces(columnOf(text, lines.start)) + moveText(lines), column - oldColumn);
  }

  private canMoveText(
    { entry, list, isSameList }: NonNullable<Slot['moved']>,
    draft: Draft,
  ): boolean {
    const { text, aliases } = this.outline;
    const { node } = entry;
    if (node.kind === 'scalar' || !this.canEditInPlace(draft, node)) return false;
    // The continuation lines of a flow item may be indented too little for another list.
    if (list.flow && !isSameList && text.slice(entry.start, node.end).includes('\n')) return false;
    if (isCrossedByAlias(this.outline, node)) return false;
    // An edit to an anchored node inside the item would also change the item's aliases of that node.
    return draft.kind === 'unchanged' || spansWithin(aliases, node).length === 0;
  }
}
