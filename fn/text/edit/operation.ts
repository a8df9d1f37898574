import { escapePathComponent, type Operation as PointerOperation } from 'fast-json-patch';
import { child, clone, isMap, type Json, type JsonMap, type Path, put, showPath } from '../json';

/** A JSON Patch (RFC 6902) operation, with its pointers kept as lists of steps. */
export type Operation =
  /** A new key goes last, unless it is to stand `before` one that is there. */
  | { op: 'add' | 'replace'; path: Path; value: Json; before?: string }
  | { op: 'remove'; path: Path }
  | { op: 'move'; path: Path; from: Path };

/** The standard form. It shares no value with the original, since appliers change them in place. */
export function withPointers(operation: Operation): PointerOperation {
  const path = pointer(operation.path);
  if ('from' in operation) return { op: operation.op, path, from: pointer(operation.from) };
  if ('value' in operation) return { op: operation.op, path, value: clone(operation.value) };
  return { op: operation.op, path };
}

function pointer(path: Path): string {
  return path.map((step) => `/${escapePathComponent(String(step))}`).join('');
}

export function mapPaths(operation: Operation, change: (path: Path) => Path): Operation {
  const path = change(operation.path);
  return 'from' in operation
    ? { ...operation, path, from: change(operation.from) }
    : { ...operation, path };
}

/** The value after one operation. What the operation does not touch is shared, not copied. */
export function applyOperation(root: Json, operation: Operation): Json {
  if (!('from' in operation)) return rebuild(root, operation, 0);
  const value = operation.from.reduce<Json | undefined>(child, root);
  if (value === undefined) throw new Error(`Nothing to move at ${showPath(operation.from)}`);
  const rest = rebuild(root, { op: 'remove', path: operation.from }, 0);
  return rebuild(rest, { op: 'add', path: operation.path, value }, 0);
}

function rebuild(
  parent: Json | undefined,
  operation: Exclude<Operation, { from: Path }>,
  depth: number,
): Json {
  const step = operation.path[depth];
  const isLast = depth === operation.path.length - 1;
  const given = 'value' in operation ? operation.value : undefined;
  const value = isLast ? given : rebuild(child(parent, step ?? ''), operation, depth + 1);
  if (Array.isArray(parent) && typeof step === 'number') {
    if (value === undefined) return parent.toSpliced(step, 1);
    return parent.toSpliced(step, isLast && operation.op === 'add' ? 0 : 1, value);
  }
  if (!isMap(parent) || typeof step !== 'string')
    throw new Error(`Cannot reach ${showPath(operation.path)}`);
  // A spread that then gains a key has a hidden class of its own, which slows every later read.
  const copy: JsonMap = Object.hasOwn(parent, '__proto__')
    ? { ...parent }
    : Object.assign({}, parent);
  if (value === undefined) Reflect.deleteProperty(copy, step);
  else put(copy, step, value);
  return copy;
}
