/**
 * Finds the paths of an undo record in an object that the user may have edited since it was hydrated.
 *
 * In this file a part is a map entry or a list item along a recorded path, such as a container, a
 * replica type or an entry of a ConfigMap. The user may have moved, renamed, rewritten or deleted it.
 * So a part is recognised by its name and by the generated values inside it, and not by its position.
 */
import { expandedValueAt, expandEmbedded } from '../text/embedded';
import { groupBy } from '../text/groups';
import { childAt, isMap, type Json, listAt, type Path } from '../text/json';
import { someString } from '../text/strings';
import { hashOf } from './hash';
import {
  type Change,
  type ChangeOf,
  formatListStep,
  itemName,
  nameOfStep,
  parseListStep,
  type Steps,
  stepsOf,
  TOOL_NAME,
  WRAPPER_LAST_WORD,
} from './record';

/** A change that wrote a value inside a part. */
interface Write {
  change: ChangeOf<'add' | 'set' | 'append'>;
  /** The steps from the part to the value. */
  innerSteps: Steps;
}

/** A child that the record does not name, and that may be a recorded part under a new name. */
interface Candidate {
  /** The path key of the recorded part. */
  key: string;
  newStep: string;
  /** How many of the recorded part's generated values this child has. */
  score: number;
}

export class RecordedPaths {
  /** The keys and item names in the record. None of them can be the new name of another part. */
  private readonly recordedNames: Set<string>;
  /** The path keys of what hydration itself added, changed or moved. Those are never looked for under another name. */
  private readonly changedPaths: Set<string>;
  /** By its path key, the step that leads to each part now. Undefined means that the part is gone. */
  private readonly currentSteps = new Map<string, string | undefined>();
  /** By the path key of each part, the changes inside it. */
  private readonly changesInside: Map<string, { change: Change }[]>;

  /** `stored` is the object before any change is undone. */
  constructor(
    changes: readonly Change[],
    private readonly stored: Json,
  ) {
    this.recordedNames = new Set(changes.flatMap((change) => stepsOf(change).map(nameOfStep)));
    this.changedPaths = new Set(changes.flatMap(pathsOf).map(pathKey));
    const enclosing = changes.flatMap((change) =>
      stepsOf(change).map((_, depth) => ({ change, depth })),
    );
    this.changesInside = groupBy(enclosing, ({ change, depth }) => pathKeyAtDepth(change, depth));
  }

  /** Returns the path in `root` that recorded steps lead to now, or undefined if nothing is there. */
  find(root: Json, steps: Steps): Path | undefined {
    const path: (string | number)[] = [];
    let value: Json | undefined = root;
    for (const [depth, recorded] of steps.entries()) {
      const parent = expandEmbedded(value);
      const isMissing = childAt(parent, keyOrIndexIn(parent, recorded)) === undefined;
      // A list item or a ConfigMap's entry may have been rewritten even if its name is still there.
      const isConfigMapEntry = depth === 1 && steps[0] === 'data';
      const mayHaveChanged = isMissing || isConfigMapEntry || Array.isArray(parent);
      const step = mayHaveChanged ? this.currentStep(steps.slice(0, depth + 1)) : recorded;
      if (step === undefined) return undefined;
      const keyOrIndex = keyOrIndexIn(parent, step);
      value = childAt(parent, keyOrIndex);
      if (value === undefined) return undefined;
      path.push(keyOrIndex);
    }
    return path;
  }

  /** The step that now leads to a part from its parent, or undefined if the part is gone. */
  private currentStep(part: Steps): string | undefined {
    const key = pathKey(part);
    if (!this.currentSteps.has(key)) this.matchChildren(part.slice(0, -1));
    return this.currentSteps.has(key) ? this.currentSteps.get(key) : part.at(-1);
  }

  /** Fills in `currentSteps` for the parts under one parent. They are matched together, so that no two get the same child. */
  private matchChildren(parentSteps: Steps): void {
    const parentPath = this.find(this.stored, parentSteps);
    const parent = expandEmbedded(parentPath && expandedValueAt(this.stored, parentPath));
    const unrecordedChildren = childrenOf(parent).filter(
      ([step]) => !this.recordedNames.has(nameOfStep(step)),
    );
    const inside = (this.changesInside.get(pathKey(parentSteps)) ?? []).map(({ change }) => change);
    const depth = parentSteps.length + 1;
    const changesByPart = groupBy(inside, (change) => pathKeyAtDepth(change, depth));

    const candidates: Candidate[] = [];
    for (const [key, changes] of changesByPart) {
      const step = stepsOf(changes[0])[parentSteps.length] ?? '';
      const writes = lastWrites(changes, depth);
      const isStillThere =
        this.changedPaths.has(key) ||
        isSamePart(childAt(parent, keyOrIndexIn(parent, step)), writes);
      this.currentSteps.set(key, isStillThere ? step : undefined);
      if (isStillThere) continue;
      for (const [newStep, value] of unrecordedChildren) {
        candidates.push({ key, newStep, score: matchScore(value, writes) });
      }
    }
    this.acceptBestFirst(candidates);
  }

  private acceptBestFirst(candidates: Candidate[]): void {
    const takenSteps = new Set<string>();
    candidates.sort((left, right) => right.score - left.score);
    for (const { key, newStep, score } of candidates) {
      const isMatchedAlready = takenSteps.has(newStep) || this.currentSteps.get(key) !== undefined;
      if (score === 0 || isMatchedAlready) continue;
      takenSteps.add(newStep);
      this.currentSteps.set(key, newStep);
    }
  }
}

/** A string that identifies a path. It leaves out the indexes of named items, so it stays the same when they shift. */
function pathKey(steps: Steps): string {
  return steps.map((step) => step.replace(/^\d+:/, ':')).join('\n');
}

function pathKeyAtDepth(change: Change, depth: number): string {
  return pathKey(stepsOf(change).slice(0, depth));
}

/** What a recorded step means in a parent. A list item with a name is found by that name, and gives -1 if it is missing. */
function keyOrIndexIn(parent: Json | undefined, step: string): string | number {
  if (!Array.isArray(parent)) return step;
  const { index, name } = parseListStep(step);
  return name === undefined ? index : parent.findIndex((item) => itemName(item) === name);
}

function pathsOf(change: Change): Steps[] {
  if (change[0] !== 'move') return [stepsOf(change)];
  const [, to, from] = change;
  return [to, from];
}

function childrenOf(parent: Json | undefined): [step: string, value: Json][] {
  if (isMap(parent)) return Object.entries(parent);
  return listAt(parent).map((item, index) => [formatListStep(item, index), item]);
}

/** For each path inside a part, the last change that wrote a value there. `depth` is the length of the part's own path. */
function lastWrites(changes: readonly Change[], depth: number): Write[] {
  const byPath = new Map<string, Write['change']>();
  for (const change of changes) {
    if (change[0] === 'add' || change[0] === 'set' || change[0] === 'append') {
      byPath.set(pathKey(stepsOf(change)), change);
    }
  }
  return Array.from(byPath.values(), (change) => ({
    change,
    innerSteps: stepsOf(change).slice(depth),
  }));
}

/**
 * Whether the value under a part's recorded name is still that part. If the part had a wrapper and
 * this value has nothing generated in it, the user has written a new part under the old name.
 */
function isSamePart(value: Json | undefined, writes: readonly Write[]): boolean {
  if (value === undefined) return false;
  if (writes.some((write) => isDistinctive(findWrittenValue(value, write)))) return true;
  const hadWrapper = writes.some(({ change: [, , hash] }) => hash === hashOf(WRAPPER_LAST_WORD));
  return !hadWrapper;
}

/** The user's own command may start with `sh -c` too, so those two words prove nothing. */
function isDistinctive(value: Json | undefined): boolean {
  return value !== undefined && value !== 'sh' && value !== '-c';
}

/**
 * How many of a part's generated values a sibling has. The score is 0 unless the sibling has all
 * of them, or has one that contains the tool's name.
 */
function matchScore(sibling: Json, writes: readonly Write[]): number {
  const found = writes
    .map((write) => findWrittenValue(sibling, write))
    .filter((value) => value !== undefined);
  const isConvincing = found.length === writes.length || found.some(containsToolName);
  return isConvincing ? found.length : 0;
}

function containsToolName(value: Json): boolean {
  return someString(value, (text) => TOOL_NAME.test(text));
}

/** The value that a change wrote, if a part still has it. */
function findWrittenValue(part: Json, { change, innerSteps }: Write): Json | undefined {
  let values = [part];
  for (const step of innerSteps) {
    values = values.flatMap((value) => reachableBy(step, expandEmbedded(value)));
  }
  if (change[0] === 'append') {
    const [, , suffix] = change;
    return values.find((value) => typeof value === 'string' && value.includes(suffix));
  }
  const [, , hash] = change;
  return values.find((value) => hashOf(value) === hash);
}

/** The values that a step can lead to. Items may have shifted, so a step into a list can lead to any of them. */
function reachableBy(step: string, parent: Json | undefined): Json[] {
  if (Array.isArray(parent)) return parent;
  const value = childAt(parent, step);
  return value === undefined ? [] : [value];
}
