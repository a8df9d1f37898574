import { fail, type Locator } from '../findings/finding';
import { Editor, ShapeError, type Step } from '../text/edit/editor';
import { mapPaths, type Operation } from '../text/edit/operation';
import { sameDeepValue } from '../text/embedded';
import { TextError } from '../text/error';
import { type JsonMap, mapAt, sameValue } from '../text/json';
import { leakedAnnotations } from './orchestrator';
import type { StoredResource } from './stored-resource';

/** Where readers of manifests expect a new key: before this other one. */
const FOLLOWERS = new Map([
  ['metadata', 'spec'],
  ['command', 'args'],
  ['initContainers', 'containers'],
  ['metricsCollectorSpec', 'trialTemplate'],
]);

/** The edits that one stage makes to a value of an object, which itself stays as it is. */
export class Revision {
  private readonly editor: Editor;

  constructor(
    private readonly object: Locator,
    start: JsonMap,
  ) {
    this.editor = new Editor(start, FOLLOWERS);
  }

  get value(): JsonMap {
    return this.located(() => mapAt(this.editor.get([])));
  }

  get operations(): readonly Operation[] {
    return this.editor.operations;
  }

  edit<T>(build: (editor: Editor) => T, onStep?: (step: Step) => void): T {
    this.editor.onStep = onStep;
    return this.located(() => build(this.editor));
  }

  /** Reports what goes wrong in an edit at its place in the object. */
  private located<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (error instanceof ShapeError)
        fail('wrong-shape', this.object.place(error.path), { expected: error.expected });
      if (error instanceof TextError)
        fail(error.code, this.object.place(), { problem: error.message });
      throw error;
    }
  }
}

/** What revisions, one after the other, do to an object's manifest. Empty if it comes out as it went in. */
export function patchOf(
  resource: StoredResource,
  stages: readonly (Revision | undefined)[],
): Operation[] {
  const revisions = stages.filter((revision) => revision !== undefined);
  const value = revisions.at(-1)?.value;
  if (!value || sameDeepValue(value, resource.stored)) return [];
  // A spec that was undone and then put back keeps its text.
  const keepsSpec = sameValue(value.spec, resource.stored.spec);
  const operations = [
    ...(resource.document.aliasedValues > 0 ? leakedAnnotations(resource.stored) : []),
    ...revisions.flatMap((revision) => revision.operations),
  ].filter(({ path }) => !keepsSpec || path[0] !== 'spec');
  if (resource.path.length === 0) return operations;
  return operations.map((operation) => mapPaths(operation, (path) => resource.path.concat(path)));
}
