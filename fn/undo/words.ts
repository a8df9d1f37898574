/**
 * Finds words that hydration put into a list together: a wrapper's words in a command, or ports in a
 * comma list. A word such as `sh` could be the user's too, so the words are looked for as a sequence.
 */
import { type Json, samePath } from '../text/json';
import { hashOf } from './hash';
import { type Change, type ChangeOf, lastStep, parseListStep, stepsOf } from './record';

type Addition = ChangeOf<'add'>;

/** The changes, ending with the one at `end`, that added items without names at consecutive indexes of one list. */
export function consecutiveAdditions(changes: readonly Change[], end: number): Addition[] {
  const additions: Addition[] = [];
  for (let position = end; position >= 0; position--) {
    const change = changes[position];
    if (change?.[0] !== 'add') break;
    const steps = stepsOf(change);
    const { index, name } = parseListStep(lastStep(steps));
    if (name !== undefined) break;
    const [following] = additions;
    const stepsOfNextItem = [...steps.slice(0, -1), String(index + 1)];
    if (following && !samePath(stepsOf(following), stepsOfNextItem)) break;
    additions.unshift(change);
  }
  return additions;
}

/** A range of indexes in a list of words. `end` is exclusive. */
export interface WordRange {
  start: number;
  end: number;
  /** The index of the first word that is not as it was written, if any is not. */
  editedAt?: number;
}

/** Finds where the added words are now. Returns undefined if no word in the list is certainly one of them. */
export function findAddedWords(
  words: readonly Json[],
  additions: readonly Addition[],
): WordRange | undefined {
  const hashes = words.map(hashOf);
  const addedHashes = additions.map(([, , hash]) => hash);
  const [firstAddition] = additions;
  const recordedStart = firstAddition ? parseListStep(lastStep(stepsOf(firstAddition))).index : 0;
  const firstDifference = (start: number) =>
    addedHashes.findIndex((hash, offset) => hashes[start + offset] !== hash);
  const intactStart = indexesNearestFirst(words, recordedStart).find(
    (start) => firstDifference(start) < 0,
  );
  if (intactStart !== undefined) return { start: intactStart, end: intactStart + additions.length };

  // The words were edited. Only the last added word or a generated script is distinctive enough to
  // show that the words up to it are generated.
  const isDistinctive = (word: Json, index: number) => {
    const hash = hashes[index] ?? '';
    const isScript = typeof word === 'string' && word.includes('\n');
    return hash === addedHashes.at(-1) || (isScript && addedHashes.includes(hash));
  };
  const last = words.findLastIndex(isDistinctive);
  if (last < 0) return undefined;
  let start = hashes.slice(0, last).lastIndexOf(addedHashes[0] ?? '');
  if (start < 0) {
    // The first added word is gone, so count back by the number of words that were added before `last`.
    const addedBefore = addedHashes.indexOf(hashes[last] ?? '');
    start = Math.max(0, last - addedBefore);
  }
  return { start, end: last + 1, editedAt: start + firstDifference(start) };
}

/** The indexes of a list, sorted by their distance from `index`. */
export function indexesNearestFirst(items: readonly Json[], index: number): number[] {
  return [...items.keys()].sort((left, right) => Math.abs(left - index) - Math.abs(right - index));
}

/** Removes from a comma list the consecutive items that together have a hash. Returns undefined if there are none such. */
export function withoutHashedItems(commaList: string, hash: string): string | undefined {
  const items = commaList.split(',').map((item) => item.trim());
  for (const start of items.keys()) {
    for (let end = start + 1; end <= items.length; end++) {
      const isMatch = hashOf(items.slice(start, end).join(',')) === hash;
      if (isMatch) return items.toSpliced(start, end - start).join(',');
    }
  }
  return undefined;
}
