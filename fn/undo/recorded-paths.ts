import { deepAt, entered } from '../text/embedded';
import { groupBy } from '../text/groups';
import { child, isMap, type Json, listAt, type Path } from '../text/json';
import { hashOf } from './hash';
import {
  type Change,
  itemName,
  itemStep,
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
  /** What we added or moved ourselves has to keep its name. */
  private readonly placed: Set<string>;
  /** The step that each part now has. Undefined means that it is gone. */
  private readonly judged = new Map<string, string | undefined>();
  /** By the key of each part that they are in. */
  private readonly changesBelow: Map<string, { change: Change }[]>;

  /** `stored` is the object before any change is undone. */
  constructor(
    changes: readonly Change[],
    private readonly stored: Json,
  ) {
    this.known = new Set(
      changes.flatMap(([, steps]) => steps.map((step) => listStep(step).name ?? step)),
    );
    const places = changes.flatMap((change) =>
      change[0] === 'move' ? [change[1], change[2]] : [change[1]],
    );
    this.placed = new Set(places.map(placeKey));
    const parts = changes.flatMap((change) => change[1].map((_, depth) => ({ change, depth })));
    this.changesBelow = groupBy(parts, ({ change, depth }) => placeKey(change[1].slice(0, depth)));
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
    if (!this.judged.has(key)) this.judge(part.slice(0, -1));
    return this.judged.has(key) ? this.judged.get(key) : part.at(-1);
  }

  /** The parts of one parent are judged together, since no two of them can have one heir. */
  private judge(steps: Steps): void {
    const parentPath = this.find(this.stored, steps);
    const parent = entered(parentPath && deepAt(this.stored, parentPath));
    const strangers = partsOf(parent).filter(
      ([step]) => !this.known.has(listStep(step).name ?? step),
    );
    const claims: { key: string; heir: string; evidence: number }[] = [];
    const below = (this.changesBelow.get(placeKey(steps)) ?? []).map(({ change }) => change);
    const parts = groupBy(below, (change) => placeKey(change[1].slice(0, steps.length + 1)));
    for (const [key, changes] of parts) {
      const step = changes[0][1][steps.length] ?? '';
      const traces = tracesAmong(changes, steps.length + 1);
      const stays =
        this.placed.has(key) || isStillItself(child(parent, exactStep(parent, step)), traces);
      this.judged.set(key, stays ? step : undefined);
      for (const [heir, value] of stays ? [] : strangers)
        claims.push({ key, heir, evidence: evidenceIn(value, traces) });
    }
    const taken = new Set<string>();
    for (const { key, heir, evidence } of claims.sort((a, b) => b.evidence - a.evidence)) {
      if (evidence === 0 || taken.has(heir) || this.judged.get(key) !== undefined) continue;
      taken.add(heir);
      this.judged.set(key, heir);
    }
  }
}

/** A part that has lost its wrapper, and all else of ours, was written anew under the old name. */
function isStillItself(part: Json | undefined, traces: readonly Trace[]): boolean {
  return (
    part !== undefined &&
    (traces.some((trace) => isTelling(generatedIn(part, trace))) ||
      !traces.some(([change]) => change[2] === hashOf(WRAPPER_END)))
  );
}

/** The last change at each place that left a value. */
function tracesAmong(changes: readonly Change[], depth: number): Trace[] {
  const written = changes.filter(([kind]) => ['add', 'set', 'append'].includes(kind));
  const last = new Map(written.map((change) => [placeKey(change[1]), change]));
  return Array.from(last.values(), (change) => [change, change[1].slice(depth)]);
}

function partsOf(parent: Json | undefined): [step: string, value: Json][] {
  if (isMap(parent)) return Object.entries(parent);
  return listAt(parent).map((item, index) => [itemStep(item, index), item]);
}

/** How many of the values a part has; none, unless it has them all, or one that only we write. */
function evidenceIn(part: Json, traces: readonly Trace[]): number {
  const found = traces
    .map((trace) => generatedIn(part, trace))
    .filter((value) => value !== undefined);
  return found.length === traces.length || OWN_NAME.test(JSON.stringify(found)) ? found.length : 0;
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
