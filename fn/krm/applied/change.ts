import { deepAt, entered } from '../../text/embedded';
import { child, isEmptyCollection, type Json, type Path } from '../../text/json';
import type { Operation } from '../../text/operation';
import { type Change, hashOf, itemName, type Steps } from './record';

/** What it takes to undo one operation, given the object before and after it. */
export function changeOf(operation: Operation, before: Json, after: Json): Change {
  const { op, path } = operation;
  if (op === 'remove') return ['drop', stepsTo(before, path), deepAt(before, path) ?? null];
  const steps = stepsTo(after, path);
  if (op === 'move') return ['move', steps, stepsTo(before, operation.from)];
  const value = deepAt(after, path);
  if (op !== 'replace')
    return isEmptyCollection(value) ? ['new', steps] : ['add', steps, hashOf(value)];

  const was = deepAt(before, path) ?? null;
  if (was === null && isEmptyCollection(value)) return ['fill', steps];
  // The start of a comma list stays the user's to edit.
  if (typeof was === 'string' && typeof value === 'string' && value.startsWith(`${was},`)) {
    return ['append', steps, value.slice(was.length)];
  }
  return ['set', steps, hashOf(value), was];
}

function stepsTo(root: Json, path: Path): Steps {
  let value: Json | undefined = root;
  return path.map((step) => {
    value = child(entered(value), step);
    const name = typeof step === 'number' ? itemName(value) : undefined;
    return name === undefined ? String(step) : `${step}:${name}`;
  });
}
