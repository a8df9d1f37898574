/** Suggests the known word that a misspelt one was meant to be. */
import { closest, distance } from 'fastest-levenshtein';

/** The share of its letters in which a misspelt word may differ from the known one. */
const MAX_DIFFERENT_SHARE = 0.4;
const MAX_WORD_LENGTH = 100;

/** The end of a message about an unknown word: `; did you mean "mode"?`. It is empty if no known word is close. */
export function didYouMean(word: string, known: readonly string[]): string {
  if (known.length === 0 || word.length > MAX_WORD_LENGTH) return '';
  const lowerWord = word.toLowerCase();
  const lowerKnown = known.map((name) => name.toLowerCase());
  const nearest = closest(lowerWord, lowerKnown);
  if (!isClose(lowerWord, nearest)) return '';
  return `; did you mean "${known[lowerKnown.indexOf(nearest)] ?? ''}"?`;
}

function isClose(word: string, other: string): boolean {
  const edits = distance(word, other);
  const sortedLetters = (text: string) => text.split('').sort().join('');
  // Two swapped letters count as two edits, which would be too many for a short word.
  const isSwap = edits === 2 && sortedLetters(word) === sortedLetters(other);
  return isSwap || edits <= MAX_DIFFERENT_SHARE * Math.max(word.length, other.length);
}
