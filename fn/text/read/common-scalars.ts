/** The scalars of `CommonReader`: where each ends, and what it means. */
import { CST } from 'yaml';
import type { Json } from '../json';
import type { ScalarNode } from './outline';

/** Thrown at anything that takes the full parser to read, or to refuse in the right words. */
export const UNCOMMON = new Error('uncommon YAML');

const spellings = (value: Json, words: string) =>
  words.split(' ').map((word) => [word, value] as const);

/** Kubernetes reads YAML 1.1, where `yes` is true. */
export const KEYWORDS = new Map([
  ...spellings(true, 'true True TRUE y Y yes Yes YES on On ON'),
  ...spellings(false, 'false False FALSE n N no No NO off Off OFF'),
  ...spellings(null, 'null Null NULL ~'),
]);
export const OCTAL = /^0[0-7]+$/;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const OTHER_NUMBER = /^(?:0[ox]|[-+]?\.(?:inf|nan)$)/i;

const PLAIN_START = /(?!\/[/*]|~~~)[^\s!"#%&'*,:>?@[\]`{|}-]|-[\w./-]/y;
const BLOCK_PLAIN_END = /[\t\r\n]| #|:\s/g;
const FLOW_PLAIN_END = /[\t\r\n,[\]{}]| [#/]|:[^\w/]/g;
const [LF, CR, SPACE] = [10, 13, 32];

/** The offset of the next character that is no space. */
export function afterSpaces(text: string, offset: number): number {
  let at = offset;
  while (text.charCodeAt(at) === SPACE) at++;
  return at;
}

export function isLineBreak(text: string, offset: number): boolean {
  const code = text.charCodeAt(offset);
  return code === LF || code === CR;
}

export function scalarNode(value: Json, start: number, end: number): ScalarNode {
  return { kind: 'scalar', value, start, contentStart: start, end };
}

/** A plain or quoted scalar. `parent` is the column of the block collection that holds it, if one does. */
export function inlineScalar(text: string, start: number, parent?: number): ScalarNode {
  if (text[start] === '"' || text[start] === "'") return quotedScalar(text, start);
  PLAIN_START.lastIndex = start;
  if (!PLAIN_START.test(text)) throw UNCOMMON;
  const first = plainEnd(text, start, parent === undefined ? FLOW_PLAIN_END : BLOCK_PLAIN_END);
  const end = parent === undefined ? first : continued(text, first, parent);
  const source = text.slice(start, end);
  return scalarNode(end === first ? plainValue(source) : valueOf('scalar', source), start, end);
}

function plainEnd(text: string, start: number, pattern: RegExp): number {
  pattern.lastIndex = start;
  pattern.test(text);
  let end = pattern.lastIndex - 1;
  // Two of the endings are two characters long.
  if (text[end - 1] === ' ' || text[end - 1] === ':') end--;
  if (text[end - 1] === ':') throw UNCOMMON;
  while (text.charCodeAt(end - 1) === SPACE) end--;
  return end;
}

/** A plain scalar runs on over the lines that are deeper than its parent. */
function continued(text: string, firstEnd: number, parent: number): number {
  let end = firstEnd;
  for (let at = afterSpaces(text, end); isLineBreak(text, at);) {
    const line = text.indexOf('\n', at) + 1;
    at = afterSpaces(text, line);
    if (isLineBreak(text, at)) continue;
    if (at - line <= parent || text[at] === '#') break;
    if (text[at] === '\t' || text[at] === ':') throw UNCOMMON;
    end = plainEnd(text, at, BLOCK_PLAIN_END);
    at = afterSpaces(text, end);
  }
  return end;
}

function plainValue(source: string): Json {
  if (source.charAt(0) > '9') {
    const keyword = source.length <= 'false'.length ? KEYWORDS.get(source) : undefined;
    return keyword === undefined ? source : keyword;
  }
  if (DECIMAL.test(source)) return OCTAL.test(source) ? parseInt(source, 8) : Number(source);
  if (OTHER_NUMBER.test(source)) throw UNCOMMON;
  return source;
}

/** The offset of the quote that closes the one at `start`, or -1. */
export function closingQuote(text: string, start: number): number {
  const quote = text.charAt(start);
  for (let at = text.indexOf(quote, start + 1); at >= 0; at = text.indexOf(quote, at + 1)) {
    if (quote === "'") {
      if (text[at + 1] !== quote) return at;
      at++;
    } else {
      let backslashes = 0;
      while (text[at - backslashes - 1] === '\\') backslashes++;
      if (backslashes % 2 === 0) return at;
    }
  }
  return -1;
}

function quotedScalar(text: string, start: number): ScalarNode {
  const end = closingQuote(text, start) + 1;
  if (end === 0) throw UNCOMMON;
  const inner = text.slice(start + 1, end - 1);
  const isDouble = text[start] === '"';
  if (!inner.includes('\n') && !inner.includes(isDouble ? '\\' : "'"))
    return scalarNode(inner, start, end);
  const source = text.slice(start, end);
  const type = isDouble ? 'double-quoted-scalar' : 'single-quoted-scalar';
  return scalarNode(valueOf(type, source), start, end);
}

/** A block scalar that drops its final blank lines, and whose first line, at `body`, sets its indentation. */
export function blockScalar(text: string, start: number, body: number, parent: number): ScalarNode {
  const indent = afterSpaces(text, body) - body;
  if (indent <= parent || /\s/.test(text.charAt(body + indent))) throw UNCOMMON;
  let end = body;
  for (let line = body; line < text.length;) {
    const content = afterSpaces(text, line);
    const isBlank = isLineBreak(text, content);
    if (isBlank && content - line > indent) throw UNCOMMON;
    if (!isBlank && content - line < indent) break;
    line = text.indexOf('\n', content) + 1;
    if (!isBlank) end = line;
  }
  const header = text.slice(start, start + (text[start + 1] === '-' ? 2 : 1));
  const props = [{ type: 'block-scalar-header' as const, offset: 0, indent: 0, source: header }];
  const source = text.slice(body, end);
  const token = { type: 'block-scalar' as const, offset: 0, indent: 0, props, source };
  return scalarNode(CST.resolveAsScalar(token, true, refuse).value, start, end);
}

/** Folding and escapes are left to the `yaml` package. */
function valueOf(type: Exclude<CST.FlowScalar['type'], 'alias'>, source: string): string {
  return CST.resolveAsScalar({ type, offset: 0, indent: 0, source }, true, refuse).value;
}

function refuse(): never {
  throw UNCOMMON;
}
