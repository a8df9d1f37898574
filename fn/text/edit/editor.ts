import { expandEmbedded } from '../embedded';
import { isAbsent, isMap, type Json, type JsonMap, type Path, sameValue } from '../json';
import type { Operation } from './operation';
import { WorkingValue } from './working-value';

/** A map or a list was needed where the input has something else. */
export class ShapeError extends Error {
  constructor(
    readonly path: Path,
    readonly expected: string,
  ) {
    super(`must be ${expected}`);
  }
}

/** One operation as it was applied. */
export interface Step {
  operation: Operation;
  /** The value that was at the operation's path. It is null for an `add`. */
  was: Json;
  /** The whole value before the operation. */
  before: Json;
  /** The whole value after the operation. */
  after: Json;
  /** If the operation edited YAML that is embedded in a string, the path of that string. */
  document: Path | undefined;
}

/**
 * Builds a JSON Patch one operation at a time. Reads see the operations so far, and a path may
 * continue into YAML that is embedded in a string.
 *
 * A missing parent is added empty, by an operation of its own. Undoing can then remove only what
 * was generated, and leave anything that the user has since put into the same parent.
 */
export class Editor {
  /** Called after each operation. */
  onStep: ((step: Step) => void) | undefined;

  private readonly value: WorkingValue;

  /** `nextKeys` maps a key to the key before which it is inserted. Other new keys go last in their map. */
  constructor(
    value: Json,
    private readonly nextKeys: ReadonlyMap<unknown, string> = new Map(),
  ) {
    this.value = new WorkingValue(value);
  }

  /** The patch so far, in which an edited string is replaced whole. */
  get operations(): readonly Operation[] {
    return this.value.operations;
  }

  /** The current value, in which the embedded document that is being edited is a map. That spares formatting it. */
  get view(): Json {
    return this.value.view;
  }

  get(path: Path): Json | undefined {
    return this.value.get(path);
  }

  /** The list at a path. An absent or null list reads as empty. */
  list(path: Path): Json[] {
    const list = this.get(path) ?? [];
    if (!Array.isArray(list)) throw new ShapeError(path, 'a list');
    return list;
  }

  set(path: Path, value: Json): void {
    const present = this.get(path);
    if (sameValue(present, value)) return;
    if (present === undefined) this.ensure(path.slice(0, -1), {});
    const before = this.nextKeys.get(path.at(-1));
    this.apply({ op: present === undefined ? 'add' : 'replace', path, value, before });
  }

  setAll(path: Path, entries: Readonly<JsonMap>): void {
    for (const [key, value] of Object.entries(entries)) this.set([...path, key], value);
  }

  remove(path: Path): void {
    if (this.get(path) !== undefined) this.apply({ op: 'remove', path });
  }

  insert(list: Path, index: number, items: readonly Json[]): void {
    if (items.length > 0) this.ensure(list, []);
    items.forEach((value, offset) =>
      this.apply({ op: 'add', path: [...list, index + offset], value }),
    );
  }

  /** Returns the path of the new item. */
  append(list: Path, item: Json): Path {
    const index = this.list(list).length;
    this.insert(list, index, [item]);
    return [...list, index];
  }

  /** Moves a value. Unlike removing it and adding it again, this preserves its formatting. */
  move(from: Path, path: Path): void {
    this.ensure(path.slice(0, -1), typeof path.at(-1) === 'number' ? [] : {});
    this.apply({ op: 'move', from, path });
  }

  /** Moves a list's item to `destination`, and puts a placeholder where it was. */
  substitute(item: Path, destination: Path, placeholder: Json): void {
    this.move(item, destination);
    this.apply({ op: 'add', path: item, value: placeholder });
  }

  /** Adds an empty map or list if the path has no value or null. Throws if it has a value of another shape. */
  ensure(path: Path, empty: JsonMap | Json[]): void {
    const present = this.get(path);
    if (isAbsent(present)) this.set(path, empty);
    else if (Array.isArray(empty)) this.list(path);
    else if (!isMap(expandEmbedded(present))) throw new ShapeError(path, 'a map');
  }

  private apply(operation: Operation): void {
    const was = operation.op === 'add' ? null : (this.get(operation.path) ?? null);
    const before = this.view;
    const document = this.value.apply(operation);
    this.onStep?.({ operation, was, before, after: this.view, document });
  }
}
