import { samePath } from '../text/json';
import { type Change, type ChangeOf, stepsOf } from './record';

/**
 * One of the user's arguments was moved into a generated environment variable, and a placeholder that
 * refers to the variable took its place in the command. A record has this as three changes: the
 * variable is added, the argument is moved, and the placeholder is added.
 */
export interface Substitution {
  move: ChangeOf<'move'>;
  placeholder: ChangeOf<'add'>;
}

/** Maps each of the three changes of every substitution to that substitution. */
export function findSubstitutions(changes: readonly Change[]): Map<Change, Substitution> {
  const byChange = new Map<Change, Substitution>();
  for (const [index, move] of changes.entries()) {
    const placeholder = changes[index + 1];
    if (move[0] !== 'move' || placeholder?.[0] !== 'add') continue;
    const [, to, from] = move;
    if (!samePath(stepsOf(placeholder), from)) continue;
    const substitution = { move, placeholder };
    // The variable may have been added at any earlier point, so it is found by its path.
    const variableSteps = to.slice(0, -1);
    const variable = changes.find(
      ([kind, steps]) => kind === 'add' && samePath(steps, variableSteps),
    );
    if (variable) byChange.set(variable, substitution);
    byChange.set(move, substitution);
    byChange.set(placeholder, substitution);
  }
  return byChange;
}
