/** Finds the items of a JSON list by their brackets, without parsing them. */
import type { Span } from '../read/outline';

/** Outside strings: all but space, and the characters of numbers, `true`, `false` and `null`. */
const STRUCTURE = /[^ \t\r\n,:\d.+\-Eaeflnrstu]/g;
const OBJECT_START = /^(?:---)?\s*\{\s*"/;

/** The objects in the list under a top-level key. Undefined unless the text looks like JSON throughout. */
export function jsonList(text: string, key: string): Span[] | undefined {
  if (!OBJECT_START.test(text) || !text.includes(`"${key}"`)) return undefined;
  const opening = new RegExp(`"${key}"(?<=[{,]\\s*"${key}")\\s*:\\s*\\[\\s*\\{`, 'y');
  const separator = /\s*(?:(,)\s*\{|\])/y;
  const items: Span[] = [];
  let depth = 0;
  let start: number | undefined;
  for (STRUCTURE.lastIndex = text.indexOf('{'); STRUCTURE.test(text);) {
    const at = STRUCTURE.lastIndex - 1;
    const character = text[at];
    if (character === '"') {
      opening.lastIndex = at;
      if (depth === 1 && opening.test(text)) start = opening.lastIndex - 1;
      STRUCTURE.lastIndex = closingQuote(text, at) + 1;
      if (STRUCTURE.lastIndex === 0) return undefined;
    } else if (character === '{' || character === '[') depth++;
    else if (character !== '}' && character !== ']') return undefined;
    else if (--depth === 2 && start !== undefined) {
      items.push({ start, end: at + 1 });
      separator.lastIndex = at + 1;
      const after = separator.exec(text);
      if (!after) return undefined;
      if (after[1] === undefined) return items;
      start = separator.lastIndex - 1;
    }
  }
  return undefined;
}

/** The offset of the quote that closes the one at `start`, or -1. */
function closingQuote(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return -1;
}
