import { fail, type Locator } from '../findings/finding';
import type { Editor } from '../text/edit/editor';
import { isEmptyCollection, type Path, samePath } from '../text/json';
import { type Change, hashOf, itemName, type Steps } from './record';
import { listStep, RecordedPaths } from './recorded-paths';
import { type Substitution, substitutionsIn } from './substitutions';

/** Where the change just undone took a string out of a list: as recorded, and as found. */
interface Removal {
  list: Path;
  recorded: number;
  actual: number;
}

/**
 * Reverses recorded changes, last first, in an object that people may have edited since.
 * Their own values may have moved, been renamed or gone; generated ones must be as written.
 */
export class Undo {
  private readonly paths: RecordedPaths;
  private readonly substitutions: Map<Change, Substitution>;
  /** The moves of the substitutions that the user has deleted. */
  private readonly deleted = new Set<Change>();
  private removal: Removal | undefined;

  constructor(
    private readonly editor: Editor,
    private readonly changes: readonly Change[],
    private readonly locator: Locator,
  ) {
    this.paths = new RecordedPaths(changes.map(([, steps]) => steps));
    this.substitutions = substitutionsIn(changes);
  }

  run(): void {
    for (const change of this.changes.toReversed()) {
      const previous = this.removal;
      this.removal = undefined;
      const parent = this.resolve(change[1], change[1].length - 1);
      // Without the parent, the user has removed something of theirs, and ours went with it.
      if (!parent) continue;
      const substitution = this.substitutions.get(change);
      if (change === substitution?.standIn && this.isDeleted(substitution, parent))
        this.deleted.add(substitution.move);
      if (!substitution || !this.deleted.has(substitution.move))
        this.reverse(change, parent, previous);
    }
  }

  /** With both its holder and its stand-in gone, the user has deleted the item. */
  private isDeleted({ move, standIn }: Substitution, list: Path): boolean {
    const holders = this.resolve(move[1], move[1].length - 2);
    const { name } = listStep(move[1].at(-2) ?? '');
    const hasHolder =
      holders !== undefined && this.editor.list(holders).some((item) => itemName(item) === name);
    return !hasHolder && !this.editor.list(list).some((item) => hashOf(item) === standIn[2]);
  }

  private reverse(change: Change, parent: Path, previous: Removal | undefined): void {
    const { editor } = this;
    const last = change[1].at(-1) ?? '';
    const path = [...parent, last];
    const value = editor.get(path);
    switch (change[0]) {
      case 'new':
        if (value === undefined && this.deleted.size === 0) this.refuse(path, 'removed');
        if (value === null || isEmptyCollection(value)) editor.remove(path);
        break;
      case 'fill':
        if (isEmptyCollection(value)) editor.set(path, null);
        break;
      case 'add': {
        const found = this.generated(parent, last, change[2], previous);
        const actual = found.at(-1);
        if (typeof actual === 'number' && typeof editor.get(found) === 'string') {
          this.removal = { list: parent, recorded: listStep(last).index, actual };
        }
        editor.remove(found);
        break;
      }
      case 'set':
        editor.set(this.generated(parent, last, change[2]), change[3]);
        break;
      case 'append': {
        const start = typeof value === 'string' ? `${value},`.lastIndexOf(`${change[2]},`) : -1;
        if (typeof value !== 'string' || start < 0) this.refuse(path, 'edited');
        editor.set(path, value.slice(0, start) + value.slice(start + change[2].length));
        break;
      }
      case 'drop':
        if (value === undefined) editor.set(path, change[2]);
        break;
      case 'spell': {
        const [, , hash, start, end, was] = change;
        const isUnedited = typeof value === 'string' && hashOf(value) === hash;
        if (isUnedited) editor.set(path, value.slice(0, start) + was + value.slice(end));
        break;
      }
      case 'move':
        this.moveBack(change[1], change[2], this.substitutions.has(change) ? previous : undefined);
    }
  }

  /** `vacancy` is where the item's stand-in was, if it had one. */
  private moveBack(steps: Steps, origin: Steps, vacancy: Removal | undefined): void {
    const from = this.resolve(steps);
    const list = this.resolve(origin.slice(0, -1));
    if (!from || !list) {
      // A list item that the user has deleted stays deleted; one that has a stand-in may not go.
      if (vacancy) this.refuse(this.resolve(steps.slice(0, -1)) ?? vacancy.list, 'edited');
      return;
    }
    const { index } = listStep(origin.at(-1) ?? '');
    const position = vacancy?.actual ?? Math.min(index, this.editor.list(list).length);
    this.editor.transfer('move', from, [...list, position]);
  }

  /** The path of a generated value, which in a list may have shifted. */
  private generated(parent: Path, last: string, hash: string, previous?: Removal): Path {
    const items = this.editor.get(parent);
    if (!Array.isArray(items)) {
      const value = this.editor.get([...parent, last]);
      if (value === undefined || hashOf(value) !== hash)
        this.refuse([...parent, last], value === undefined ? 'removed' : 'edited');
      return [...parent, last];
    }
    const { index, name } = listStep(last);
    // Within a run of words, such as `sh -c`, an equal word further off would be the user's own.
    const inRun = previous?.recorded === index + 1 && samePath(previous.list, parent);
    const nearestFirst = [...items.keys()].sort(
      (left, right) => Math.abs(left - index) - Math.abs(right - index),
    );
    const candidates = inRun ? [previous.actual - 1] : nearestFirst;
    const found = candidates.find((position) => position >= 0 && hashOf(items[position]) === hash);
    if (found !== undefined) return [...parent, found];
    if (name === undefined)
      return this.refuse(inRun ? [...parent, Math.max(0, previous.actual - 1)] : parent, 'edited');
    const named = items.findIndex((item) => itemName(item) === name);
    return named < 0 ? this.refuse(parent, 'removed') : this.refuse([...parent, named], 'edited');
  }

  private resolve(steps: Steps, depth = steps.length): Path | undefined {
    return this.paths.find(this.editor.view, steps, depth);
  }

  private refuse(path: Path, what: 'edited' | 'removed'): never {
    return fail('generated-text-edited', this.locator.place(path), { what });
  }
}
