import { entered } from '../text/embedded';
import { child, isMap, type Json, type JsonMap, type Path } from '../text/json';
import { itemName, type Steps } from './record';

export function listStep(step: string): { index: number; name: string | undefined } {
  const [, index, name] = /^(\d+)(?::(.*))?$/s.exec(step) ?? [];
  return { index: Number(index ?? 0), name };
}

function exactStep(parent: Json | undefined, step: string): string | number {
  if (!Array.isArray(parent)) return step;
  const { index, name } = listStep(step);
  return name === undefined ? index : parent.findIndex((item) => itemName(item) === name);
}

/** Finds a record's paths in an object whose list items and map keys may since have been moved or renamed. */
export class RecordedPaths {
  /** What the record names cannot be the new name of something else. */
  private readonly known: Set<string | undefined>;
  /** Each missing key is judged once, by the steps that lead to it. Undefined means that it is gone. */
  private readonly renames = new Map<string, string | undefined>();

  constructor(paths: readonly Steps[]) {
    this.known = new Set(paths.flat().map((step) => listStep(step).name ?? step));
  }

  /** The path of the first `depth` steps. The rest help to recognise a renamed key. */
  find(root: Json, steps: Steps, depth: number): Path | undefined {
    const path: (string | number)[] = [];
    let value: Json | undefined = root;
    for (const [position, step] of steps.slice(0, depth).entries()) {
      const parent = entered(value);
      const isMissingKey = isMap(parent) && !Object.hasOwn(parent, step);
      const found = isMissingKey
        ? this.renamed(parent, steps, position)
        : this.stepIn(parent, step);
      value = found === undefined ? undefined : child(parent, found);
      if (found === undefined || value === undefined) return undefined;
      path.push(found);
    }
    return path;
  }

  /** An item whose name is gone is taken to be the one that now has its place, under a new name. */
  private stepIn(parent: Json | undefined, step: string): string | number {
    const { index } = listStep(step);
    const exact = exactStep(parent, step);
    return exact === -1 && !this.known.has(itemName(child(parent, index))) ? index : exact;
  }

  /** Such as `Master` that is now `Chief`: the sibling below which the rest of the path is found. */
  private renamed(parent: JsonMap, steps: Steps, position: number): string | undefined {
    const id = JSON.stringify(steps.slice(0, position + 1));
    const rest = steps.slice(position + 1);
    const holdsRest = (key: string) =>
      rest.reduce(
        (value, step) => child(entered(value), exactStep(entered(value), step)),
        child(parent, key),
      ) !== undefined;
    if (!this.renames.has(id)) {
      this.renames.set(
        id,
        Object.keys(parent).find(
          (key) => rest.length > 0 && !this.known.has(key) && holdsRest(key),
        ),
      );
    }
    return this.renames.get(id);
  }
}
