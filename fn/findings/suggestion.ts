import { closest, distance } from 'fastest-levenshtein';

/** The share of its letters in which a misspelt word may differ. */
const MOST_DIFFERENT = 0.4;
const LONGEST_WORD = 100;
const HINT = '; did you mean ';

export const hasHint = (message: string) => message.includes(HINT);

/** The end of a message about an unknown word: `; did you mean "mode"?`. Empty if none is close. */
export function didYouMean(word: string, known: readonly string[]): string {
  if (known.length === 0 || word.length > LONGEST_WORD) return '';
  const lowered = known.map((name) => name.toLowerCase());
  const nearest = closest(word.toLowerCase(), lowered);
  return isClose(word.toLowerCase(), nearest)
    ? `${HINT}"${known[lowered.indexOf(nearest)] ?? ''}"?`
    : '';
}

function isClose(word: string, other: string): boolean {
  const edits = distance(word, other);
  const letters = (text: string) => text.split('').sort().join('');
  const isSwap = edits === 2 && letters(word) === letters(other);
  return isSwap || edits <= MOST_DIFFERENT * Math.max(word.length, other.length);
}
