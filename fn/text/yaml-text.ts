import { applyOperation } from 'fast-json-patch';
import { draftOf } from './edit/draft';
import { TextError } from './error';
import { extract } from './edit/extract';
import { type Layout, layoutOf } from './edit/layout';
import { at, clone, type Json, type Path, sameValue } from './json';
import { columnOf, lineCounter, lineEnding, withFinalNewline } from './lines';
import { type Operation, withPointers } from './edit/operation';
import { entryAt, isBlockScalar, isTied, type Node, nodeAt, type Outline } from './read/outline';
import { parse, parseIfValid } from './read/parse';
import { Splicer } from './edit/splicer';

/** Kept blank lines, lines that end in blanks, tabs, explicit keys and stray carriage returns. */
const REACHES_ACROSS_LINES = /[|>]\d?\+| \r?\n|\t|\? |\r[^\n]/;

/** The text of one YAML document, parsed only when its value is asked for. */
export class YamlText {
  private parsed: Outline | undefined;
  private countLines: ((offset: number) => number) | undefined;

  constructor(
    readonly text: string,
    private readonly keepsFootComments = false,
  ) {}

  private get layout(): Layout {
    return { ...layoutOf(this.outline), keepsFootComments: this.keepsFootComments };
  }

  private get outline(): Outline {
    return (this.parsed ??= parse(withFinalNewline(this.text)));
  }

  get value(): Json {
    return this.outline.root.value;
  }

  get aliasedValues(): number {
    return this.outline.aliasedValues;
  }

  /** Whether the value at a path can move without parting an alias from its anchor. */
  isMovable(path: Path): boolean {
    return !isTied(this.outline, nodeAt(this.outline.root, path));
  }

  /** How many lines come before a path, or before the nearest of its ancestors that exists. */
  linesBefore(path: Path): number {
    let node = this.outline.root;
    let offset = node.start;
    for (const step of path) {
      const entry = entryAt(node, step);
      if (!entry) break;
      ({ node, start: offset } = entry);
    }
    return (this.countLines ??= lineCounter(this.text))(offset);
  }

  /** The column of the block collection at a path, or of the last that there is along it. Flow style has none. */
  blockIndentOf(path: Path): number {
    let node = this.outline.root;
    for (const step of path) {
      const inner = entryAt(node, step)?.node;
      if (!inner || !('entries' in inner)) break;
      node = inner;
    }
    return 'entries' in node && !node.flow ? columnOf(this.text, node.contentStart) : 0;
  }

  /** The map at a path, which is a list item, as a document of its own. */
  extracted(path: Path): string {
    const text = extract(this.outline, path, this.layout);
    if (sameValue(parseIfValid(text)?.root.value, at(this.value, ...path))) return text;
    throw new TextError('edit-failed', 'it would not have the same value outside its List');
  }

  /** Reading back doubles the cost of an edit, so it is spared where new lines cannot affect their neighbours. */
  spliced(operations: readonly Operation[]): { text: string; needsReadBack: boolean } {
    const { text, onlyAddsLines } = new Splicer(this.outline, this.layout).write(
      draftOf(this.outline, operations),
    );
    const isPlain =
      this.aliasedValues === 0 && this.text.endsWith('\n') && !REACHES_ACROSS_LINES.test(this.text);
    const isSafe = onlyAddsLines && isPlain && operations.every(({ op }) => op === 'add');
    return { text, needsReadBack: !isSafe };
  }

  /** The text with a JSON Patch spliced in. It is read back, and must have the patched value. */
  patched(operations: readonly Operation[]): string {
    if (operations.length === 0) return this.text;
    const { text, needsReadBack } = this.spliced(operations);
    if (!needsReadBack) return text;

    const written = parseIfValid(text);
    if (!written || !sameValue(written.root.value, patchedValue(this.value, operations))) {
      throw new TextError('edit-failed', 'the edited text would not have the intended value');
    }
    // Readers disagree on a block scalar that ends without a newline.
    const endsOpen = !this.text.endsWith('\n') && !isBlockScalar(text, lastLeaf(written.root));
    return endsOpen ? text.slice(0, -lineEnding(text).length) : text;
  }
}

function patchedValue(value: Json, operations: readonly Operation[]): Json {
  const patched = clone(value);
  // Validated, so that replacing a missing key fails. The clone's `__proto__` keys are own data.
  // To validate a move, the package would copy the whole document.
  for (const operation of operations)
    applyOperation(patched, withPointers(operation), !('from' in operation), true, false);
  return patched;
}

function lastLeaf(node: Node): Node {
  const last = 'entries' in node ? node.entries.at(-1) : undefined;
  return last ? lastLeaf(last.node) : node;
}
