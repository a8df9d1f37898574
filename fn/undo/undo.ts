import type { Editor } from '../text/edit/editor';
import { isEmptyCollection, isMap, type Json, type Path } from '../text/json';
import { hashOf } from './hash';
import {
  ANNOTATIONS_PATH,
  type Change,
  type ChangeOf,
  isRename,
  itemName,
  lastStep,
  parseListStep,
  RECORD_PATH,
  type Steps,
  stepsOf,
  type UndoRecord,
} from './record';
import { RecordedPaths } from './recorded-paths';
import { findSubstitutions, type Substitution } from './substitutions';
import {
  consecutiveAdditions,
  findAddedWords,
  indexesNearestFirst,
  withoutHashedItems,
} from './words';

/** Generated text that the user has edited or removed since the undo record was written. */
export interface Mismatch {
  path: Path;
  what: 'edited' | 'removed';
  /** The path as the record has it. */
  steps: Steps;
  /** The edited values that were found there, and that undoing removed all the same. */
  dropped: Json[];
}

export interface UndoOptions {
  /** If the user has replaced a generated value with a string, number or boolean, leave that there. */
  leavesUsersValues?: boolean;
}

/** Undoes a record's changes in the object that an editor holds, and removes the record's annotation. */
export function undoHydration(editor: Editor, record?: UndoRecord, options?: UndoOptions): Undo {
  editor.remove(RECORD_PATH);
  const undo = new Undo(editor, record?.changes ?? [], options).run();
  if (!record?.emptyAnnotations && isEmptyCollection(editor.get(ANNOTATIONS_PATH))) {
    editor.remove(ANNOTATIONS_PATH);
  }
  return undo;
}

/**
 * Reverses recorded changes, last first, in an object that the user may have edited since. The user
 * is free to move, rename or delete their own values. A generated value that they edited is removed
 * too, and is listed in `mismatches`, so that the caller can decide whether to accept that.
 */
export class Undo {
  readonly mismatches: Mismatch[] = [];
  /** The changes whose parent was still in the object. For the words of a wrapper, only the last is listed. */
  readonly undone: Change[] = [];
  private readonly paths: RecordedPaths;
  private readonly substitutions: Map<Change, Substitution>;
  /** For the move of each substitution, the index at which its placeholder was found and removed. */
  private readonly placeholderIndexes = new Map<Change, number>();
  /** The moves of the substitutions that the user has deleted. */
  private readonly deletedMoves = new Set<Change>();

  constructor(
    private readonly editor: Editor,
    private readonly changes: readonly Change[],
    private readonly options: UndoOptions = {},
  ) {
    this.paths = new RecordedPaths(changes, editor.view);
    this.substitutions = findSubstitutions(changes);
  }

  run(): this {
    let position = this.changes.length - 1;
    while (position >= 0) {
      const count = this.undoAt(position);
      position -= count;
    }
    return this;
  }

  /** Returns how many changes it dealt with. That is one, except that the words of a wrapper are removed together. */
  private undoAt(position: number): number {
    const change = this.changes[position];
    const parent = change && this.findPath(stepsOf(change).slice(0, -1));
    // If the parent is gone, the user has removed a value of their own, and the generated text went with it.
    if (!parent) return 1;

    const substitution = this.substitutions.get(change);
    if (change === substitution?.placeholder && this.isDeleted(substitution, parent)) {
      this.deletedMoves.add(substitution.move);
    }
    if (substitution && this.deletedMoves.has(substitution.move)) return 1;

    this.undone.push(change);
    const mayBeWord = !substitution && this.isListOfWords(parent);
    const addedWords = mayBeWord ? consecutiveAdditions(this.changes, position) : [];
    if (addedWords.length > 0) {
      this.removeWords(addedWords, parent);
      return addedWords.length;
    }
    this.reverse(change, parent);
    return 1;
  }

  /** The user has deleted a substituted argument if both its variable and its placeholder are gone. */
  private isDeleted({ move, placeholder }: Substitution, list: Path): boolean {
    const variableSteps = stepsOf(move).slice(0, -1);
    const { name } = parseListStep(lastStep(variableSteps));
    const variables = this.findPath(variableSteps.slice(0, -1));
    const hasVariable =
      variables !== undefined &&
      this.editor.list(variables).some((item) => itemName(item) === name);
    const [, , placeholderHash] = placeholder;
    return !hasVariable && !this.editor.list(list).some((item) => hashOf(item) === placeholderHash);
  }

  private isListOfWords(path: Path): boolean {
    const items = this.editor.get(path);
    return Array.isArray(items) && items.some((item) => typeof item === 'string');
  }

  private removeWords(added: readonly ChangeOf<'add'>[], list: Path): void {
    const words = this.editor.list(list);
    const range = findAddedWords(words, added);
    const { start = 0, end = 0, editedAt } = range ?? {};
    const [first] = added;
    const isIntact = range !== undefined && editedAt === undefined;
    if (first && !isIntact) {
      const path = editedAt === undefined ? list : [...list, editedAt];
      this.addMismatch(first, path, 'edited', words.slice(start, end));
    }
    for (let index = end - 1; index >= start; index--) this.editor.remove([...list, index]);
  }

  private reverse(change: Change, parent: Path): void {
    const { editor } = this;
    const step = lastStep(stepsOf(change));
    const path = [...parent, step];
    const value = editor.get(path);
    switch (change[0]) {
      case 'new':
        // A user who deletes a substituted argument may delete the `env` list that was added for it.
        if (value === undefined && this.deletedMoves.size === 0) {
          this.addMismatch(change, path, 'removed');
        }
        if (value === null || isEmptyCollection(value)) editor.remove(path);
        break;
      case 'fill':
        if (isEmptyCollection(value)) editor.set(path, null);
        break;
      case 'add': {
        const [, , hash] = change;
        const wasInCommaList = this.removeFromCommaList(hash, path);
        if (!wasInCommaList) this.removeAdded(change, parent);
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
    if (change === substitution?.placeholder) {
      this.placeholderIndexes.set(substitution.move, Number(found.at(-1)));
    }
    this.editor.remove(found);
  }

  /** The value may be a comma list, to which the user has added more items after the suffix. */
  private removeSuffix(change: ChangeOf<'append'>, path: Path): void {
    const [, , suffix] = change;
    const value = this.editor.get(path);
    // With the commas, the suffix `,6789` is not found in `,67890`.
    const start = typeof value === 'string' ? `${value},`.lastIndexOf(`${suffix},`) : -1;
    if (typeof value === 'string' && start >= 0) {
      this.editor.set(path, value.slice(0, start) + value.slice(start + suffix.length));
    } else this.addMismatch(change, path, 'edited');
  }

  private putBack(was: Json, parent: Path, step: string): void {
    const items = this.editor.get(parent);
    if (Array.isArray(items)) {
      this.editor.insert(parent, Math.min(parseListStep(step).index, items.length), [was]);
    } else if (this.editor.get([...parent, step]) === undefined) {
      this.editor.set([...parent, step], was);
    }
  }

  /** The user may have added items to a generated annotation that is a comma list. If so, only the generated items are removed. */
  private removeFromCommaList(hash: string, path: Path): boolean {
    const value = path.at(-2) === 'annotations' ? this.editor.get(path) : undefined;
    const rest = typeof value === 'string' ? withoutHashedItems(value, hash) : undefined;
    if (rest) this.editor.set(path, rest);
    return Boolean(rest);
  }

  private moveBack(move: ChangeOf<'move'>): void {
    const [, steps, origin] = move;
    const placeholderIndex = this.placeholderIndexes.get(move);
    // The placeholder was replaced, so the argument is whatever the user wrote there.
    if (this.substitutions.has(move) && placeholderIndex === undefined) return;

    const from = this.findPath(steps);
    const originalParent = this.findPath(origin.slice(0, -1));
    if (!originalParent) return;
    if (!from) {
      // An item that the user has deleted stays deleted, unless its placeholder shows that it is still in use.
      if (placeholderIndex !== undefined) {
        this.addMismatch(move, this.findPath(steps.slice(0, -1)) ?? originalParent, 'edited');
      }
      return;
    }
    if (isMap(this.editor.get(originalParent))) {
      this.editor.move(from, [...originalParent, lastStep(origin)]);
      return;
    }
    const { index } = parseListStep(lastStep(origin));
    const position = placeholderIndex ?? Math.min(index, this.editor.list(originalParent).length);
    this.editor.move(from, [...originalParent, position]);
  }

  /**
   * Finds where a generated value is now, since a list item may have shifted. If the value was edited
   * or removed, this adds a mismatch. Returns undefined if there is nothing to take out.
   */
  private findGenerated(change: ChangeOf<'add' | 'set'>, parent: Path): Path | undefined {
    const [, steps, hash] = change;
    const items = this.editor.get(parent);
    const isList = Array.isArray(items);
    const { index, name } = parseListStep(lastStep(steps));
    const candidates = isList ? indexesNearestFirst(items, index) : [lastStep(steps)];
    const intact = candidates.find((step) => {
      const value = this.editor.get([...parent, step]);
      return value !== undefined && hashOf(value) === hash;
    });
    if (intact !== undefined) return [...parent, intact];

    const step = isList
      ? items.findIndex((item) => name && itemName(item) === name)
      : lastStep(steps);
    const path = [...parent, step];
    const value = this.editor.get(path);
    if (value === undefined) {
      // A list item with no name cannot be found again once it is edited.
      const what = isList && name === undefined ? 'edited' : 'removed';
      this.addMismatch(change, isList ? parent : path, what);
      return undefined;
    }
    const isUsersValue = this.options.leavesUsersValues && typeof value !== 'object';
    if (isUsersValue || isRename(change)) {
      this.addMismatch(change, path, 'edited');
      return undefined;
    }
    this.addMismatch(change, path, 'edited', [value]);
    return path;
  }

  private findPath(steps: Steps): Path | undefined {
    return this.paths.find(this.editor.view, steps);
  }

  private addMismatch(
    change: Change,
    path: Path,
    what: Mismatch['what'],
    dropped: Json[] = [],
  ): void {
    // The user may rename an object whose name hydration changed, so that is never a mismatch.
    if (!isRename(change)) this.mismatches.push({ path, what, steps: stepsOf(change), dropped });
  }
}
