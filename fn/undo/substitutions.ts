import { samePath } from '../text/json';
import type { Change, ChangeOf } from './record';

/** What `Editor.substitute` did: an item of the user's moved into a generated variable, and a stand-in took its place. */
export interface Substitution {
  move: ChangeOf<'move'>;
  standIn: ChangeOf<'add'>;
}

/** Gives the substitution that each change is part of. The variable is found by its path, whenever it was added. */
export function substitutionsIn(changes: readonly Change[]): Map<Change, Substitution> {
  const parts = new Map<Change, Substitution>();
  for (const [index, move] of changes.entries()) {
    const standIn = changes[index + 1];
    if (move[0] !== 'move' || standIn?.[0] !== 'add' || !samePath(standIn[1], move[2])) continue;
    const variable = changes.find(
      ([kind, steps]) => kind === 'add' && samePath(steps, move[1].slice(0, -1)),
    );
    for (const part of [variable, move, standIn]) if (part) parts.set(part, { move, standIn });
  }
  return parts;
}
