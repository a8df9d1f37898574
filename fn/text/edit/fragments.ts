/** Formats the pieces of YAML that an edit writes from scratch. Their lines always end in LF. */
import type { Json } from '../json';
import { lineStart, shiftLines, spaces } from '../lines';
import { memoize } from '../memoize';
import { isBlockScalar, resolveAlias } from '../read/outline';
import {
  doubleQuoted,
  formatBlockScalar,
  formatFlowScalar,
  formatQuotedLines,
  QUOTED_LINE_BREAK,
} from '../scalars';
import { asNewCollection, type Draft, type OpenDraft, type Slot } from './draft';
import type { Layout } from './layout';

/**
 * Returns the original text of a moved list item, if that text can be reused. `column` is that of the
 * block list that the item joins, and is undefined for a flow list.
 */
export type MovedItemText = (slot: Slot, column?: number) => string | undefined;

/** A string of several lines that is longer than this is hard to read on one line. */
const LONG_STRING = 80;
/** A scalar that is quoted, or that has no character with a meaning inside brackets. */
const SAFE_IN_FLOW = /^["']|^[^,:?[\]{}]+$/;

/** Formats drafts in the layout of the document that they join. `text` is that document's original text. */
export class FragmentFormatter {
  constructor(
    private readonly text: string,
    private readonly layout: Layout,
    private readonly movedItemText: MovedItemText,
  ) {}

  /** The whole lines of a collection in block style, with its keys or dashes in `column`. */
  blockCollection({ kind, slots }: OpenDraft, column: number): string {
    return slots.map((slot) => this.blockEntry(kind, slot, column)).join('');
  }

  /** The whole lines of one entry of a block collection. */
  blockEntry(kind: OpenDraft['kind'], slot: Slot, column: number): string {
    if (kind === 'map') {
      return `${spaces(column)}${formatFlowScalar(slot.key)}:${this.afterColon(slot.draft, column)}`;
    }
    const moved = this.movedItemText(slot, column);
    if (moved !== undefined) return moved;
    const collection = asNewCollection(slot.draft);
    const contentColumn = column + '- '.length;
    const content = collection?.slots.length
      ? this.blockCollection(collection, contentColumn).slice(contentColumn)
      : `${this.blockLeaf(slot.draft, collection, column) || 'null'}\n`;
    return `${spaces(column)}- ${content}`;
  }

  /** All that follows the colon of a key in `column`, to the end of the value's last line. */
  afterColon(draft: Draft, column: number): string {
    const collection = asNewCollection(draft);
    if (collection?.slots.length) {
      const indent = collection.kind === 'map' ? this.layout.mapIndent : this.layout.listIndent;
      return `\n${this.blockCollection(collection, column + indent)}`;
    }
    const leaf = this.blockLeaf(draft, collection, column);
    return leaf === '' ? '\n' : ` ${leaf}\n`;
  }

  /** One entry of a flow collection. `column` is given if that collection has each entry on a line of its own. */
  flowEntry(kind: OpenDraft['kind'], slot: Slot, column?: number): string {
    if (kind === 'list') return this.movedItemText(slot) ?? this.flowValue(slot.draft, column);
    const key = this.layout.isJson ? doubleQuoted(slot.key) : formatFlowScalar(slot.key);
    return `${key}: ${this.flowValue(slot.draft, column)}`;
  }

  /** A value in flow style. A collection gets a line for each entry only in JSON, and only if `column` is given. */
  flowValue(draft: Draft, column?: number): string {
    const collection = asNewCollection(draft);
    if (!collection) return this.flowScalar(draft);
    const { kind, slots } = collection;
    const [opener, closer] = kind === 'map' ? ['{', '}'] : ['[', ']'];
    if (column === undefined || !this.layout.isJson || slots.length === 0) {
      return opener + slots.map((slot) => this.flowEntry(kind, slot)).join(', ') + closer;
    }
    const innerColumn = column + this.layout.mapIndent;
    const lines = slots.map(
      (slot) => spaces(innerColumn) + this.flowEntry(kind, slot, innerColumn),
    );
    return `${opener}\n${lines.join(',\n')}\n${spaces(column)}${closer}`;
  }

  /** Indents the continuation lines of any quoted string in `flowText`, which will go into the flow collection at `offset`. */
  indentQuotedLines(offset: number, flowText: string): string {
    if (!flowText.includes(QUOTED_LINE_BREAK)) return flowText;
    const lineIndent = this.text.slice(lineStart(this.text, offset), offset + 1).search(/[^ -]/);
    const indentation = spaces(lineIndent + 2 * this.layout.mapIndent);
    return flowText.replaceAll(QUOTED_LINE_BREAK, QUOTED_LINE_BREAK + indentation);
  }

  /** A scalar or an empty collection as a value in a block collection. A new null gives an empty string. */
  private blockLeaf(draft: Draft, emptyCollection: OpenDraft | undefined, column: number): string {
    if (emptyCollection) return emptyCollection.kind === 'map' ? '{}' : '[]';
    const value = scalarValueOf(draft);
    const text = this.originalScalarText(draft) ?? (value === null ? '' : formatBlockScalar(value));
    return text.includes('\n') ? indenterFor(text)(column) : text;
  }

  private flowScalar(draft: Draft): string {
    const value = scalarValueOf(draft);
    const original = this.originalScalarText(draft);
    if (typeof value !== 'string') return original || formatFlowScalar(value);
    if (this.layout.isJson) return doubleQuoted(value);
    if (value.length > LONG_STRING && value.includes('\n')) return formatQuotedLines(value);
    return original !== undefined && SAFE_IN_FLOW.test(original)
      ? original
      : formatFlowScalar(value);
  }

  /**
   * A copied scalar reuses its original text, so that `1.10` and long integers stay as they are.
   * Returns undefined if the text could mean something else in another place.
   */
  private originalScalarText(draft: Draft): string | undefined {
    if (draft.kind !== 'unchanged') return undefined;
    const node = resolveAlias(draft.node);
    const original = this.text.slice(node.contentStart, node.end);
    const isTagged = this.text.slice(node.start, node.contentStart).includes('!');
    const isMultiline = original.includes('\n') || isBlockScalar(this.text, node);
    // Outside brackets, a lone dash would start a list item.
    return isTagged || isMultiline || original === '-' ? undefined : original;
  }
}

const DEFAULT_LAYOUT: Layout = { isJson: false, mapIndent: 2, listIndent: 2 };

/** Formats a collection as a block YAML document. `text` is the original text of the draft's unchanged nodes. */
export function formatBlockDocument(draft: Draft, text = '', layout = DEFAULT_LAYOUT): string {
  const formatter = new FragmentFormatter(text, layout, () => undefined);
  return formatter.blockCollection(asNewCollection(draft) ?? { kind: 'map', slots: [] }, 0);
}

/** Indents all lines of a text but the first. It is cached, because the same scripts go in at the same columns many times. */
const indenterFor = memoize((text) =>
  memoize((column: number) => shiftLines(text, column).slice(column)),
);

function scalarValueOf(draft: Draft): Json {
  return draft.kind === 'new' ? draft.value : (draft.node?.value ?? null);
}
