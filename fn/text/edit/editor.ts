import { entered } from '../embedded';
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

/** One operation as it was applied: what was at its path, and the whole value before and after. */
export interface Step {
  operation: Operation;
  was: Json;
  before: Json;
  after: Json;
  /** The path of the string that it reached into, if it did. */
  document: Path | undefined;
}

/**
 * Builds a JSON Patch step by step, each step seeing those before it. Missing parents are added
 * empty, by operations of their own, so that undoing can keep what people later put in them.
 */
export class Editor {
  onStep: ((step: Step) => void) | undefined;

  private readonly value: WorkingValue;

  /** `followers` names, for a new key, the key that it should stand before. */
  constructor(
    value: Json,
    private readonly followers: ReadonlyMap<unknown, string> = new Map(),
  ) {
    this.value = new WorkingValue(value);
  }

  /** The patch so far, in which an edited string is replaced whole. */
  get operations(): readonly Operation[] {
    return this.value.operations;
  }

  /** For walking a path without the cost of splicing the strings along it. */
  get view(): Json {
    return this.value.view;
  }

  get(path: Path): Json | undefined {
    return this.value.get(path);
  }

  list(path: Path): Json[] {
    const list = this.get(path) ?? [];
    if (!Array.isArray(list)) throw new ShapeError(path, 'a list');
    return list;
  }

  set(path: Path, value: Json): void {
    const present = this.get(path);
    if (sameValue(present, value)) return;
    if (present === undefined) this.ensure(path.slice(0, -1), {});
    const before = this.followers.get(path.at(-1));
    this.push({ op: present === undefined ? 'add' : 'replace', path, value, before });
  }

  setAll(path: Path, entries: Readonly<JsonMap>): void {
    for (const [key, value] of Object.entries(entries)) this.set([...path, key], value);
  }

  remove(path: Path): void {
    if (this.get(path) !== undefined) this.push({ op: 'remove', path });
  }

  insert(list: Path, index: number, items: readonly Json[]): void {
    if (items.length > 0) this.ensure(list, []);
    items.forEach((value, offset) =>
      this.push({ op: 'add', path: [...list, index + offset], value }),
    );
  }

  /** Returns the path of the new item. */
  append(list: Path, item: Json): Path {
    const index = this.list(list).length;
    this.insert(list, index, [item]);
    return [...list, index];
  }

  /** Moves a value, which so keeps its spelling. */
  move(from: Path, path: Path): void {
    this.ensure(path.slice(0, -1), typeof path.at(-1) === 'number' ? [] : {});
    this.push({ op: 'move', from, path });
  }

  /** Moves a list's item away, and puts another in its place. */
  substitute(item: Path, destination: Path, standIn: Json): void {
    this.move(item, destination);
    this.push({ op: 'add', path: item, value: standIn });
  }

  ensure(path: Path, empty: JsonMap | Json[]): void {
    const present = this.get(path);
    if (isAbsent(present)) this.set(path, empty);
    else if (Array.isArray(empty)) this.list(path);
    else if (!isMap(entered(present))) throw new ShapeError(path, 'a map');
  }

  private push(operation: Operation): void {
    const was = (operation.op === 'add' ? undefined : this.get(operation.path)) ?? null;
    const before = this.view;
    const document = this.value.apply(operation);
    this.onStep?.({ operation, was, before, after: this.view, document });
  }
}
