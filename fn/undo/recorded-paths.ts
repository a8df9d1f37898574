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
  stepsOf,
  WRAPPER_END,
} from './record';

/** A change inside a part of the object, with the steps that lead from that part to it. */
type Trace = [change: Change, rest: Steps];

/** A child that the record does not name, and that may be a recorded part under a new name. */
interface Candidate {
  /** The place key of the recorded part. */
  key: string;
  newStep: string;
  /** How many of the values that we wrote into that part this child has. */
  evidence: number;
}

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
  /** The keys and item names in the record. None of them can be the new name of another part. */
  private readonly recordedNames: Set<string>;
  /** The places of what we added or moved ourselves. That has to keep its name. */
  private readonly ourPlaces: Set<string>;
  /** By its place key, the step that each part has now. Undefined means that it is gone. */
  private readonly currentSteps = new Map<string, string | undefined>();
  /** By the place key of each part, the changes inside it. */
  private readonly changesInside: Map<string, { change: Change }[]>;

  /** `stored` is the object before any change is undone. */
  constructor(
    changes: readonly Change[],
    private readonly stored: Json,
  ) {
    this.recordedNames = new Set(changes.flatMap((change) => stepsOf(change).map(nameIn)));
    this.ourPlaces = new Set(changes.flatMap(placesOf).map(placeKey));
    const enclosing = changes.flatMap((change) =>
      stepsOf(change).map((_, depth) => ({ change, depth })),
    );
    this.changesInside = groupBy(enclosing, ({ change, depth }) => keyAtDepth(change, depth));
  }

  find(root: Json, steps: Steps): Path | undefined {
    const path: (string | number)[] = [];
    let value: Json | undefined = root;
    for (const [depth, recorded] of steps.entries()) {
      const parent = entered(value);
      const isMissing = child(parent, exactStep(parent, recorded)) === undefined;
      const isConfigMapEntry = depth === 1 && steps[0] === 'data';
      const mayHaveChanged = isMissing || isConfigMapEntry || Array.isArray(parent);
      const step = mayHaveChanged ? this.currentStep(steps.slice(0, depth + 1)) : recorded;
      if (step === undefined) return undefined;
      const found = exactStep(parent, step);
      value = child(parent, found);
      if (value === undefined) return undefined;
      path.push(found);
    }
    return path;
  }

  private currentStep(part: Steps): string | undefined {
    const key = placeKey(part);
    if (!this.currentSteps.has(key)) this.matchChildren(part.slice(0, -1));
    return this.currentSteps.has(key) ? this.currentSteps.get(key) : part.at(-1);
  }

  /** The children of one parent are matched together, so that no two recorded parts get the same one. */
  private matchChildren(steps: Steps): void {
    const parentPath = this.find(this.stored, steps);
    const parent = entered(parentPath && deepAt(this.stored, parentPath));
    const unrecorded = childrenOf(parent).filter(([step]) => !this.recordedNames.has(nameIn(step)));
    const inside = (this.changesInside.get(placeKey(steps)) ?? []).map(({ change }) => change);
    const depth = steps.length + 1;

    const candidates: Candidate[] = [];
    for (const [key, changes] of groupBy(inside, (change) => keyAtDepth(change, depth))) {
      const step = stepsOf(changes[0])[steps.length] ?? '';
      const traces = tracesAmong(changes, depth);
      const isUnchanged =
        this.ourPlaces.has(key) || isStillItself(child(parent, exactStep(parent, step)), traces);
      this.currentSteps.set(key, isUnchanged ? step : undefined);
      if (isUnchanged) continue;
      for (const [newStep, value] of unrecorded)
        candidates.push({ key, newStep, evidence: evidenceIn(value, traces) });
    }
    this.acceptBestFirst(candidates);
  }

  private acceptBestFirst(candidates: Candidate[]): void {
    const takenSteps = new Set<string>();
    candidates.sort((left, right) => right.evidence - left.evidence);
    for (const { key, newStep, evidence } of candidates) {
      const isMatchedAlready = takenSteps.has(newStep) || this.currentSteps.get(key) !== undefined;
      if (evidence === 0 || isMatchedAlready) continue;
      takenSteps.add(newStep);
      this.currentSteps.set(key, newStep);
    }
  }
}

function nameIn(step: string): string {
  return listStep(step).name ?? step;
}

function keyAtDepth(change: Change, depth: number): string {
  return placeKey(stepsOf(change).slice(0, depth));
}

function placesOf(change: Change): Steps[] {
  if (change[0] !== 'move') return [stepsOf(change)];
  const [, to, from] = change;
  return [to, from];
}

/** A part that had a wrapper, and now has nothing of ours, was written anew under the old name. */
function isStillItself(part: Json | undefined, traces: readonly Trace[]): boolean {
  if (part === undefined) return false;
  if (traces.some((trace) => isDistinctive(generatedIn(part, trace)))) return true;
  const hadWrapper = traces.some(([[, , hash]]) => hash === hashOf(WRAPPER_END));
  return !hadWrapper;
}

/** At each place, the last change that left a value there. */
function tracesAmong(changes: readonly Change[], depth: number): Trace[] {
  const written = changes.filter(([kind]) => ['add', 'set', 'append'].includes(kind));
  const last = new Map(written.map((change) => [placeKey(stepsOf(change)), change]));
  return Array.from(last.values(), (change) => [change, stepsOf(change).slice(depth)]);
}

function childrenOf(parent: Json | undefined): [step: string, value: Json][] {
  if (isMap(parent)) return Object.entries(parent);
  return listAt(parent).map((item, index) => [itemStep(item, index), item]);
}

/** How many of our values a part has. They count only if all are there, or one that has our name in it. */
function evidenceIn(part: Json, traces: readonly Trace[]): number {
  const found = traces
    .map((trace) => generatedIn(part, trace))
    .filter((value) => value !== undefined);
  return found.length === traces.length || found.some(hasOwnName) ? found.length : 0;
}

function hasOwnName(value: Json): boolean {
  if (typeof value === 'string') return OWN_NAME.test(value);
  if (isMap(value))
    return Object.entries(value).some(([key, item]) => OWN_NAME.test(key) || hasOwnName(item));
  return listAt(value).some(hasOwnName);
}

/** Anyone's command may start with `sh -c`. */
function isDistinctive(value: Json | undefined): boolean {
  return value !== undefined && value !== 'sh' && value !== '-c';
}

/** The value that a change wrote, if a part has it. */
function generatedIn(part: Json, [change, rest]: Trace): Json | undefined {
  let values = [part];
  for (const step of rest) values = values.flatMap((value) => reachedBy(step, entered(value)));
  return values.find((value) => {
    if (change[0] !== 'append') return hashOf(value) === change[2];
    const [, , suffix] = change;
    return typeof value === 'string' && value.includes(suffix);
  });
}

/** Items may have shifted, so a step into a list can lead to any of them. */
function reachedBy(step: string, parent: Json | undefined): Json[] {
  if (Array.isArray(parent)) return parent;
  const value = child(parent, step);
  return value === undefined ? [] : [value];
}
