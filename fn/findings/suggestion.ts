import { closest } from 'fastest-levenshtein';

/** The end of a message about an unknown word: `; did you mean "mode"?`. */
export function didYouMean(word: string, known: readonly string[]): string {
  return known.length === 0 ? '' : `; did you mean "${closest(word.slice(0, 100), known)}"?`;
}
