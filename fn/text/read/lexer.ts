/** The `yaml` package's lexer, changed to agree with Go's YAML reader, which kubectl uses. */
import { Lexer } from 'yaml';

/** Private members of the package's lexer. Using them is safe, since its version is locked and bundled, and tests cover each use. */
interface Internals extends Pick<Lexer, 'lex'> {
  /** The least indentation that a further line of the node must have. */
  indentNext: number;
  flowLevel: number;
  /** This is -1 unless the block scalar's header has an indentation indicator, as `|2` does. */
  blockScalarIndent: number;
  blockScalarKeep: boolean;
  parseBlockScalar(): Generator<string, unknown>;
  charAt(ahead: number): string | undefined;
  parseFlowCollection(): Generator<string, unknown>;
  parseQuotedScalar(): Generator<string, unknown>;
  pushIndicators(): Generator<string, number>;
  pushCount(count: number): Generator<string, number>;
}

class GoLexer extends (Lexer as unknown as new () => Internals) {
  override parseFlowCollection() {
    return this.atAnyIndentation(super.parseFlowCollection());
  }

  override parseQuotedScalar() {
    return this.atAnyIndentation(super.parseQuotedScalar());
  }

  /** With an indentation indicator, final lines that have only spaces are content. The package would cut them off. */
  override parseBlockScalar() {
    if (this.blockScalarIndent >= 0) this.blockScalarKeep = true;
    return super.parseBlockScalar();
  }

  /** Go reads the dash in `[cat, -]` as a string, and not as the start of a list item. */
  override pushIndicators() {
    const isString =
      this.flowLevel > 0 && this.charAt(0) === '-' && /[,\]}]/.test(this.charAt(1) ?? '');
    return isString ? this.pushCount(0) : super.pushIndicators();
  }

  /** Go allows any indentation for a line within brackets or quotes. */
  private *atAnyIndentation(step: Generator<string, unknown>): Generator<string, unknown> {
    const { indentNext } = this;
    this.indentNext = 0;
    const next = yield* step;
    this.indentNext = indentNext;
    return next;
  }
}

export function lexemesOf(text: string): Generator<string, void> {
  return new GoLexer().lex(text);
}
