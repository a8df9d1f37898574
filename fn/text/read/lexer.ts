import { Lexer } from 'yaml';

type Step = (this: Internals) => Generator<string, unknown>;

/** What the package keeps private. Its version is locked and bundled, and tests cover each use. */
interface Internals {
  /** The least indentation that a further line of the node must have. */
  indentNext: number;
  parseFlowCollection: Step;
  parseQuotedScalar: Step;
}

function atAnyIndentation(step: Step): Step {
  return function* () {
    const { indentNext } = this;
    this.indentNext = 0;
    const next = yield* step.call(this);
    this.indentNext = indentNext;
    return next;
  };
}

/**
 * The lexemes of a text. Within brackets or quotes a line may be indented any way, which YAML
 * forbids and Go's reader allows, and so kubectl, kustomize and kpt do.
 */
export function lexemesOf(text: string): Generator<string, void> {
  const lexer = new Lexer();
  const internals = lexer as unknown as Internals;
  internals.parseFlowCollection = atAnyIndentation(internals.parseFlowCollection);
  internals.parseQuotedScalar = atAnyIndentation(internals.parseQuotedScalar);
  return lexer.lex(text);
}
