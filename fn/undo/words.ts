/** Words that were put into a command together, such as a wrapper's. They are found together too. */
import { type Json, samePath } from '../text/json';
import { hashOf } from './hash';
import { type Change, type ChangeOf, listStep } from './record';

type Addition = ChangeOf<'add'>;

/** The additions, ending with the one at `end`, that put one nameless item after another. */
export function runEndingAt(changes: readonly Change[], end: number): Addition[] {
  const run: Addition[] = [];
  for (let position = end; ; position--) {
    const change = changes[position];
    if (change?.[0] !== 'add') return run;
    const { index, name } = listStep(change[1].at(-1) ?? '');
    const next = [...change[1].slice(0, -1), String(index + 1)];
    if (name !== undefined || (run[0] && !samePath(run[0][1], next))) return run;
    run.unshift(change);
  }
}

export interface Stretch {
  start: number;
  end: number;
  /** The first word that is not as it was written. */
  editedAt?: number;
}

/** Undefined if nothing in the list is surely of the run. */
export function findRun(words: readonly Json[], run: readonly Addition[]): Stretch | undefined {
  const present = words.map(hashOf);
  const wanted = run.map((change) => change[2]);
  const { index } = listStep(run[0]?.[1].at(-1) ?? '');
  const differenceFrom = (start: number) =>
    wanted.findIndex((hash, offset) => present[start + offset] !== hash);
  const whole = nearestFirst(words, index).find((start) => differenceFrom(start) < 0);
  if (whole !== undefined) return { start: whole, end: whole + run.length };

  // Only the last word or a script shows that what stands before it is ours.
  const anchor = words.findLastIndex(
    (word, position) =>
      present[position] === wanted.at(-1) ||
      (typeof word === 'string' && word.includes('\n') && wanted.includes(present[position] ?? '')),
  );
  if (anchor < 0) return undefined;
  const first = present.slice(0, anchor).lastIndexOf(wanted[0] ?? '');
  const start = first >= 0 ? first : Math.max(0, anchor - wanted.indexOf(present[anchor] ?? ''));
  return { start, end: anchor + 1, editedAt: start + differenceFrom(start) };
}

/** The positions of a list, by their distance from where an item was. */
export function nearestFirst(items: readonly Json[], index: number): number[] {
  return [...items.keys()].sort((left, right) => Math.abs(left - index) - Math.abs(right - index));
}

/** What is left of a comma list without the stretch of items that has a hash, if it has such a one. */
export function withoutItems(list: string, hash: string): string | undefined {
  const items = list.split(',').map((item) => item.trim());
  for (const start of items.keys())
    for (let end = start + 1; end <= items.length; end++)
      if (hashOf(items.slice(start, end).join(',')) === hash)
        return items.toSpliced(start, end - start).join(',');
  return undefined;
}
