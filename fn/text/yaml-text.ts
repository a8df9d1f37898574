import { applyOperation } from 'fast-json-patch';
import { buildDraft } from './edit/draft';
import { extractListItem } from './edit/extract';
import { detectLayout, type Layout } from './edit/layout';
import { type Operation, withPointers } from './edit/operation';
import { Splicer } from './edit/splicer';
import { TextError } from './error';
import { clone, type Json, type Path, sameValue, valueAt } from './json';
import { columnOf, lineCounter, lineEnding, withFinalNewline } from './lines';
import {
  entryAt,
  isBlockScalar,
  isCrossedByAlias,
  type Node,
  nodeAt,
  type Outline,
} from './read/outline';
import { parse, parseIfValid } from './read/parse';

/**
 * Syntax by which a new line could change the meaning of its neighbours: a block scalar that keeps
 * its final blank lines (`|+`), a space at the end of a line, a tab, an explicit key (`? `), or a
 * carriage return with no line feed.
 */
const REACHES_ACROSS_LINES = /[|>]\d?\+| \r?\n|\t|\? |\r[^\n]/;

/** The text of one YAML document, parsed only when its value is asked for. */
export class YamlText {
  private parsed: Outline | undefined;
  private countLines: ((offset: number) => number) | undefined;

  /** `Layout` explains `insertsBelowFootComments`. */
  constructor(
    readonly text: string,
    private readonly insertsBelowFootComments = false,
  ) {}

  private get layout(): Layout {
    return {
      ...detectLayout(this.outline),
      insertsBelowFootComments: this.insertsBelowFootComments,
    };
  }

  private get outline(): Outline {
    this.parsed ??= parse(withFinalNewline(this.text));
    return this.parsed;
  }

  get value(): Json {
    return this.outline.root.value;
  }

  /** How many values the document's aliases expand to. */
  get aliasedValues(): number {
    return this.outline.aliasedValues;
  }

  /** Whether the value at a path can move without separating an alias from its anchor. */
  isMovable(path: Path): boolean {
    return !isCrossedByAlias(this.outline, nodeAt(this.outline.root, path));
  }

  /** How many lines come before a path, or before the nearest of its ancestors that exists. */
  linesBefore(path: Path): number {
    let node = this.outline.root;
    let offset = node.start;
    for (const step of path) {
      const entry = entryAt(node, step);
      if (!entry) break;
      node = entry.node;
      offset = entry.start;
    }
    this.countLines ??= lineCounter(this.text);
    return this.countLines(offset);
  }

  /** The column of the deepest collection that exists along a path, or 0 if that is in flow style. */
  blockIndentOf(path: Path): number {
    let node = this.outline.root;
    for (const step of path) {
      const inner = entryAt(node, step)?.node;
      if (!inner || !('entries' in inner)) break;
      node = inner;
    }
    return 'entries' in node && !node.flow ? columnOf(this.text, node.contentStart) : 0;
  }

  /** Returns the list item at a path, which must be a map, as the text of a document of its own. */
  extractItem(path: Path): string {
    const text = extractListItem(this.outline, path, this.layout);
    if (sameValue(parseIfValid(text)?.root.value, valueAt(this.value, ...path))) return text;
    throw new TextError('edit-failed', 'it would not have the same value outside its List');
  }

  /**
   * Splices a JSON Patch into the text, and says whether the result has to be parsed again to verify
   * it. That doubles the cost of an edit, so it is skipped when the patch only adds whole lines that
   * cannot affect their neighbours.
   */
  spliced(operations: readonly Operation[]): { text: string; needsReadBack: boolean } {
    const splicer = new Splicer(this.outline, this.layout);
    const { text, onlyAddsLines } = splicer.write(buildDraft(this.outline, operations));
    const isPlain =
      this.aliasedValues === 0 && this.text.endsWith('\n') && !REACHES_ACROSS_LINES.test(this.text);
    const isSafe = onlyAddsLines && isPlain && operations.every(({ op }) => op === 'add');
    return { text, needsReadBack: !isSafe };
  }

  /** Returns the text with a JSON Patch spliced in. Throws if that text does not have the patched value. */
  patched(operations: readonly Operation[]): string {
    if (operations.length === 0) return this.text;
    const { text, needsReadBack } = this.spliced(operations);
    if (!needsReadBack) return text;

    const written = parseIfValid(text);
    if (!written || !sameValue(written.root.value, patchedValue(this.value, operations))) {
      throw new TextError('edit-failed', 'the edited text would not have the intended value');
    }
    // A text that had no final newline gets none, unless it ends in a block scalar. Readers disagree
    // on the value of a block scalar that ends without a newline.
    const omitsFinalNewline =
      !this.text.endsWith('\n') && !isBlockScalar(text, lastLeaf(written.root));
    return omitsFinalNewline ? text.slice(0, -lineEnding(text).length) : text;
  }
}

/** Applies a patch with `fast-json-patch`, as an independent check on the spliced text. */
function patchedValue(value: Json, operations: readonly Operation[]): Json {
  const patched = clone(value);
  const mutateDocument = true;
  // In the clone, a `__proto__` key is ordinary data.
  const banPrototypeModifications = false;
  for (const operation of operations) {
    // Validation makes it an error to replace a missing key. A move is not validated, because for
    // that the package would copy the whole document.
    const validate = operation.op !== 'move';
    applyOperation(
      patched,
      withPointers(operation),
      validate,
      mutateDocument,
      banPrototypeModifications,
    );
  }
  return patched;
}

function lastLeaf(node: Node): Node {
  const last = 'entries' in node ? node.entries.at(-1) : undefined;
  return last ? lastLeaf(last.node) : node;
}
