/** The lines that differ between two texts. */
import { diffLines } from 'diff';

/** The search for the shortest diff grows with the square of the change, so a longer text is taken in parts. */
const PART_LINES = 500;

/** Lines `from` up to `to` of a file, counted from 0, give way to `added`. */
export interface Change {
  from: number;
  to: number;
  added: string[];
}

export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export function* changesBetween(
  before: string,
  after: string,
  firstLine: number,
): Iterable<Change> {
  let line = firstLine;
  for (const [old, now] of partsOf(linesOf(before), linesOf(after))) {
    for (const { added, removed, count, value } of diffLines(old.join(''), now.join(''))) {
      if (added) yield { from: line, to: line, added: linesOf(value) };
      else if (removed) yield { from: line, to: line + count, added: [] };
      if (!added) line += count;
    }
  }
}

/** Both texts, cut at lines that each has just once, such as an object's name. */
function* partsOf(before: string[], after: string[]): Iterable<[string[], string[]]> {
  let [from, to] = [0, 0];
  if (before.length + after.length > 2 * PART_LINES) {
    const inAfter = uniqueLines(after);
    for (const [line, index] of uniqueLines(before)) {
      const twin = inAfter.get(line) ?? -1;
      if (twin < to || index - from + (twin - to) < PART_LINES) continue;
      yield [before.slice(from, index), after.slice(to, twin)];
      [from, to] = [index, twin];
    }
  }
  yield [before.slice(from), after.slice(to)];
}

/** With their indexes, in order. */
function uniqueLines(lines: readonly string[]): Map<string, number> {
  const indexes = new Map<string, number>();
  for (const [index, line] of lines.entries()) indexes.set(line, indexes.has(line) ? -1 : index);
  return new Map([...indexes].filter(([, index]) => index >= 0));
}
