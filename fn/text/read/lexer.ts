/** The package's lexer, made to agree with Go's reader, and so with kubectl, where the two differ. */
import { Lexer } from 'yaml';

/** What the package keeps private. Its version is locked and bundled, and tests cover each use. */
interface Internals extends Pick<Lexer, 'lex'> {
  /** The least indentation that a further line of the node must have. */
  indentNext: number;
  flowLevel: number;
  /** -1 unless the header gives one. */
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

  /** Under an indentation indicator the package would cut off last lines of spaces, which are content. */
  override parseBlockScalar() {
    this.blockScalarKeep ||= this.blockScalarIndent >= 0;
    return super.parseBlockScalar();
  }

  /** The dash of `[cat, -]` is a string. */
  override pushIndicators() {
    const isString =
      this.flowLevel > 0 && this.charAt(0) === '-' && /[,\]}]/.test(this.charAt(1) ?? '');
    return isString ? this.pushCount(0) : super.pushIndicators();
  }

  /** Within brackets or quotes a line may be indented any way. */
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
