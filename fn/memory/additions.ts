/** What hydration added to an Experiment, as edits that can be made to its source again. */
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import { type Editor, ShapeError, type Step } from '../text/edit/editor';
import { isEmptyCollection, type Json, type Path, samePath, startsWith } from '../text/json';
import { TRIAL_COUNTS } from '../undo/source-hash';

/** With this label, the suggestion's pod skips Katib's webhook as the trials do. So it goes with the spec. */
export const WEBHOOK_LABEL = ['metadata', 'labels', KATIB_NAMESPACE_LABEL];

export type Addition =
  | { verb: 'set'; path: Path; value: Json }
  /** The path ends in the index that the first item gets. */
  | { verb: 'insert'; path: Path; value: Json[] }
  | { verb: 'move'; path: Path; from: Path }
  | { verb: 'remove'; path: Path };

export function applyAdditions(editor: Editor, additions: readonly Addition[]): void {
  for (const addition of additions) {
    const { path } = addition;
    switch (addition.verb) {
      case 'set':
        editor.set(path, addition.value);
        break;
      case 'insert': {
        const list = path.slice(0, -1);
        const index = Math.min(Number(path.at(-1)), editor.list(list).length);
        editor.insert(list, index, addition.value);
        break;
      }
      case 'move':
        if (editor.get(addition.from) === undefined) throw new ShapeError(addition.from, 'there');
        editor.move(addition.from, path);
        break;
      case 'remove':
        editor.remove(path);
    }
  }
}

/** The additions that an editor made in these steps. */
export function additionsMadeBy(steps: readonly Step[]): Addition[] {
  return shortened(steps.map(repetitionOf));
}

/** The additions that an editor took out in these steps. */
export function additionsUndoneBy(steps: readonly Step[]): Addition[] {
  return shortened(steps.map(reversalOf).reverse());
}

function repetitionOf({ operation }: Step): Addition {
  const { op, path } = operation;
  if (op === 'move') return { verb: 'move', path, from: operation.from };
  if (!('value' in operation)) return { verb: 'remove', path };
  const { value } = operation;
  return op === 'add' ? newValue(path, value) : { verb: 'set', path, value };
}

function reversalOf({ operation, was }: Step): Addition {
  const { op, path } = operation;
  if (op === 'move') return { verb: 'move', path: operation.from, from: path };
  if (op === 'add') return { verb: 'remove', path };
  return op === 'remove' ? newValue(path, was) : { verb: 'set', path, value: was };
}

function newValue(path: Path, value: Json): Addition {
  const isItem = typeof path.at(-1) === 'number';
  return isItem ? { verb: 'insert', path, value: [value] } : { verb: 'set', path, value };
}

/** Keeps those that Katib never lets change, and says them in as few edits as make the same steps. */
function shortened(all: readonly Addition[]): Addition[] {
  const additions = all.filter(({ path }) => isImmutable(path));
  const short: Addition[] = [];
  for (const [index, addition] of additions.entries()) {
    if (isParentFor(addition, additions[index + 1])) continue;
    const previous = short.at(-1);
    if (previous?.verb === 'insert' && addition.verb === 'insert' && follows(addition, previous))
      previous.value.push(...addition.value);
    else short.push(addition);
  }
  return short;
}

function isImmutable(path: Path): boolean {
  if (path[0] !== 'spec') return samePath(path, WEBHOOK_LABEL);
  return !TRIAL_COUNTS.includes(String(path[1]));
}

/** An editor adds a missing map or list by itself, once something is put into it. */
function isParentFor(addition: Addition, next: Addition | undefined): boolean {
  const isEmpty = addition.verb === 'set' && isEmptyCollection(addition.value);
  return isEmpty && next !== undefined && startsWith(next.path, addition.path);
}

function follows({ path }: Addition, previous: { path: Path; value: Json[] }): boolean {
  const end = Number(previous.path.at(-1)) + previous.value.length;
  return samePath(path, [...previous.path.slice(0, -1), end]);
}
