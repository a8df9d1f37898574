import { CST } from 'yaml';
import { lineEnding } from '../lines';
import { lexemesOf } from './lexer';

/** Whether a lexeme is a comment. The lexer announces each scalar, which may start with `#` too. */
export function isComment(lexeme: string, previous: string | undefined): boolean {
  return lexeme.startsWith('#') && previous !== CST.SCALAR;
}

function* commentsIn(texts: readonly string[]): Iterable<string> {
  for (const text of texts.filter((each) => each.includes('#'))) {
    let previous;
    for (const lexeme of lexemesOf(text)) {
      if (isComment(lexeme, previous)) yield lexeme.trimEnd();
      previous = lexeme;
    }
  }
}

/** The comments of `sources` that the texts made from them lack, each on a line of its own. */
export function commentsMissingFrom(texts: readonly string[], sources: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const comment of commentsIn(texts)) counts.set(comment, (counts.get(comment) ?? 0) + 1);
  const ending = lineEnding(texts[0] ?? '');
  let lines = '';
  for (const comment of commentsIn(sources)) {
    const count = counts.get(comment) ?? 0;
    if (count === 0) lines += comment + ending;
    else counts.set(comment, count - 1);
  }
  return lines;
}
