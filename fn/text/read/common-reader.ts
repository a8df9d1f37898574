import { TextError } from '../error';
import { Anchors, mapValue } from './anchors';
import {
  afterSpaces,
  blockScalar,
  inlineScalar,
  isLineBreak,
  scalarNode,
  UNCOMMON,
} from './common-scalars';
import type { CollectionNode, Entry, Node, Outline, Span } from './outline';

/** A byte order mark, a lone carriage return, or a document marker other than a first `---`. */
const STRAY = /\ufeff|\r[^\n]|\n(?:---|\.\.\.)\s/;
const HEAD = /^(?:(?: *(?:#[^\n]*|\r)?\n){0,200}---(?=\s))?/;
const KEY = /(?:<<|[\w./][^\s:]*(?::[^\s:]+){0,9}|"[^"\\\n]*"|'[^'\n]*'):(?=[ \r\n])/y;
const FLOW_KEY = /(?:(?:<<|\w[\w./-]*):(?= )|(?:"[^"\\\n]*"|'[^'\n]*') *:)/y;
const ANCHOR = /&[\w.-]+(?=[ \r\n])/y;
const ALIAS = /\*[\w.-]+(?=[ \r\n,\]}])/y;
const LONGEST_KEY = 1000;
const DEEPEST = 100;

/**
 * Reads the YAML and JSON that people and tools commonly write, some ten times as fast as the full
 * parser, into the very same outline. Undefined for all else: tags, rare spellings, errors.
 */
export function readCommon(text: string): Outline | undefined {
  const head = HEAD.exec(text)?.[0].length ?? 0;
  if (!text.endsWith('\n') || text.startsWith('...') || STRAY.test(text.slice(head)))
    return undefined;
  try {
    return new CommonReader(text).document(head);
  } catch (error) {
    const isInvalid = error instanceof TextError && error.code === 'invalid-yaml';
    if (error === UNCOMMON || isInvalid) return undefined;
    throw error;
  }
}

/** In block style, each method that reads a node stops at the first content on a later line. */
class CommonReader {
  private readonly comments: Span[] = [];
  private readonly anchors = new Anchors();
  private at = 0;
  /** The column of that content, or -1 at the end of the text. */
  private column = 0;
  private depth = 0;

  constructor(private readonly text: string) {}

  document(head: number): Outline {
    this.findContent();
    if (head > 0) this.finishLine(head);
    const root = this.collection(this.column);
    if (!root || this.column >= 0) throw UNCOMMON;
    return { text: this.text, root, comments: this.comments, aliases: this.anchors.aliases };
  }

  private collection(column: number): Node | undefined {
    if (this.isAtDash()) return this.blockList(column);
    if (this.endOf(KEY) >= 0) return this.blockMap(column);
    return this.flowInBlock();
  }

  private blockMap(column: number): Node {
    const entries: Entry[] = [];
    do {
      const start = this.at;
      const afterIndicator = this.endOf(KEY);
      const key = this.key(afterIndicator);
      const node = this.blockValue(afterIndicator, column, 'map');
      entries.push({ key, isMerge: this.text[start] === '<', start, afterIndicator, node });
    } while (this.column === column);
    return this.closeBlock('map', entries, column);
  }

  private blockList(column: number): Node {
    const entries: Entry[] = [];
    do {
      const start = this.at;
      const node = this.blockValue(start + 1, column, 'list');
      entries.push({ key: '', isMerge: false, start, afterIndicator: start + 1, node });
    } while (this.column === column && this.isAtDash());
    return this.closeBlock('list', entries, column);
  }

  private closeBlock(kind: CollectionNode['kind'], entries: Entry[], column: number): Node {
    if (this.column > column) throw UNCOMMON;
    const span = { start: entries[0]?.start ?? 0, end: entries.at(-1)?.node.end ?? 0 };
    return collectionNode(kind, entries, span, false);
  }

  /** What follows the colon or the dash of an entry in `column`. */
  private blockValue(afterIndicator: number, column: number, parent: CollectionNode['kind']): Node {
    const { text } = this;
    if (++this.depth > DEEPEST) throw UNCOMMON;
    const anchor = this.anchorAfter(afterIndicator);
    const from = anchor?.end ?? afterIndicator;
    const start = this.at;
    let node: Node | undefined;
    if (text[start] === '#' || isLineBreak(text, start)) {
      this.finishLine(from);
      // A list may stand in the same column as its key.
      const isBelow =
        this.column > column || (this.column === column && parent === 'map' && this.isAtDash());
      node = isBelow ? this.collection(this.column) : scalarNode(null, from, from);
    } else {
      const mayOpenBlock = parent === 'list' && !anchor;
      node = mayOpenBlock ? this.collection(column + 1 + start - from) : this.flowInBlock();
      node ??= this.scalarInBlock(column);
    }
    if (!node) throw UNCOMMON;
    this.depth--;
    return this.anchored(node, anchor);
  }

  /** Moves on to a value's content, past its anchor if it has one. */
  private anchorAfter(from: number): Span | undefined {
    const start = (this.at = afterSpaces(this.text, from));
    if (this.text[start] !== '&') return undefined;
    const end = this.endOf(ANCHOR);
    if (end < 0) throw UNCOMMON;
    this.at = afterSpaces(this.text, end);
    return { start, end };
  }

  private anchored(node: Node, anchor: Span | undefined): Node {
    if (!anchor) return node;
    if (node.kind === 'alias') throw UNCOMMON;
    node.start = anchor.start;
    this.anchors.define(this.text.slice(anchor.start + 1, anchor.end), node);
    return node;
  }

  private alias(): Node | undefined {
    const { text, at } = this;
    const end = text[at] === '*' ? this.endOf(ALIAS) : -1;
    return end < 0 ? undefined : this.anchors.alias(text.slice(at + 1, end), at, end);
  }

  private scalarInBlock(column: number): Node {
    const { text, at: start } = this;
    if (text[start] !== '|' && text[start] !== '>') {
      const node = this.alias() ?? inlineScalar(text, start, column);
      this.finishLine(node.end);
      return node;
    }
    this.leaveLine(start + (text[start + 1] === '-' ? 2 : 1));
    const node = blockScalar(text, start, this.at, column);
    this.at = node.end;
    this.findContent();
    return node;
  }

  private flowInBlock(): Node | undefined {
    const node = this.flowCollection();
    if (node) this.finishLine(node.end);
    return node;
  }

  private flowCollection(): Node | undefined {
    const { text, at: start } = this;
    if (text[start] !== '{' && text[start] !== '[') return undefined;
    if (++this.depth > DEEPEST) throw UNCOMMON;
    const kind = text[start] === '{' ? 'map' : 'list';
    const closer = kind === 'map' ? '}' : ']';
    const entries: Entry[] = [];
    this.skipInFlow(start + 1);
    while (text[this.at] !== closer) {
      const entry = this.flowEntry(kind);
      entries.push(entry);
      this.skipInFlow(entry.node.end);
      if (text[this.at] === ',') this.skipInFlow(this.at + 1);
      else if (text[this.at] !== closer) throw UNCOMMON;
    }
    this.depth--;
    return collectionNode(kind, entries, { start, end: this.at + 1 }, true);
  }

  private flowEntry(parent: CollectionNode['kind']): Entry {
    const start = this.at;
    const afterIndicator = parent === 'map' ? this.endOf(FLOW_KEY) : undefined;
    const key = afterIndicator === undefined ? '' : this.key(afterIndicator);
    const anchor = this.anchorAfter(afterIndicator ?? start);
    const node = this.flowCollection() ?? this.alias() ?? inlineScalar(this.text, this.at);
    const isMerge = key === '<<' && this.text[start] === '<';
    return { key, isMerge, start, afterIndicator, node: this.anchored(node, anchor) };
  }

  private skipInFlow(from: number): void {
    const { text } = this;
    for (this.at = afterSpaces(text, from); ; this.at = afterSpaces(text, this.at + 1)) {
      if (text[this.at] === '#' && text[this.at - 1] === ' ') this.comment();
      if (!isLineBreak(text, this.at) && text[this.at] !== '\t') return;
    }
  }

  private isAtDash(): boolean {
    const { text, at } = this;
    return text[at] === '-' && (text[at + 1] === ' ' || isLineBreak(text, at + 1));
  }

  /** The offset after a match that starts here, or -1. */
  private endOf(pattern: RegExp): number {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? pattern.lastIndex : -1;
  }

  private key(end: number): string {
    const { text, at } = this;
    if (end < 0 || end - at > LONGEST_KEY) throw UNCOMMON;
    const first = text.charAt(at);
    return first === '"' || first === "'"
      ? text.slice(at + 1, text.indexOf(first, at + 1))
      : text.slice(at, end - 1);
  }

  private finishLine(from: number): void {
    this.leaveLine(from);
    this.findContent();
  }

  /** Only spaces and a comment may be left of the line. */
  private leaveLine(from: number): void {
    const { text } = this;
    this.at = afterSpaces(text, from);
    if (text[this.at] === '#' && this.at > from) this.comment();
    if (!isLineBreak(text, this.at)) throw UNCOMMON;
    this.at += text[this.at] === '\r' ? 2 : 1;
  }

  /** From the start of a line, passes over blank lines and comments. */
  private findContent(): void {
    const { text } = this;
    while (this.at < text.length) {
      const line = this.at;
      this.at = afterSpaces(text, line);
      this.column = this.at - line;
      if (text[this.at] === '#') this.comment();
      else if (!isLineBreak(text, this.at)) return;
      this.at += text[this.at] === '\r' ? 2 : 1;
    }
    this.column = -1;
  }

  private comment(): void {
    const { text, at: start } = this;
    this.at = text.indexOf('\n', start);
    this.comments.push({ start, end: start + text.slice(start, this.at).trimEnd().length });
  }
}

function collectionNode(
  kind: CollectionNode['kind'],
  entries: Entry[],
  { start, end }: Span,
  flow: boolean,
): CollectionNode {
  const value = kind === 'map' ? mapValue(entries) : entries.map(({ node }) => node.value);
  return { kind, value, start, contentStart: start, end, flow, entries };
}
