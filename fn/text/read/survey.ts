/**
 * Holds a large document to the limits before memory is spent on it. It builds nothing, and where
 * it is unsure it counts less than a reader would, so it refuses nothing that is within them.
 */
import { type DocumentLimit, extraValuesIn, LIMITS, overLimit } from '../limits';
import { nextLine } from '../lines';
import { afterSpaces, closingQuote, isLineBreak } from './common-scalars';

/** White space, a comment, a document marker or a directive. */
const FILLER = /[ \t]+|\r?\n|#[^\n]*|(?<![^\n])(?:---(?=\s)|%[^\n]*)/y;
const PROPERTY_OR_ALIAS = /[&*!][^\s,[\]{}]*/y;
const BLOCK_PLAIN_END = /(?=\r?\n|[ \t]#|:\s|$)/g;
const FLOW_PLAIN_END = /(?=[,[\]{}]|\s#|:[\s,[\]{}]|$)/g;

interface Collection {
  kind: 'list' | 'map';
  /** That of its entries. Undefined in flow style. */
  column: number | undefined;
  anchor: string | undefined;
  valuesBefore: number;
}

export function survey(text: string, limits: Record<DocumentLimit, number> = LIMITS): void {
  new Survey(text, limits).run();
}

class Survey {
  private readonly open: Collection[] = [];
  private readonly sizes = new Map<string, number>();
  private at = 0;
  private line = 0;
  /** The column of what may turn out to be a key. Undefined until it starts. */
  private keyColumn: number | undefined;
  /** An anchor whose node has not started, and the line that it is on. */
  private anchor: { name: string; line: number } | undefined;
  /** The extra values of the last scalar, which do not count if it turns out to be a key. */
  private extra = 0;
  /** The first character of the last token. */
  private previous = ' ';
  private tokens = 0;
  private values = 0;
  private aliasedValues = 0;

  constructor(
    private readonly text: string,
    private readonly limits: Record<DocumentLimit, number>,
  ) {}

  run(): void {
    const { text, limits } = this;
    for (let isLineOpen = false; this.at < text.length; this.tokens++) {
      if (this.tokens > limits.documentTokens) throw overLimit('documentTokens');
      if (!this.take(FILLER)) {
        this.token(isLineOpen);
        isLineOpen = true;
      } else if (text[this.at - 1] === '\n' && !this.isInFlow) {
        this.line = this.at;
        this.keyColumn = undefined;
        isLineOpen = false;
      }
    }
  }

  private get isInFlow(): boolean {
    return this.open.length > 0 && this.open.at(-1)?.column === undefined;
  }

  private token(isLineOpen: boolean): void {
    const { text, at, isInFlow, previous } = this;
    const character = text.charAt(at);
    const column = at - this.line;
    // As in JSON, a colon after a quote or a bracket needs no space.
    const isAfterJson = `"']}`.includes(previous);
    const isIndicator = isInFlow
      ? '?:'.includes(character) && (isAfterJson || /[\s,[\]{}]/.test(text.charAt(at + 1)))
      : '-?:'.includes(character) && /\s/.test(text.charAt(at + 1));
    if (!isLineOpen) this.closeBlocks(column, isIndicator && character === '-');
    const isInFlowList = isInFlow && this.open.at(-1)?.kind === 'list';
    if (isInFlowList && '[,'.includes(previous) && character !== ']') this.values++;
    this.previous = character;
    if (isIndicator) {
      this.indicator(character, character === ':' ? (this.keyColumn ?? column) : column);
      return;
    }
    this.keyColumn ??= column;
    if ('[{'.includes(character)) this.enter(character === '[' ? 'list' : 'map', undefined);
    else if (isInFlow && ']}'.includes(character)) this.leave();
    else if (isInFlow && character === ',') this.nextEntry();
    else if (this.take(PROPERTY_OR_ALIAS)) this.named(character, text.slice(at + 1, this.at), at);
    else this.scalar(character);
    this.at = Math.max(this.at, at + 1);
  }

  private indicator(character: string, column: number): void {
    const kind = character === '-' ? 'list' : 'map';
    const parent = this.open.at(-1);
    if (character === ':') this.values -= this.extra;
    // An anchor on the line of a map's first key is that key's.
    if (this.anchor?.line === this.line) this.anchor = undefined;
    if (!this.isInFlow && (parent?.kind !== kind || parent.column !== column))
      this.enter(kind, column);
    if (character !== '?') this.values++;
    this.nextEntry();
    this.keyColumn = undefined;
    this.at++;
  }

  private nextEntry(): void {
    this.anchor = undefined;
    this.extra = 0;
  }

  private enter(kind: Collection['kind'], column: number | undefined): void {
    this.open.push({ kind, column, anchor: this.anchor?.name, valuesBefore: this.values });
    this.nextEntry();
    if (this.open.length > this.limits.depth) throw overLimit('depth', this.at);
  }

  private leave(): void {
    const { anchor, valuesBefore = 0 } = this.open.pop() ?? {};
    if (anchor !== undefined) this.sizes.set(anchor, 1 + this.values - valuesBefore);
    this.nextEntry();
  }

  /** A list may stand in the same column as its key, and then ends at the next key. */
  private closeBlocks(column: number, isAtDash: boolean): void {
    this.extra = 0;
    for (let last = this.open.at(-1); last?.column !== undefined; last = this.open.at(-1)) {
      const isEnded =
        last.kind === 'list' && !isAtDash ? last.column >= column : last.column > column;
      if (!isEnded) return;
      this.leave();
    }
  }

  private named(sign: string, name: string, offset: number): void {
    if (sign === '&') {
      this.anchor = { name, line: this.line };
      this.sizes.set(name, 1);
    }
    const size = (sign === '*' && this.sizes.get(name)) || 0;
    this.values += size;
    this.aliasedValues += size;
    if (this.aliasedValues > this.limits.aliasedValues) throw overLimit('aliasedValues', offset);
  }

  private scalar(first: string): void {
    const { text, at: start, isInFlow, anchor } = this;
    if (first === '"' || first === "'") this.at = closingQuote(text, start) + 1 || text.length;
    else {
      // The `yaml` package gives a plain or a block scalar two tokens.
      this.tokens++;
      this.at++;
      this.take(isInFlow ? FLOW_PLAIN_END : BLOCK_PLAIN_END);
      const isBlock = '|>'.includes(first);
      if (!isInFlow && (isBlock || isLineBreak(text, this.at))) this.passDeeperLines(isBlock);
    }
    this.extra = extraValuesIn(text.slice(start, this.at).trimEnd().length);
    this.values += this.extra;
    if (anchor?.line === this.line) this.sizes.set(anchor.name, 1 + this.extra);
  }

  /** The further lines of a scalar are those that are deeper than its parent's entries. */
  private passDeeperLines(isBlock: boolean): void {
    const { text } = this;
    const parent = this.open.at(-1)?.column ?? -1;
    // In a block scalar, a `#` as deep as the first line starts no comment.
    let textColumn = isBlock ? undefined : Infinity;
    for (let line = nextLine(text, this.at); line < text.length; line = nextLine(text, line)) {
      const content = afterSpaces(text, line);
      if (isLineBreak(text, content)) continue;
      if (content - line <= parent) return;
      textColumn ??= content - line;
      if (text[content] !== '#' || content - line >= textColumn) this.at = nextLine(text, line) - 1;
    }
  }

  private take(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    const isFound = pattern.test(this.text);
    if (isFound) this.at = pattern.lastIndex;
    return isFound;
  }
}
