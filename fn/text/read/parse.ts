import { Composer, CST, type ErrorCode, Parser } from 'yaml';
import { invalidYaml, TextError } from '../error';
import { enforceLimit } from '../limits';
import { isComment } from './comments';
import { lexemesOf } from './lexer';
import { createPlainScalarCheck, explainParseError } from './lookalikes';
import type { Outline, Span } from './outline';
import { OutlineBuilder } from './outline-builder';

const OPTIONS = {
  schema: 'core',
  keepSourceTokens: true,
  resolveKnownTags: false,
  // The parser's check for duplicate keys takes quadratic time, so `OutlineBuilder` does its own.
  uniqueKeys: false,
} as const;

/** Replacements for the parser's messages that name no fix, or that quote the text, which may be a Secret. */
const MESSAGES: Partial<Record<ErrorCode, string>> = {
  BAD_DIRECTIVE: 'This directive is not valid',
  BAD_DQ_ESCAPE: 'Invalid escape sequence: double the backslash, or use single quotes',
  BAD_SCALAR_START: 'This value starts with a reserved character: put it in quotes',
  BLOCK_IN_FLOW: 'Block style cannot be used within brackets: put a lone dash in quotes',
  TAG_RESOLVE_FAILED: 'This tag is not valid: put a value that starts with ! in quotes',
};

/** Parses one document into an outline. No error message quotes the document's text. */
export function parse(text: string): Outline {
  enforceLimit('documentBytes', text.length);
  const comments: Span[] = [];
  try {
    const tokens = tokenize(text, comments);
    const [document, second] = new Composer(OPTIONS).compose(tokens, true, text.length);
    const [problem] = document?.errors ?? [];
    if (problem) {
      throw invalidYaml(MESSAGES[problem.code] ?? rewordMessage(problem.message), problem.pos[0]);
    }
    if (second) throw invalidYaml('Expected one document', second.range[0]);
    const builder = new OutlineBuilder();
    const root = builder.build(document?.contents ?? null);
    const { aliases, aliasedValues } = builder.anchors;
    return { text, root, comments, aliases, aliasedValues };
  } catch (error) {
    throw error instanceof TextError ? explainParseError(error, text) : error;
  }
}

/** Returns undefined for invalid YAML. Exceeding a limit still throws. */
export function parseIfValid(text: string): Outline | undefined {
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof TextError && error.code === 'invalid-yaml') return undefined;
    throw error;
  }
}

/** Rewords a message that `MESSAGES` does not replace. These quote the text only after a colon, so that part is cut off. */
function rewordMessage(message: string): string {
  if (message.endsWith('token in YAML stream')) {
    return 'This is outside the document: check its indentation, and the brackets before it';
  }
  return message.replace(/(?<=\w): .*/s, '');
}

/**
 * Runs the parser one lexeme at a time, so that it can stop at a limit before the memory is spent.
 * Adds the span of each comment to `comments`.
 */
function tokenize(text: string, comments: Span[]): CST.Token[] {
  const checkPlainScalar = createPlainScalarCheck(text);
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let previous = '';
  let count = 0;
  for (const lexeme of lexemesOf(text)) {
    count++;
    enforceLimit('documentTokens', count);
    const isPlainScalar = previous === CST.SCALAR && parser.stack.at(-1)?.type !== 'block-scalar';
    if (isPlainScalar) checkPlainScalar(lexeme, parser.offset);
    if (isComment(lexeme, previous)) {
      comments.push({ start: parser.offset, end: parser.offset + lexeme.trimEnd().length });
    }
    previous = lexeme;
    for (const token of parser.next(lexeme)) {
      if (token.type === 'error') throw invalidYaml(rewordMessage(token.message), token.offset);
      tokens.push(token);
    }
    enforceLimit('depth', parser.stack.length, parser.offset);
  }
  return [...tokens, ...parser.end()];
}
