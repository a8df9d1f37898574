/** Finds the items of a block list by their indentation, without parsing them. */
import { lineStart, nextLineStart } from '../lines';
import type { Span } from '../read/outline';

export interface BlockList {
  /** The column of the dashes. */
  column: number;
  /** The whole lines of each item, with the comments above it. Each span starts where the previous one ends. */
  items: Span[];
}

const TOP_LEVEL_KEY = /["']?\w[\w./-]*["']?[ \t]*:\s/y;

/** Finds the block list under a top-level key. Returns undefined if the value is written any other way. */
export function findBlockList(text: string, key: string): BlockList | undefined {
  const keyLine = new RegExp(`(?:^|\n)${key}:[ \t]*(?:#[^\n]*|\r)?\n`).exec(text);
  if (!keyLine) return undefined;
  const listStart = keyLine.index + keyLine[0].length;
  const firstDash = firstContent(text, listStart);
  const column = firstDash - lineStart(text, firstDash);
  if (!isDashAt(text, firstDash)) return undefined;
  // A line that is indented no further than the dashes is a comment, an item or the next key.
  const outerLine = new RegExp(`\n {0,${column}}\\S`, 'g');
  outerLine.lastIndex = listStart - 1;

  const itemStarts: number[] = [];
  let listEnd = text.length;
  let comments: Span | undefined;
  for (let line = outerLine.exec(text); line; line = outerLine.exec(text)) {
    const start = line.index + 1;
    const contentStart = outerLine.lastIndex - 1;
    // Comments belong to the line below them, if only blank lines are in between.
    const startWithComments =
      comments && text.slice(comments.end, start).trim() === '' ? comments.start : start;
    if (text[contentStart] === '#') {
      comments = { start: startWithComments, end: nextLineStart(text, start) };
      continue;
    }
    comments = undefined;
    if (contentStart - start === column && isDashAt(text, contentStart)) {
      itemStarts.push(itemStarts.length === 0 ? listStart : startWithComments);
      continue;
    }
    TOP_LEVEL_KEY.lastIndex = start;
    if (!TOP_LEVEL_KEY.test(text)) return undefined;
    listEnd = startWithComments;
    break;
  }
  const items = itemStarts.map((start, index) => ({
    start,
    end: itemStarts[index + 1] ?? listEnd,
  }));
  return items.length > 0 ? { column, items } : undefined;
}

function isDashAt(text: string, offset: number): boolean {
  return /^-\s/.test(text.slice(offset, offset + 2));
}

/** The offset of the first character that is neither white space nor in a comment. `from` must be the start of a line. */
export function firstContent(text: string, from: number): number {
  const visible = /[^ \t\r\n]/g;
  visible.lastIndex = from;
  while (visible.test(text)) {
    const offset = visible.lastIndex - 1;
    if (text[offset] !== '#') return offset;
    visible.lastIndex = nextLineStart(text, visible.lastIndex);
  }
  return text.length;
}

const OUTSIDE_THE_LIST = -1;

/**
 * Whether an alias and its anchor may be in different items, or one in an item and the other outside
 * the list. Nothing is parsed, so text in a string that looks like both can also make this true.
 */
export function mayShareAnchors(text: string, { items }: BlockList): boolean {
  const aliases = findNamesAfter('*', text).filter(({ offset }) =>
    /[\s,[{]/.test(text.charAt(offset - 1)),
  );
  const anchors = aliases.length > 0 ? findNamesAfter('&', text) : [];
  const anchorNames = new Set(anchors.map(({ name }) => name));
  const inTextOrder = [...anchors, ...aliases].sort((left, right) => left.offset - right.offset);
  const lastDefinedIn = new Map<string, number>();
  let index = 0;
  for (const { offset, name } of inTextOrder) {
    while (offset >= (items[index]?.end ?? Infinity)) index++;
    const item = offset >= (items[index]?.start ?? Infinity) ? index : OUTSIDE_THE_LIST;
    if (text[offset] === '&') lastDefinedIn.set(name, item);
    else if (anchorNames.has(name) && lastDefinedIn.get(name) !== item) return true;
  }
  return false;
}

function findNamesAfter(indicator: '*' | '&', text: string): { offset: number; name: string }[] {
  const pattern = /[^\s,[\]{}]{1,200}/y;
  const found = [];
  let offset = text.indexOf(indicator);
  while (offset >= 0) {
    pattern.lastIndex = offset + 1;
    const name = pattern.exec(text)?.[0];
    if (name !== undefined) found.push({ offset, name });
    offset = text.indexOf(indicator, offset + 1);
  }
  return found;
}
