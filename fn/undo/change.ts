import type { Step } from '../text/edit/editor';
import { deepAt, entered } from '../text/embedded';
import { at, child, isEmptyCollection, type Json, type Path, samePath } from '../text/json';
import { hashOf } from './hash';
import { type Change, itemStep, NAME_PATH, type Steps } from './record';

/** What it takes to undo one step. */
export function changeOf({ operation, was, before, after }: Step): Change {
  const { op, path } = operation;
  if (op === 'remove') return ['drop', stepsTo(before, path), was];
  const steps = stepsTo(after, path);
  if (op === 'move') return ['move', steps, stepsTo(before, operation.from)];
  const value = 'value' in operation ? operation.value : deepAt(after, path);
  if (op !== 'replace')
    return isEmptyCollection(value) ? ['new', steps] : ['add', steps, hashOf(value)];

  if (was === null && isEmptyCollection(value)) return ['fill', steps];
  // The start of a comma list, or of the object's name, stays the user's to edit.
  const joint = samePath(path, NAME_PATH) ? '-' : ',';
  if (typeof was === 'string' && typeof value === 'string' && value.startsWith(was + joint)) {
    return ['append', steps, value.slice(was.length)];
  }
  return ['set', steps, hashOf(value), was];
}

/**
 * Undoing restores the value of YAML in a string, but may spell it differently, and there the
 * spelling is the value. This records the stretch of text that would differ.
 */
export function spellingOf(path: Path, source: Json, undone: Json): Change | undefined {
  const was = at(source, ...path);
  const text = at(undone, ...path);
  if (typeof was !== 'string' || typeof text !== 'string' || was === text) return undefined;
  const shortest = Math.min(was.length, text.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && was[head] === text[head]) head++;
  while (head + tail < shortest && was.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const stretch = was.slice(head, was.length - tail);
  return ['spell', stepsTo(source, path), hashOf(text), head, text.length - tail, stretch];
}

function stepsTo(root: Json, path: Path): Steps {
  let value: Json | undefined = root;
  return path.map((step) => {
    value = child(entered(value), step);
    return typeof step === 'number' ? itemStep(value, step) : step;
  });
}
