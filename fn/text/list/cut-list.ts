/** Cuts a document that is mostly one list, so that each item can be parsed alone or not at all. */
import { blockDocument } from '../edit/fragments';
import type { Json } from '../json';
import { lineEnding, spaces } from '../lines';
import type { Span } from '../read/outline';
import type { Piece } from '../read/split';
import { blockList, sharesAnchors } from './block-list';
import { joinedItems } from './joined-items';
import { jsonList } from './json-list';

const STUB = 'katib-hydrate-items';

export interface CutList {
  /** Each is a list of one item. */
  items: Piece[];
  /** The stretch from the first item to the last. */
  span: Span;
  /** One item that can stand in that stretch. */
  stub: string;
  /** What else can: some of the items, edited and in any order. */
  joined: (texts: readonly string[]) => string;
  /** The text of a new item, to be joined with those. */
  spelled: (value: Json) => string;
}

/** Undefined if the list under that top-level key cannot be cut safely. */
export function cutList(text: string, key: string): CutList | undefined {
  if (text.includes(STUB)) return undefined;
  const objects = jsonList(text, key);
  if (objects) return cutJson(text, objects);
  const list = blockList(text, key);
  if (!list || sharesAnchors(text, list)) return undefined;
  const span = stretchOf(list.items);
  return {
    items: list.items.map(({ start, end }) => ({ offset: start, text: text.slice(start, end) })),
    span,
    stub: `${spaces(list.column)}- ${STUB}${text[span.end - 1] === '\n' ? lineEnding(text) : ''}`,
    joined: joinedItems,
    spelled: (value) =>
      blockDocument({ kind: 'new', value: [value] })
        .replace(/^(?=.)/gm, spaces(list.column))
        .replaceAll('\n', lineEnding(text)),
  };
}

function cutJson(text: string, spans: readonly Span[]): CutList {
  const commaBefore = (index: number) => {
    if (index === 0) return '';
    return index < spans.length ? text.slice(spans[index - 1]?.end, spans[index]?.start) : ',';
  };
  return {
    items: spans.map(({ start, end }) => ({ offset: start, text: `[${text.slice(start, end)}]` })),
    span: stretchOf(spans),
    stub: `"${STUB}"`,
    joined: (texts) => texts.map((item, index) => commaBefore(index) + item.slice(1, -1)).join(''),
    spelled: (value) => JSON.stringify([value]),
  };
}

function stretchOf(spans: readonly Span[]): Span {
  return { start: spans[0]?.start ?? 0, end: spans.at(-1)?.end ?? 0 };
}
