import { fail, type Locator } from '../findings/finding';
import { Editor, ShapeError, type Step } from '../text/edit/editor';
import { mapPaths, type Operation } from '../text/edit/operation';
import { sameExpandedValue } from '../text/embedded';
import { TextError } from '../text/error';
import { type JsonMap, mapAt, sameValue } from '../text/json';
import { removalsOfAliasedAnnotations } from './orchestrator';
import type { StoredResource } from './stored-resource';

/** A new key on the left is inserted before the key on the right, which is where people expect it. */
const NEXT_KEYS = new Map([
  ['metadata', 'spec'],
  ['command', 'args'],
  ['initContainers', 'containers'],
  ['metricsCollectorSpec', 'trialTemplate'],
]);

/** The edits that one stage, such as undo or transform, makes to one object. The `start` value is never changed. */
export class Revision {
  private readonly editor: Editor;

  constructor(
    private readonly object: Locator,
    start: JsonMap,
  ) {
    this.editor = new Editor(start, NEXT_KEYS);
  }

  /** The object with the edits so far. */
  get value(): JsonMap {
    return this.withLocatedErrors(() => mapAt(this.editor.get([])));
  }

  get operations(): readonly Operation[] {
    return this.editor.operations;
  }

  edit<T>(build: (editor: Editor) => T, onStep?: (step: Step) => void): T {
    this.editor.onStep = onStep;
    return this.withLocatedErrors(() => build(this.editor));
  }

  /** Runs `work`, and rethrows an editing error as a finding at its place in the object. */
  private withLocatedErrors<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (error instanceof ShapeError) {
        fail('wrong-shape', this.object.place(error.path), { expected: error.expected });
      }
      if (error instanceof TextError) {
        fail(error.code, this.object.place(), { problem: error.message });
      }
      throw error;
    }
  }
}

/**
 * Joins the revisions of an object, in order, into one patch for its manifest. The patch is empty if
 * the object ends up as it was read.
 */
export function patchOf(
  resource: StoredResource,
  stages: readonly (Revision | undefined)[],
): Operation[] {
  const revisions = stages.filter((revision) => revision !== undefined);
  const finalValue = revisions.at(-1)?.value;
  if (!finalValue || sameExpandedValue(finalValue, resource.stored)) return [];
  let operations = revisions.flatMap((revision) => revision.operations);
  if (resource.document.aliasedValues > 0) {
    operations = [...removalsOfAliasedAnnotations(resource.stored), ...operations];
  }
  // If the spec was undone and then hydrated to the same value, its text is left untouched.
  if (sameValue(finalValue.spec, resource.stored.spec)) {
    operations = operations.filter(({ path }) => path[0] !== 'spec');
  }
  if (resource.path.length === 0) return operations;
  return operations.map((operation) => mapPaths(operation, (path) => resource.path.concat(path)));
}
