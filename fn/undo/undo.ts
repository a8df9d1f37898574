import type { Editor } from '../text/edit/editor';
import { isEmptyCollection, isMap, type Json, type Path, samePath } from '../text/json';
import { hashOf } from './hash';
import {
  ANNOTATIONS,
  type Change,
  itemName,
  listStep,
  NAME_PATH,
  RECORD_PATH,
  type Steps,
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

/**
 * Reverses recorded changes, last first, in an object that people may have edited since. Their own
 * values may have moved, been renamed or gone. Generated ones that they edited are taken out too,
 * and noted: the caller decides whether that may stand.
 */
export class Undo {
  readonly mismatches: Mismatch[] = [];
  /** The changes whose place is still there. */
  readonly undone: Change[] = [];
  private readonly paths: RecordedPaths;
  private readonly substitutions: Map<Change, Substitution>;
  /** Where each substitution's stand-in was, if it was found. */
  private readonly vacancies = new Map<Change, number>();
  /** The moves of the substitutions that the user has deleted. */
  private readonly deleted = new Set<Change>();

  /** With `keepsReplacements`, a plain value that stands in place of ours stays, as the user's. */
  constructor(
    private readonly editor: Editor,
    private readonly changes: readonly Change[],
    private readonly keepsReplacements = false,
  ) {
    this.paths = new RecordedPaths(changes, editor.view);
    this.substitutions = substitutionsIn(changes);
  }

  run(): this {
    const { changes } = this;
    for (let end = changes.length - 1, change; (change = changes[end]); end--) {
      const parent = this.resolve(change[1].slice(0, -1));
      // Without the parent, the user has removed something of theirs, and ours went with it.
      if (!parent) continue;
      const substitution = this.substitutions.get(change);
      if (change === substitution?.standIn && this.isDeleted(substitution, parent))
        this.deleted.add(substitution.move);
      if (substitution && this.deleted.has(substitution.move)) continue;
      this.undone.push(change);
      const run = !substitution && this.holdsWords(parent) ? runEndingAt(changes, end) : [];
      if (run.length === 0) this.reverse(change, parent);
      else this.removeWords(run, parent);
      end -= Math.max(0, run.length - 1);
    }
    return this;
  }

  /** With both its holder and its stand-in gone, the user has deleted the item. */
  private isDeleted({ move, standIn }: Substitution, list: Path): boolean {
    const holders = this.resolve(move[1].slice(0, -2));
    const { name } = listStep(move[1].at(-2) ?? '');
    const hasHolder =
      holders !== undefined && this.editor.list(holders).some((item) => itemName(item) === name);
    return !hasHolder && !this.editor.list(list).some((item) => hashOf(item) === standIn[2]);
  }

  private holdsWords(path: Path): boolean {
    const items = this.editor.get(path);
    return Array.isArray(items) && items.some((item) => typeof item === 'string');
  }

  private removeWords(run: Parameters<typeof findRun>[1], list: Path): void {
    const words = this.editor.list(list);
    const stretch = findRun(words, run);
    const { start = 0, end = 0, editedAt } = stretch ?? {};
    if (run[0] && (!stretch || editedAt !== undefined)) {
      const path = editedAt === undefined ? list : [...list, editedAt];
      this.note(run[0], path, 'edited', words.slice(start, end));
    }
    for (let index = end - 1; index >= start; index--) this.editor.remove([...list, index]);
  }

  private reverse(change: Change, parent: Path): void {
    const { editor } = this;
    const path = [...parent, change[1].at(-1) ?? ''];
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
        if (this.takeFromCommaList(change[2], path)) break;
        const found = this.generated(change, parent);
        const substitution = this.substitutions.get(change);
        if (found && change === substitution?.standIn)
          this.vacancies.set(substitution.move, Number(found.at(-1)));
        if (found) editor.remove(found);
        break;
      }
      case 'set': {
        const found = this.generated(change, parent);
        if (found) editor.set(found, change[3]);
        break;
      }
      case 'append': {
        const start = typeof value === 'string' ? `${value},`.lastIndexOf(`${change[2]},`) : -1;
        if (typeof value === 'string' && start >= 0)
          editor.set(path, value.slice(0, start) + value.slice(start + change[2].length));
        else this.note(change, path, 'edited');
        break;
      }
      case 'drop':
        this.putBack(change[2], parent, change[1].at(-1) ?? '');
        break;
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

  private moveBack(move: Extract<Change, { 0: 'move' }>): void {
    const [, steps, origin] = move;
    const vacancy = this.vacancies.get(move);
    // What the user wrote in place of a stand-in is the argument now.
    if (this.substitutions.has(move) && vacancy === undefined) return;
    const [from, list] = [this.resolve(steps), this.resolve(origin.slice(0, -1))];
    if (from && list && isMap(this.editor.get(list)))
      this.editor.move(from, [...list, origin.at(-1) ?? '']);
    else if (from && list) {
      const { index } = listStep(origin.at(-1) ?? '');
      const position = vacancy ?? Math.min(index, this.editor.list(list).length);
      this.editor.move(from, [...list, position]);
    } else if (vacancy !== undefined && list) {
      // A list item that the user has deleted stays deleted; one that has a stand-in may not go.
      this.note(move, this.resolve(steps.slice(0, -1)) ?? list, 'edited');
    }
  }

  /** The path of a generated value, which in a list may have shifted, or of what it has become. */
  private generated(change: Extract<Change, { 0: 'add' | 'set' }>, parent: Path): Path | undefined {
    const [, steps, hash] = change;
    const last = steps.at(-1) ?? '';
    const items = this.editor.get(parent);
    const { index, name } = listStep(last);
    const isList = Array.isArray(items);
    const intact = (isList ? nearestFirst(items, index) : [last]).find((step) => {
      const value = this.editor.get([...parent, step]);
      return value !== undefined && hashOf(value) === hash;
    });
    if (intact !== undefined) return [...parent, intact];

    const step = isList ? items.findIndex((item) => name && itemName(item) === name) : last;
    const value = this.editor.get([...parent, step]);
    const path = [...parent, step];
    if (value === undefined) {
      const what = isList && name === undefined ? 'edited' : 'removed';
      this.note(change, isList ? parent : path, what);
      return undefined;
    }
    const stays =
      samePath(steps, NAME_PATH) || (this.keepsReplacements && typeof value !== 'object');
    this.note(change, path, 'edited', stays ? [] : [value]);
    return stays ? undefined : path;
  }

  private resolve(steps: Steps): Path | undefined {
    return this.paths.find(this.editor.view, steps);
  }

  private note([, steps]: Change, path: Path, what: Mismatch['what'], dropped: Json[] = []): void {
    // An object that no longer has the name that we gave it was renamed, and that is the user's right.
    if (!samePath(steps, NAME_PATH)) this.mismatches.push({ path, what, steps, dropped });
  }
}
