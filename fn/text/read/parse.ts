import { Composer, CST, type ErrorCode, Parser } from 'yaml';
import { invalid, TextError } from '../error';
import { holdTo } from '../limits';
import { isComment } from './comments';
import { lexemesOf } from './lexer';
import { likelyCause, lookalikeGuard } from './lookalikes';
import type { Outline, Span } from './outline';
import { OutlineBuilder } from './outline-builder';

const OPTIONS = {
  schema: 'core',
  keepSourceTokens: true,
  resolveKnownTags: false,
  // The builder finds repeated keys in linear time.
  uniqueKeys: false,
} as const;

/** In the place of the parser's messages that name no fix, or quote the text, which may be a Secret's. */
const MESSAGES: Partial<Record<ErrorCode, string>> = {
  BAD_DIRECTIVE: 'This directive is not valid',
  BAD_DQ_ESCAPE: 'Invalid escape sequence: double the backslash, or use single quotes',
  BAD_SCALAR_START: 'This value starts with a reserved character: put it in quotes',
  BLOCK_IN_FLOW: 'Block style cannot be used within brackets: put a lone dash in quotes',
  TAG_RESOLVE_FAILED: 'This tag is not valid: put a value that starts with ! in quotes',
};

/** Parses one document. No error repeats any of its text. */
export function parse(text: string): Outline {
  holdTo('documentBytes', text.length);
  const comments: Span[] = [];
  try {
    const tokens = tokenize(text, comments);
    const [document, second] = new Composer(OPTIONS).compose(tokens, true, text.length);
    const [problem] = document?.errors ?? [];
    if (problem) throw invalid(MESSAGES[problem.code] ?? reworded(problem.message), problem.pos[0]);
    if (second) throw invalid('Expected one document', second.range[0]);
    const builder = new OutlineBuilder();
    const root = builder.build(document?.contents ?? null);
    const { aliases, aliasedValues } = builder.anchors;
    return { text, root, comments, aliases, aliasedValues };
  } catch (error) {
    throw error instanceof TextError ? likelyCause(error, text) : error;
  }
}

export function parseIfValid(text: string): Outline | undefined {
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof TextError && error.code === 'invalid-yaml') return undefined;
    throw error;
  }
}

/** The parser's other messages quote the text only at their end, after a colon. */
function reworded(message: string): string {
  if (message.endsWith('token in YAML stream'))
    return 'This is outside the document: check its indentation, and the brackets before it';
  return message.replace(/(?<=\w): .*/s, '');
}

/** Feeds the parser by hand, to note comments and to stop at a limit before memory is spent. */
function tokenize(text: string, comments: Span[]): CST.Token[] {
  const guard = lookalikeGuard(text);
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let previous = '';
  let count = 0;
  for (const lexeme of lexemesOf(text)) {
    holdTo('documentTokens', ++count);
    if (previous === CST.SCALAR && parser.stack.at(-1)?.type !== 'block-scalar')
      guard(lexeme, parser.offset);
    if (isComment(lexeme, previous)) {
      comments.push({ start: parser.offset, end: parser.offset + lexeme.trimEnd().length });
    }
    previous = lexeme;
    for (const token of parser.next(lexeme)) {
      if (token.type === 'error') throw invalid(reworded(token.message), token.offset);
      tokens.push(token);
    }
    holdTo('depth', parser.stack.length, parser.offset);
  }
  return [...tokens, ...parser.end()];
}
