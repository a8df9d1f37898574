import { CST } from 'yaml';
import { lineEnding } from '../lines';
import { lexemesOf } from './lexer';

/** Whether a lexeme is a comment. A scalar can start with `#` too, but the lexer emits `CST.SCALAR` before it. */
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

/** Returns the comments that are in `originals` but not in `texts`, each on a line of its own. */
export function commentsMissingFrom(
  texts: readonly string[],
  originals: readonly string[],
): string {
  const counts = new Map<string, number>();
  for (const comment of commentsIn(texts)) counts.set(comment, (counts.get(comment) ?? 0) + 1);
  const ending = lineEnding(texts[0] ?? '');
  let lines = '';
  for (const comment of commentsIn(originals)) {
    const count = counts.get(comment) ?? 0;
    if (count === 0) lines += comment + ending;
    else counts.set(comment, count - 1);
  }
  return lines;
}
