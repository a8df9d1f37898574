/** Finds the items of a JSON list by their brackets, without parsing them. */
import type { Span } from '../read/outline';

/**
 * Skips white space, commas, colons, and the characters of numbers, `true`, `false` and `null`. In
 * JSON, the next character outside a string can then only be a quote or a bracket.
 */
const NEXT_DELIMITER = /[^ \t\r\n,:\d.+\-Eaeflnrstu]/g;
const OBJECT_START = /^(?:---)?\s*\{\s*"/;
/** How many brackets are open around a top-level key, and around an item of its list. */
const KEY_DEPTH = 1;
const ITEM_DEPTH = 2;

/**
 * Finds the objects in the list under a top-level key. Returns undefined unless the text looks like
 * JSON up to the end of that list.
 */
export function findJsonListItems(text: string, key: string): Span[] | undefined {
  if (!OBJECT_START.test(text) || !text.includes(`"${key}"`)) return undefined;
  const keyAndFirstBrace = new RegExp(`"${key}"(?<=[{,]\\s*"${key}")\\s*:\\s*\\[\\s*\\{`, 'y');
  const nextItemOrEnd = /\s*(?:(,)\s*\{|\])/y;
  const items: Span[] = [];
  let depth = 0;
  let itemStart: number | undefined;
  NEXT_DELIMITER.lastIndex = text.indexOf('{');
  while (NEXT_DELIMITER.test(text)) {
    const offset = NEXT_DELIMITER.lastIndex - 1;
    const character = text[offset];
    if (character === '"') {
      keyAndFirstBrace.lastIndex = offset;
      if (depth === KEY_DEPTH && keyAndFirstBrace.test(text)) {
        itemStart = keyAndFirstBrace.lastIndex - 1;
      }
      const closingQuote = findClosingQuote(text, offset);
      if (closingQuote < 0) return undefined;
      NEXT_DELIMITER.lastIndex = closingQuote + 1;
      continue;
    }
    if (character === '{' || character === '[') {
      depth++;
      continue;
    }
    if (character !== '}' && character !== ']') return undefined;
    depth--;
    if (depth !== ITEM_DEPTH || itemStart === undefined) continue;

    items.push({ start: itemStart, end: offset + 1 });
    nextItemOrEnd.lastIndex = offset + 1;
    const following = nextItemOrEnd.exec(text);
    if (!following) return undefined;
    const hasComma = following[1] !== undefined;
    if (!hasComma) return items;
    itemStart = nextItemOrEnd.lastIndex - 1;
  }
  return undefined;
}

/** The offset of the quote that closes the one at `start`, or -1. */
function findClosingQuote(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return -1;
}
