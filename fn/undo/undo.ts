import type { Editor } from '../text/edit/editor';
import { isEmptyCollection, isMap, type Json, type Path } from '../text/json';
import { hashOf } from './hash';
import {
  ANNOTATIONS,
  type Change,
  type ChangeOf,
  itemName,
  listStep,
  RECORD_PATH,
  renames,
  type Steps,
  stepsOf,
  type UndoRecord,
} from './record';
import { RecordedPaths } from './recorded-paths';
import { type Substitution, substitutionsIn } from './substitutions';
import { findRun, nearestFirst, runEndingAt, withoutItems } from './words';

/** Generated text that is not as the record has it. */
export interface Mismatch {
  path: Path;
  what: 'edited' | 'removed';
  /** Where the record has it. */
  steps: Steps;
  /** What stood there, and was taken out all the same. */
  dropped: Json[];
}

/** Takes a hydration out of an object, with the annotation that tells of it. */
export function undoIn(editor: Editor, record?: UndoRecord, keepsReplacements = false): Undo {
  editor.remove(RECORD_PATH);
  const undo = new Undo(editor, record?.changes ?? [], keepsReplacements).run();
  if (!record?.emptyAnnotations && isEmptyCollection(editor.get(ANNOTATIONS)))
    editor.remove(ANNOTATIONS);
  return undo;
}

const lastOf = (steps: Steps) => steps.at(-1) ?? '';

/**
 * Reverses recorded changes, last first, in an object that people may have edited since. Their own
 * values may have been moved, renamed or deleted. A generated value that they edited is taken out
 * too, and listed in `mismatches`: the caller decides whether to accept that.
 */
export class Undo {
  readonly mismatches: Mismatch[] = [];
  /** The changes whose place is still there. */
  readonly undone: Change[] = [];
  private readonly paths: RecordedPaths;
  private readonly substitutions: Map<Change, Substitution>;
  /** For the move of each substitution, the index at which its stand-in was found and removed. */
  private readonly standInIndexes = new Map<Change, number>();
  /** The moves of the substitutions that the user has deleted. */
  private readonly deleted = new Set<Change>();

  /** With `keepsReplacements`, a plain value that the user wrote in place of ours is left there. */
  constructor(
    private readonly editor: Editor,
    private readonly changes: readonly Change[],
    private readonly keepsReplacements = false,
  ) {
    this.paths = new RecordedPaths(changes, editor.view);
    this.substitutions = substitutionsIn(changes);
  }

  run(): this {
    let position = this.changes.length - 1;
    while (position >= 0) position -= this.undoAt(position);
    return this;
  }

  /** Gives the number of changes that it dealt with, since the words of a wrapper go together. */
  private undoAt(position: number): number {
    const change = this.changes[position];
    const parent = change && this.resolve(stepsOf(change).slice(0, -1));
    // Without the parent, the user has removed something of theirs, and ours went with it.
    if (!parent) return 1;

    const substitution = this.substitutions.get(change);
    if (change === substitution?.standIn && this.isDeleted(substitution, parent))
      this.deleted.add(substitution.move);
    if (substitution && this.deleted.has(substitution.move)) return 1;

    this.undone.push(change);
    const mayBeWord = !substitution && this.holdsWords(parent);
    const addedWords = mayBeWord ? runEndingAt(this.changes, position) : [];
    if (addedWords.length > 0) {
      this.removeWords(addedWords, parent);
      return addedWords.length;
    }
    this.reverse(change, parent);
    return 1;
  }

  /** The user has deleted the item if both its variable and its stand-in are gone. */
  private isDeleted({ move, standIn }: Substitution, list: Path): boolean {
    const variableSteps = stepsOf(move).slice(0, -1);
    const { name } = listStep(lastOf(variableSteps));
    const variables = this.resolve(variableSteps.slice(0, -1));
    const hasVariable =
      variables !== undefined &&
      this.editor.list(variables).some((item) => itemName(item) === name);
    const [, , standInHash] = standIn;
    return !hasVariable && !this.editor.list(list).some((item) => hashOf(item) === standInHash);
  }

  private holdsWords(path: Path): boolean {
    const items = this.editor.get(path);
    return Array.isArray(items) && items.some((item) => typeof item === 'string');
  }

  private removeWords(added: readonly ChangeOf<'add'>[], list: Path): void {
    const words = this.editor.list(list);
    const stretch = findRun(words, added);
    const { start = 0, end = 0, editedAt } = stretch ?? {};
    const [first] = added;
    const isIntact = stretch !== undefined && editedAt === undefined;
    if (first && !isIntact) {
      const path = editedAt === undefined ? list : [...list, editedAt];
      this.note(first, path, 'edited', words.slice(start, end));
    }
    for (let index = end - 1; index >= start; index--) this.editor.remove([...list, index]);
  }

  private reverse(change: Change, parent: Path): void {
    const { editor } = this;
    const step = lastOf(stepsOf(change));
    const path = [...parent, step];
    const value = editor.get(path);
    switch (change[0]) {
      case 'new':
        if (value === undefined && this.deleted.size === 0) this.note(change, path, 'removed');
        if (value === null || isEmptyCollection(value)) editor.remove(path);
        break;
      case 'fill':
        if (isEmptyCollection(value)) editor.set(path, null);
        break;
      case 'add': {
        const [, , hash] = change;
        if (!this.takeFromCommaList(hash, path)) this.removeAdded(change, parent);
        break;
      }
      case 'set': {
        const [, , , was] = change;
        const found = this.findGenerated(change, parent);
        if (found) editor.set(found, was);
        break;
      }
      case 'append':
        this.removeSuffix(change, path);
        break;
      case 'drop': {
        const [, , was] = change;
        this.putBack(was, parent, step);
        break;
      }
      case 'spell': {
        const [, , hash, start, end, was] = change;
        const isUnedited = typeof value === 'string' && hashOf(value) === hash;
        if (isUnedited) editor.set(path, value.slice(0, start) + was + value.slice(end));
        break;
      }
      case 'move':
        this.moveBack(change);
    }
  }

  private removeAdded(change: ChangeOf<'add'>, parent: Path): void {
    const found = this.findGenerated(change, parent);
    if (!found) return;
    const substitution = this.substitutions.get(change);
    if (change === substitution?.standIn)
      this.standInIndexes.set(substitution.move, Number(found.at(-1)));
    this.editor.remove(found);
  }

  /** The text is a comma list, to which the user may have added more after our suffix. */
  private removeSuffix(change: ChangeOf<'append'>, path: Path): void {
    const [, , suffix] = change;
    const value = this.editor.get(path);
    const start = typeof value === 'string' ? `${value},`.lastIndexOf(`${suffix},`) : -1;
    if (typeof value === 'string' && start >= 0)
      this.editor.set(path, value.slice(0, start) + value.slice(start + suffix.length));
    else this.note(change, path, 'edited');
  }

  private putBack(was: Json, parent: Path, step: string): void {
    const items = this.editor.get(parent);
    if (Array.isArray(items))
      this.editor.insert(parent, Math.min(listStep(step).index, items.length), [was]);
    else if (this.editor.get([...parent, step]) === undefined)
      this.editor.set([...parent, step], was);
  }

  /** The user may add items to an annotation that we wrote as a comma list. Those stay. */
  private takeFromCommaList(hash: string, path: Path): boolean {
    const value = path.at(-2) === 'annotations' ? this.editor.get(path) : undefined;
    const rest = typeof value === 'string' ? withoutItems(value, hash) : undefined;
    if (rest) this.editor.set(path, rest);
    return Boolean(rest);
  }

  private moveBack(move: ChangeOf<'move'>): void {
    const [, steps, origin] = move;
    const standInIndex = this.standInIndexes.get(move);
    // The stand-in was replaced, so what the user wrote in its place is the argument now.
    if (this.substitutions.has(move) && standInIndex === undefined) return;

    const from = this.resolve(steps);
    const home = this.resolve(origin.slice(0, -1));
    if (!home) return;
    if (!from) {
      // An item that the user has deleted stays deleted, unless its stand-in shows that it is still in use.
      if (standInIndex !== undefined)
        this.note(move, this.resolve(steps.slice(0, -1)) ?? home, 'edited');
      return;
    }
    if (isMap(this.editor.get(home))) {
      this.editor.move(from, [...home, lastOf(origin)]);
      return;
    }
    const { index } = listStep(lastOf(origin));
    const position = standInIndex ?? Math.min(index, this.editor.list(home).length);
    this.editor.move(from, [...home, position]);
  }

  /**
   * Where a generated value is now, which in a list may have shifted. If it was edited or removed, that
   * is noted. Undefined means that there is nothing to take out.
   */
  private findGenerated(change: ChangeOf<'add' | 'set'>, parent: Path): Path | undefined {
    const [, steps, hash] = change;
    const items = this.editor.get(parent);
    const isList = Array.isArray(items);
    const { index, name } = listStep(lastOf(steps));
    const candidates = isList ? nearestFirst(items, index) : [lastOf(steps)];
    const intact = candidates.find((step) => {
      const value = this.editor.get([...parent, step]);
      return value !== undefined && hashOf(value) === hash;
    });
    if (intact !== undefined) return [...parent, intact];

    const step = isList
      ? items.findIndex((item) => name && itemName(item) === name)
      : lastOf(steps);
    const path = [...parent, step];
    const value = this.editor.get(path);
    if (value === undefined) {
      // A list item with no name cannot be found again once it is edited.
      const what = isList && name === undefined ? 'edited' : 'removed';
      this.note(change, isList ? parent : path, what);
      return undefined;
    }
    const isUsersNow = renames(change) || (this.keepsReplacements && typeof value !== 'object');
    if (isUsersNow) {
      this.note(change, path, 'edited');
      return undefined;
    }
    this.note(change, path, 'edited', [value]);
    return path;
  }

  private resolve(steps: Steps): Path | undefined {
    return this.paths.find(this.editor.view, steps);
  }

  private note(change: Change, path: Path, what: Mismatch['what'], dropped: Json[] = []): void {
    // An object that no longer has the name that we gave it was renamed, and that is the user's right.
    if (!renames(change)) this.mismatches.push({ path, what, steps: stepsOf(change), dropped });
  }
}
