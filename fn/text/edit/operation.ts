import { escapePathComponent, type Operation as PointerOperation } from 'fast-json-patch';
import {
  childAt,
  clone,
  formatFieldPath,
  isMap,
  type Json,
  type JsonMap,
  type Path,
  setKey,
} from '../json';

/** A JSON Patch (RFC 6902) operation, with paths in place of JSON Pointers. */
export type Operation =
  /** A new key goes last in its map, unless `before` names a key that is there. */
  | { op: 'add' | 'replace'; path: Path; value: Json; before?: string }
  | { op: 'remove'; path: Path }
  | { op: 'move'; path: Path; from: Path };

/** Converts an operation to the standard form. Its value is cloned, because `fast-json-patch` changes values in place. */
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

/** Returns the value after one operation, and does not change `root`. What the operation does not touch is shared, not copied. */
export function applyOperation(root: Json, operation: Operation): Json {
  if (!('from' in operation)) return copyWithChange(root, operation, 0);
  const value = operation.from.reduce<Json | undefined>(childAt, root);
  if (value === undefined) throw new Error(`Nothing to move at ${formatFieldPath(operation.from)}`);
  const afterRemoval = copyWithChange(root, { op: 'remove', path: operation.from }, 0);
  return copyWithChange(afterRemoval, { op: 'add', path: operation.path, value }, 0);
}

/** Copies `parent`, which is at `depth` along the operation's path, with the operation applied. */
function copyWithChange(
  parent: Json | undefined,
  operation: Exclude<Operation, { from: Path }>,
  depth: number,
): Json {
  const step = operation.path[depth];
  const isLastStep = depth === operation.path.length - 1;
  // This stays undefined where the child is to be removed.
  let newChild: Json | undefined;
  if (!isLastStep) newChild = copyWithChange(childAt(parent, step ?? ''), operation, depth + 1);
  else if ('value' in operation) newChild = operation.value;

  if (Array.isArray(parent) && typeof step === 'number') {
    if (newChild === undefined) return parent.toSpliced(step, 1);
    const isInsertion = isLastStep && operation.op === 'add';
    return parent.toSpliced(step, isInsertion ? 0 : 1, newChild);
  }
  if (!isMap(parent) || typeof step !== 'string') {
    throw new Error(`Cannot reach ${formatFieldPath(operation.path)}`);
  }
  // In V8, a copy by spread that then gains a key gets a hidden class of its own, which slows every
  // later read. So spread is used only for a `__proto__` key, which `Object.assign` would not copy.
  const copy: JsonMap = Object.hasOwn(parent, '__proto__')
    ? { ...parent }
    : Object.assign({}, parent);
  if (newChild === undefined) Reflect.deleteProperty(copy, step);
  else setKey(copy, step, newChild);
  return copy;
}
