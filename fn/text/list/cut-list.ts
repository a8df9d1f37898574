import { type Layout, layoutOf, mapIndentOf } from '../edit/layout';
import type { Edit } from '../edit/operation';
import { TextError } from '../error';
import { lineEnding, lineStart, replaced, spaces } from '../lines';
import type { Span } from '../read/outline';
import { parse, parseIfValid } from '../read/parse';
import type { Piece } from '../read/split';
import { YamlText } from '../yaml-text';
import { blockList, ownLines, sharesAnchors } from './block-list';
import { jsonList } from './json-list';

const STUB = 'katib-hydrate-item';

/** How the items of one style of list are found, stood in for, and made documents of their own. */
interface Style {
  find: (text: string) => Span[] | undefined;
  stub: (index: number) => string;
  /** What goes around an item to make a list of one. */
  around: [string, string];
}

/**
 * A document that is mostly one list, cut so that each item can be parsed alone or not at all.
 * The rest is edited with a stub in the place of each item, which gives the same text as editing the whole.
 */
export class CutList {
  /** Each is a list of one item. */
  readonly items: Piece[];
  private wholeLayout: Layout | undefined;

  private constructor(
    private readonly text: string,
    private readonly spans: readonly Span[],
    private readonly style: Style,
  ) {
    const [opener, closer] = style.around;
    // A slice shares the text's memory, where a sum of strings would soon be copied.
    this.items = spans.map(({ start, end }) => ({
      offset: start,
      text:
        opener === '' && text.startsWith(closer, end)
          ? text.slice(start, end + closer.length)
          : opener + text.slice(start, end) + closer,
    }));
  }

  /** Undefined if the list under that top-level key cannot be cut safely. */
  static of(text: string, key: string): CutList | undefined {
    // An item takes its line ending from its own first line, which has to be the document's.
    if (text.includes(STUB) || (text.includes('\r') && /[^\r]\n/.test(text))) return undefined;
    const objects = jsonList(text, key);
    if (objects) return new CutList(text, objects, jsonStyle(key));
    const list = blockList(text, key);
    if (!list || sharesAnchors(text, list)) return undefined;
    const spans = list.items.map((item) => ownLines(text, item, list.column));
    return mayLoseBlanks(text, spans)
      ? undefined
      : new CutList(text, spans, blockStyle(key, list.column, lineEnding(text)));
  }

  /** The stretch from the first item to the last. */
  get span(): Span {
    return { start: this.spans[0]?.start ?? 0, end: this.spans.at(-1)?.end ?? 0 };
  }

  /** The comment lines directly above an item, which its piece leaves out. */
  commentsAbove(index: number): string {
    const { text, spans } = this;
    const [floor, end] = [spans[index - 1]?.end ?? 0, spans[index]?.start ?? 0];
    let start = end;
    while (this.style.around[0] === '' && start > floor) {
      const line = lineStart(text, start - 1);
      if (line < floor || !/^ *#/.test(text.slice(line, start))) break;
      start = line;
    }
    return text.slice(start, end);
  }

  /** The document with a single stub for all its items. */
  get frame(): string {
    return this.withOnly(this.style.stub(0));
  }

  /** That of the whole document, in which the first item with a nested map speaks for the rest. */
  readonly layout = (): Layout => {
    if (this.wholeLayout) return this.wholeLayout;
    const model = this.spans
      .map(({ start, end }) => this.text.slice(start, end))
      .find((item) => {
        const outline = item.includes('\n') ? parseIfValid(`${item}\n`) : undefined;
        return outline && mapIndentOf(outline) !== undefined;
      });
    const text = this.withOnly(model ?? this.style.stub(0));
    return (this.wholeLayout = layoutOf(parse(`${text}\n`)));
  };

  /**
   * The document with new texts for its items, after each of the patches in turn. Those may move
   * items, edit what is outside them, and remove the items that have no text.
   */
  joined(texts: readonly (string | undefined)[], patches: readonly Edit[][]): string {
    const { style } = this;
    const isEdited = texts.some((text, index) => text !== this.items[index]?.text);
    if (!isEdited && patches.every((patch) => patch.length === 0)) return this.text;

    // An item that goes is left as it is, so that its comments stay.
    const skeleton = replaced(this.text, this.spans, (index) =>
      texts[index] === undefined ? undefined : style.stub(index),
    );
    const patched = patches.reduce(
      (before, patch) => new YamlText(before, this.layout).patched(patch),
      skeleton,
    );

    // The items and the skeleton have each been read back. Nothing may cling to a stub either.
    const stubs = style.find(patched) ?? [];
    const items = stubs.map(({ start, end }) => {
      const index = Number(/\d+/.exec(patched.slice(start, end))?.[0]);
      const item = patched.slice(start, end) === style.stub(index) ? texts[index] : undefined;
      const [opener, closer] = style.around;
      return item?.endsWith(closer) ? item.slice(opener.length, -closer.length) : undefined;
    });
    if (items.includes(undefined) || items.length !== texts.filter(Boolean).length)
      throw new TextError('edit-failed', 'its items would run into each other');

    const text = replaced(patched, stubs, (index) => items[index]);
    // Readers disagree on a block scalar that ends without a newline.
    const isLast = stubs.at(-1)?.end === patched.length;
    return isLast && new YamlText(items.at(-1) ?? '').endsInBlockScalar
      ? text + lineEnding(text)
      : text;
  }

  private withOnly(item: string): string {
    const { start, end } = this.span;
    return this.text.slice(0, start) + item + this.text.slice(end);
  }
}

function jsonStyle(key: string): Style {
  return {
    find: (text) => jsonList(text, key),
    stub: (index) => `{"${STUB}": ${index}}`,
    around: ['[', ']'],
  };
}

function blockStyle(key: string, column: number, ending: string): Style {
  return {
    find: (text) => blockList(text, key)?.items.map((item) => ownLines(text, item, column)),
    stub: (index) => `${spaces(column)}- ${STUB}: ${index}`,
    around: ['', ending],
  };
}

/** Blank lines between items may belong to a block scalar, if it keeps them or they hold spaces. */
function mayLoseBlanks(text: string, spans: readonly Span[]): boolean {
  const gaps = spans.map(({ end }, index) => text.slice(end, spans[index + 1]?.start));
  const hasGap = (pattern: RegExp) => gaps.some((gap) => pattern.test(gap));
  return hasGap(/\n[ \t]+\r?(?:\n|$)/) || (hasGap(/^\r?\n\r?\n/) && /[|>]\d?\+/.test(text));
}
