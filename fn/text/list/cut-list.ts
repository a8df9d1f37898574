/** Cuts a document that is mostly one list into its items, so that each can be parsed alone or not at all. */
import { formatBlockDocument } from '../edit/fragments';
import type { Json } from '../json';
import { lineEnding, spaces } from '../lines';
import type { Span } from '../read/outline';
import type { Piece } from '../read/split';
import { type BlockList, findBlockList, mayShareAnchors } from './block-list';
import { joinBlockItems } from './joined-items';
import { findJsonListItems } from './json-list';

const STUB = 'katib-hydrate-items';

export interface CutList {
  /** The text of each item, written as a list that has only that item. */
  items: Piece[];
  /** The part of the document from the start of the first item to the end of the last. */
  span: Span;
  /** A placeholder item. With it in place of `span`, the rest of the document can be parsed cheaply. */
  stub: string;
  /** Joins the texts of items, which may be edited, reordered or fewer, into a replacement for `span`. */
  joined: (texts: readonly string[]) => string;
  /** Formats a new item in the same form as the texts in `items`. */
  formatItem: (value: Json) => string;
}

/** Cuts the list under a top-level key. Returns undefined if that cannot be done safely. */
export function cutList(text: string, key: string): CutList | undefined {
  if (text.includes(STUB)) return undefined;
  const jsonItems = findJsonListItems(text, key);
  if (jsonItems) return cutJsonList(text, jsonItems);
  const list = findBlockList(text, key);
  return list && !mayShareAnchors(text, list) ? cutBlockList(text, list) : undefined;
}

function cutBlockList(text: string, { items, column }: BlockList): CutList {
  const span = spanOfAll(items);
  const stubEnding = text[span.end - 1] === '\n' ? lineEnding(text) : '';
  return {
    items: items.map(({ start, end }) => ({ offset: start, text: text.slice(start, end) })),
    span,
    stub: `${spaces(column)}- ${STUB}${stubEnding}`,
    joined: joinBlockItems,
    formatItem: (value) =>
      formatBlockDocument({ kind: 'new', value: [value] })
        .replace(/^(?=.)/gm, spaces(column))
        .replaceAll('\n', lineEnding(text)),
  };
}

function cutJsonList(text: string, items: readonly Span[]): CutList {
  // The original comma is reused with the white space around it, so that the layout stays the same.
  const separatorBefore = (index: number) => {
    if (index === 0) return '';
    return index < items.length ? text.slice(items[index - 1]?.end, items[index]?.start) : ',';
  };
  return {
    items: items.map(({ start, end }) => ({ offset: start, text: `[${text.slice(start, end)}]` })),
    span: spanOfAll(items),
    stub: `"${STUB}"`,
    joined: (texts) =>
      texts.map((item, index) => separatorBefore(index) + item.slice(1, -1)).join(''),
    formatItem: (value) => JSON.stringify([value]),
  };
}

function spanOfAll(spans: readonly Span[]): Span {
  return { start: spans[0]?.start ?? 0, end: spans.at(-1)?.end ?? 0 };
}
