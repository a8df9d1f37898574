/** Finds the items of a block list by their indentation, without parsing them. */
import { lineStart, nextLine } from '../lines';
import type { Span } from '../read/outline';

export interface BlockList {
  /** The column of the dashes. */
  column: number;
  /** Whole lines, each item with the comments above it. They leave no gaps. */
  items: Span[];
}

const NEXT_KEY = /["']?\w[\w./-]*["']?[ \t]*:\s/y;

/** The list under a top-level key. Undefined if it is written any other way. */
export function blockList(text: string, key: string): BlockList | undefined {
  const opening = new RegExp(`(?:^|\n)${key}:[ \t]*(?:#[^\n]*|\r)?\n`).exec(text);
  if (!opening) return undefined;
  const first = opening.index + opening[0].length;
  const content = firstContent(text, first);
  const column = content - lineStart(text, content);
  if (!/^-\s/.test(text.slice(content, content + 2))) return undefined;
  const outerLine = new RegExp(`\n {0,${column}}\\S`, 'g');
  outerLine.lastIndex = first - 1;

  const starts: number[] = [];
  let end = text.length;
  let comments: Span | undefined;
  for (let line = outerLine.exec(text); line; line = outerLine.exec(text)) {
    const start = line.index + 1;
    const at = outerLine.lastIndex - 1;
    const top = comments && text.slice(comments.end, start).trim() === '' ? comments.start : start;
    comments = text[at] === '#' ? { start: top, end: nextLine(text, start) } : undefined;
    if (comments) continue;
    if (at - start === column && /^-\s/.test(text.slice(at, at + 2))) {
      starts.push(starts.length === 0 ? first : top);
      continue;
    }
    NEXT_KEY.lastIndex = start;
    if (!NEXT_KEY.test(text)) return undefined;
    end = top;
    break;
  }
  const items = starts.map((start, index) => ({ start, end: starts[index + 1] ?? end }));
  return items.length > 0 ? { column, items } : undefined;
}

/** The first character from a line's start on that is neither blank nor in a comment. */
export function firstContent(text: string, from: number): number {
  const visible = /[^ \t\r\n]/g;
  for (visible.lastIndex = from; visible.test(text);) {
    if (text[visible.lastIndex - 1] !== '#') return visible.lastIndex - 1;
    visible.lastIndex = nextLine(text, visible.lastIndex);
  }
  return text.length;
}

/** Whether an alias may cross from one item to another, or between them and the rest. */
export function sharesAnchors(text: string, { items }: BlockList): boolean {
  const aliases = namesAfter('*', text).filter(({ at }) => /[\s,[{]/.test(text.charAt(at - 1)));
  const anchors = aliases.length > 0 ? namesAfter('&', text) : [];
  const defined = new Set(anchors.map(({ name }) => name));
  const lastDefinedIn = new Map<string, number>();
  let item = 0;
  for (const { at, name } of [...anchors, ...aliases].sort((left, right) => left.at - right.at)) {
    while (at >= (items[item]?.end ?? Infinity)) item++;
    const piece = at >= (items[item]?.start ?? Infinity) ? item : -1;
    if (text[at] === '&') lastDefinedIn.set(name, piece);
    else if (defined.has(name) && lastDefinedIn.get(name) !== piece) return true;
  }
  return false;
}

function namesAfter(sign: string, text: string): { at: number; name: string }[] {
  const pattern = /[^\s,[\]{}]{1,200}/y;
  const found = [];
  for (let at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at + 1)) {
    pattern.lastIndex = at + 1;
    const name = pattern.exec(text)?.[0];
    if (name !== undefined) found.push({ at, name });
  }
  return found;
}
