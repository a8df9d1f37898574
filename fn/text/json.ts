/** Types for parsed YAML or JSON, and helpers that read values of unknown shape without throwing. */
export type Json = null | boolean | number | string | Json[] | JsonMap;
export interface JsonMap {
  [key: string]: Json;
}

/** A place in a value: map keys and list indexes, outermost first. */
export type Path = readonly (string | number)[];

/** Returns undefined for text that is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

export function isMap(value: unknown): value is JsonMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A map's entry or a list's item. It ignores inherited properties, so a key such as `constructor` is plain data. */
export function childAt(value: Json | undefined, step: string | number): Json | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (Array.isArray(value)) return typeof step === 'number' ? value[step] : undefined;
  const found = value[step];
  // A map inherits only methods and its prototype, so the slower `hasOwn` is seldom needed.
  const mayBeInherited = typeof found === 'function' || step === '__proto__';
  return mayBeInherited && !Object.hasOwn(value, step) ? undefined : found;
}

/** Sets a key of a map. Unlike an assignment, it treats `__proto__` as an ordinary key. */
export function setKey(map: JsonMap, key: string, value: Json): void {
  if (key === '__proto__') {
    Object.defineProperty(map, key, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  } else map[key] = value;
}

/** The value at a path, or undefined if there is none. */
export function valueAt(value: Json | undefined, ...path: Path): Json | undefined {
  return follow(value, path);
}

function follow(value: Json | undefined, path: Path): Json | undefined {
  let found = value;
  for (let depth = 0; depth < path.length && found !== undefined; depth++) {
    found = childAt(found, path[depth] ?? '');
  }
  return found;
}

/** The map at a path, or an empty map if anything else is there. */
export function mapAt(value: Json | undefined, ...path: Path): JsonMap {
  const found = follow(value, path);
  return isMap(found) ? found : {};
}

/** The list at a path, or an empty list if anything else is there. */
export function listAt(value: Json | undefined, ...path: Path): Json[] {
  const found = follow(value, path);
  return Array.isArray(found) ? found : [];
}

/** The string at a path. An empty string counts as absent, as it does for Kubernetes. */
export function stringAt(value: Json | undefined, ...path: Path): string | undefined {
  const found = follow(value, path);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

export function numberAt(value: Json | undefined, ...path: Path): number | undefined {
  const found = follow(value, path);
  return typeof found === 'number' ? found : undefined;
}

/** A string, number or boolean as a string. Anything else, null included, gives an empty string. */
export function scalarText(value: Json | undefined): string {
  return value === undefined || typeof value === 'object' ? '' : String(value);
}

/** The items of a list that is written with commas, as in an annotation. */
export function splitCommaList(value: Json | undefined): string[] {
  const items = scalarText(value).split(',');
  return items.map((item) => item.trim()).filter(Boolean);
}

export function isAbsent(value: Json | undefined): value is null | undefined {
  return value === undefined || value === null;
}

export function isEmptyCollection(value: Json | undefined): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return (Array.isArray(value) ? value : Object.keys(value)).length === 0;
}

/** Yields a value and everything nested in it, each with its path. Parents come before their children. */
export function* walkJson(value: Json, path: Path = []): Iterable<[Path, Json]> {
  yield [path, value];
  if (typeof value !== 'object' || value === null) return;
  const entries = Array.isArray(value) ? value.entries() : Object.entries(value);
  for (const [step, item] of entries) yield* walkJson(item, [...path, step]);
}

export function clone(value: Json): Json {
  if (Array.isArray(value)) return value.map(clone);
  if (!isMap(value)) return value;
  const copy: JsonMap = {};
  for (const key of Object.keys(value)) setKey(copy, key, clone(value[key] ?? null));
  return copy;
}

/** Deep equality, whatever the order of keys. `sameText` can declare two different strings equal. */
export function sameValue(
  left: Json | undefined,
  right: Json | undefined,
  sameText?: (left: string, right: string) => boolean,
): boolean {
  if (left === right || Object.is(left, right)) return true;
  if (typeof left === 'string') {
    return typeof right === 'string' && sameText?.(left, right) === true;
  }
  if (Array.isArray(left)) {
    return (
      Array.isArray(right) &&
      left.length === right.length &&
      left.every((item, index) => sameValue(item, right[index], sameText))
    );
  }
  if (!isMap(left) || !isMap(right)) return false;
  const keys = Object.keys(left);
  return (
    keys.length === Object.keys(right).length &&
    keys.every((key) => sameValue(left[key], childAt(right, key), sameText))
  );
}

export function pathStartsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, depth) => path[depth] === step);
}

export function samePath(left: Path, right: Path): boolean {
  return left.length === right.length && pathStartsWith(left, right);
}

/** A path as people write it: `spec.containers[0].name`. */
export function formatFieldPath(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    return /^[\w-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  });
  return steps.join('').replace(/^\./, '');
}

/** The first of `name`, `name2`, `name3` and so on that is not the `name` field of any item. */
export function unusedName(name: string, items: readonly Json[]): string {
  const taken = new Set(items.map((item) => valueAt(item, 'name')));
  let free = name;
  for (let count = 2; taken.has(free); count++) free = `${name}${count}`;
  return free;
}
