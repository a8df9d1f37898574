/**
 * An Experiment's additions are the edits that turn its source into the Experiment that was
 * delivered. Applying them to that source gives the same spec, whatever the release or the config.
 */
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import { type Editor, ShapeError, type Step } from '../text/edit/editor';
import { isEmptyCollection, type Json, type Path, pathStartsWith, samePath } from '../text/json';
import { TRIAL_COUNTS } from '../undo/source-hash';

/**
 * Where the trials skip Katib's pod webhook, this label on the Experiment makes the suggestion's pod
 * skip it too. The spec depends on the label, so it is the only addition outside the spec.
 */
export const WEBHOOK_LABEL_PATH = ['metadata', 'labels', KATIB_NAMESPACE_LABEL];

export type Addition =
  | { verb: 'set'; path: Path; value: Json }
  /** The last step of the path is the index at which the first item is inserted. */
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

/** The additions that repeat an editor's steps. */
export function additionsMadeBy(steps: readonly Step[]): Addition[] {
  return compact(steps.map(repeatStep).filter(isImmutable));
}

/** The additions that put back what an editor's steps took out while undoing a hydration. */
export function additionsUndoneBy(steps: readonly Step[]): Addition[] {
  return compact(steps.map(invertStep).reverse().filter(isImmutable));
}

function repeatStep({ operation }: Step): Addition {
  const { op, path } = operation;
  if (op === 'move') return { verb: 'move', path, from: operation.from };
  if (!('value' in operation)) return { verb: 'remove', path };
  const { value } = operation;
  return op === 'add' ? insertOrSet(path, value) : { verb: 'set', path, value };
}

function invertStep({ operation, was }: Step): Addition {
  const { op, path } = operation;
  if (op === 'move') return { verb: 'move', path: operation.from, from: path };
  if (op === 'add') return { verb: 'remove', path };
  return op === 'remove' ? insertOrSet(path, was) : { verb: 'set', path, value: was };
}

function insertOrSet(path: Path, value: Json): Addition {
  const isListItem = typeof path.at(-1) === 'number';
  return isListItem ? { verb: 'insert', path, value: [value] } : { verb: 'set', path, value };
}

/** Whether an addition must stay once the Experiment exists. Katib lets only a spec's trial counts change. */
function isImmutable({ path }: Addition): boolean {
  if (path[0] !== 'spec') return samePath(path, WEBHOOK_LABEL_PATH);
  return !TRIAL_COUNTS.includes(String(path[1]));
}

/** Fewer additions that make an editor take the same steps. */
function compact(additions: readonly Addition[]): Addition[] {
  const compacted: Addition[] = [];
  for (const [index, addition] of additions.entries()) {
    // An editor creates a missing map or list by itself, when something is put into it.
    if (createsEmptyParentOf(addition, additions[index + 1])) continue;
    const previous = compacted.at(-1);
    if (previous?.verb === 'insert' && continuesInsertion(addition, previous)) {
      previous.value.push(...addition.value);
    } else {
      compacted.push(addition);
    }
  }
  return compacted;
}

function createsEmptyParentOf(addition: Addition, next: Addition | undefined): boolean {
  const setsEmptyCollection = addition.verb === 'set' && isEmptyCollection(addition.value);
  return setsEmptyCollection && next !== undefined && pathStartsWith(next.path, addition.path);
}

type Insertion = Extract<Addition, { verb: 'insert' }>;

/** Whether an addition inserts its items right after those that `previous` inserted. */
function continuesInsertion(addition: Addition, previous: Insertion): addition is Insertion {
  if (addition.verb !== 'insert') return false;
  const nextIndex = Number(previous.path.at(-1)) + previous.value.length;
  return samePath(addition.path, [...previous.path.slice(0, -1), nextIndex]);
}
