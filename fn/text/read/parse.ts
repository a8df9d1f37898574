import { Composer, CST, Parser } from 'yaml';
import { TextError } from '../error';
import { LIMITS, overLimit } from '../limits';
import { lexemesOf } from './lexer';
import { blameTemplate, lookalikeGuard } from './lookalikes';
import type { Outline, Span } from './outline';
import { OutlineBuilder } from './outline-builder';

const OPTIONS = {
  schema: 'core',
  keepSourceTokens: true,
  resolveKnownTags: false,
  // The builder finds repeated keys in linear time.
  uniqueKeys: false,
} as const;

/** Parses one document. */
export function parse(text: string): Outline {
  const comments: Span[] = [];
  try {
    const [document, second] = new Composer(OPTIONS).compose(
      tokenize(text, comments),
      true,
      text.length,
    );
    const [problem] = document?.errors ?? [];
    if (problem) throw new TextError('invalid-yaml', problem.message, problem.pos[0]);
    if (second) throw new TextError('invalid-yaml', 'Expected one document', second.range[0]);
    const builder = new OutlineBuilder();
    return {
      text,
      root: builder.build(document?.contents ?? null),
      comments,
      aliases: builder.anchors.aliases,
    };
  } catch (error) {
    throw error instanceof TextError ? blameTemplate(error, text) : error;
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

/** Feeds the parser by hand, to note comments and to stop at a limit before memory is spent. */
function tokenize(text: string, comments: Span[]): CST.Token[] {
  const guard = lookalikeGuard(text);
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let previous = '';
  let count = 0;
  for (const lexeme of lexemesOf(text)) {
    if (++count > LIMITS.documentTokens) throw overLimit('documentTokens');
    if (previous === CST.SCALAR && parser.stack.at(-1)?.type !== 'block-scalar')
      guard(lexeme, parser.offset);
    if (lexeme.startsWith('#') && previous !== CST.SCALAR) {
      comments.push({ start: parser.offset, end: parser.offset + lexeme.trimEnd().length });
    }
    previous = lexeme;
    for (const token of parser.next(lexeme)) {
      if (token.type === 'error') throw new TextError('invalid-yaml', token.message, token.offset);
      tokens.push(token);
    }
    if (parser.stack.length > LIMITS.depth) throw overLimit('depth', parser.offset);
  }
  return [...tokens, ...parser.end()];
}
