import { deepAt, entered } from '../text/embedded';
import { child, isMap, type Json, type Path } from '../text/json';
import {
  type Change,
  hashOf,
  itemName,
  listStep,
  OWN_NAME,
  placeKey,
  type Steps,
  WRAPPER_END,
} from './record';

/** A change, by the steps that lead to it from a part of the user's. */
type Trace = [change: Change, rest: Steps];

function exactStep(parent: Json | undefined, step: string): string | number {
  if (!Array.isArray(parent)) return step;
  const { index, name } = listStep(step);
  return name === undefined ? index : parent.findIndex((item) => itemName(item) === name);
}

/**
 * Finds a record's paths in an object whose parts may since have been moved, renamed or replaced.
 * A part is known by the generated text in it, and never by its position.
 */
export class RecordedPaths {
  /** What the record names cannot be the new name of something else. */
  private readonly known: Set<string>;
  /** The step that each part now has. Undefined means that it is gone. */
  private readonly judged = new Map<string, string | undefined>();

  /** `stored` is the object before any change is undone. */
  constructor(
    private readonly changes: readonly Change[],
    private readonly stored: Json,
  ) {
    this.known = new Set(
      changes.flatMap(([, steps]) => steps.map((step) => listStep(step).name ?? step)),
    );
  }

  find(root: Json, steps: Steps): Path | undefined {
    const path: (string | number)[] = [];
    let value: Json | undefined = root;
    for (const [depth, recorded] of steps.entries()) {
      const parent = entered(value);
      const isMissing = child(parent, exactStep(parent, recorded)) === undefined;
      const mayBeReplaced = Array.isArray(parent) || (depth === 1 && steps[0] === 'data');
      const step = isMissing || mayBeReplaced ? this.stepNow(steps.slice(0, depth + 1)) : recorded;
      const found = step === undefined ? undefined : exactStep(parent, step);
      value = found === undefined ? undefined : child(parent, found);
      if (found === undefined || value === undefined) return undefined;
      path.push(found);
    }
    return path;
  }

  private stepNow(part: Steps): string | undefined {
    const key = placeKey(part);
    if (!this.judged.has(key)) this.judged.set(key, this.judge(part, key));
    return this.judged.get(key);
  }

  private judge(part: Steps, key: string): string | undefined {
    const step = part.at(-1) ?? '';
    const within = this.changes.filter(
      ([, steps]) => steps.length >= part.length && placeKey(steps.slice(0, part.length)) === key,
    );
    // What we added or moved ourselves has to keep its name.
    const isMovedAway = (change: Change) => change[0] === 'move' && placeKey(change[2]) === key;
    if (within.some(([, steps]) => steps.length === part.length) || this.changes.some(isMovedAway))
      return step;
    const traces = tracesAmong(within, part.length);
    const parentPath = this.find(this.stored, part.slice(0, -1));
    const parent = entered(parentPath && deepAt(this.stored, parentPath));
    const own = child(parent, exactStep(parent, step));
    if (own !== undefined && traces.some((trace) => isTelling(generatedIn(own, trace))))
      return step;

    const heir = partsOf(parent).find(
      ([name, value]) => !this.known.has(listStep(name).name ?? name) && isHeir(value, traces),
    );
    // A part that has lost its wrapper and all else was written anew under the old name.
    const isReplaced = traces.some(([change]) => change[2] === hashOf(WRAPPER_END));
    return own !== undefined && !isReplaced ? step : heir?.[0];
  }
}

/** The last change at each place that left a value. */
function tracesAmong(changes: readonly Change[], depth: number): Trace[] {
  const written = changes.filter(([kind]) => ['add', 'set', 'append'].includes(kind));
  const last = new Map(written.map((change) => [placeKey(change[1]), change]));
  return Array.from(last.values(), (change) => [change, change[1].slice(depth)]);
}

function partsOf(parent: Json | undefined): [step: string, value: Json][] {
  if (isMap(parent)) return Object.entries(parent);
  return (Array.isArray(parent) ? parent : []).map((item, index) => {
    const name = itemName(item);
    return [name === undefined ? String(index) : `${index}:${name}`, item];
  });
}

/** It holds text that only we write, or else all that the record has for the part. */
function isHeir(value: Json, traces: readonly Trace[]): boolean {
  const found = traces.map((trace) => generatedIn(value, trace));
  return (
    found.some((item) => OWN_NAME.test(JSON.stringify(item ?? null))) ||
    (found.length > 0 && !found.includes(undefined))
  );
}

/** Anyone's command may start with `sh -c`. */
function isTelling(value: Json | undefined): boolean {
  return value !== undefined && value !== 'sh' && value !== '-c';
}

/** The value that a change wrote, if a part has it. Any item of a list may be the one. */
function generatedIn(part: Json, [change, rest]: Trace): Json | undefined {
  let values = [part];
  for (const step of rest) {
    values = values.map(entered).flatMap((parent) => {
      const value = child(parent, step);
      return Array.isArray(parent) ? parent : value === undefined ? [] : [value];
    });
  }
  return values.find((value) =>
    change[0] === 'append'
      ? typeof value === 'string' && value.includes(change[2])
      : hashOf(value) === change[2],
  );
}
