/** Builds the changes that an undo record lists. */
import type { Step } from '../text/edit/editor';
import { expandedValueAt, expandEmbedded } from '../text/embedded';
import { childAt, isEmptyCollection, type Json, type Path, samePath, valueAt } from '../text/json';
import { hashOf } from './hash';
import { type Change, formatListStep, NAME_PATH, type Steps } from './record';

/** Describes one operation of an editor as a change, which holds all that it takes to undo it. */
export function changeOf({ operation, was, before, after }: Step): Change {
  const { op, path } = operation;
  if (op === 'remove') return ['drop', toRecordedSteps(before, path), was];
  const steps = toRecordedSteps(after, path);
  if (op === 'move') return ['move', steps, toRecordedSteps(before, operation.from)];
  const value = 'value' in operation ? operation.value : expandedValueAt(after, path);
  if (op === 'add') {
    return isEmptyCollection(value) ? ['new', steps] : ['add', steps, hashOf(value)];
  }

  if (was === null && isEmptyCollection(value)) return ['fill', steps];
  // When a comma list or the object's name is extended, only the suffix is recorded. The user can
  // then still edit what comes before it.
  const separator = samePath(path, NAME_PATH) ? '-' : ',';
  if (typeof was === 'string' && typeof value === 'string' && value.startsWith(was + separator)) {
    return ['append', steps, value.slice(was.length)];
  }
  return ['set', steps, hashOf(value), was];
}

/**
 * Undoing restores the value of YAML that is embedded in a string, but may format it differently,
 * and that changes the string. This compares the string at `path` in the source and after undoing.
 * If they differ, it returns a `spell` change with the part of the source's text that differs.
 */
export function buildFormattingChange(path: Path, source: Json, undone: Json): Change | undefined {
  const original = valueAt(source, ...path);
  const text = valueAt(undone, ...path);
  if (typeof original !== 'string' || typeof text !== 'string' || original === text) {
    return undefined;
  }
  // `head` and `tail` are the lengths of the common prefix and the common suffix.
  const shortest = Math.min(original.length, text.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && original[head] === text[head]) head++;
  while (head + tail < shortest && original.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const originalPart = original.slice(head, original.length - tail);
  return [
    'spell',
    toRecordedSteps(source, path),
    hashOf(text),
    head,
    text.length - tail,
    originalPart,
  ];
}

/** A path as a record stores it, with the name of each list item beside its index. */
function toRecordedSteps(root: Json, path: Path): Steps {
  let value: Json | undefined = root;
  return path.map((step) => {
    value = childAt(expandEmbedded(value), step);
    return typeof step === 'number' ? formatListStep(value, step) : step;
  });
}
