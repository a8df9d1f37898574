/**
 * Reads and writes the undo record: the annotation that lists what hydration changed in an object, so
 * that it can be reversed. Users store it, so every version ever released must stay readable.
 *
 * With `undoRecord: false`, an object gets a mark instead: the same annotation with no list of
 * changes. docs/architecture.md describes the format of both.
 */
import { escapePathComponent, unescapePathComponent } from 'fast-json-patch';
import { fail, type Locator } from '../findings/finding';
import type { StoredResource } from '../krm/stored-resource';
import {
  type Json,
  type JsonMap,
  parseJson,
  samePath,
  scalarText,
  stringAt,
  valueAt,
} from '../text/json';

export const RECORD_ANNOTATION = 'katib-hydrate.dev/applied';
export const ANNOTATIONS_PATH = ['metadata', 'annotations'];
export const RECORD_PATH = [...ANNOTATIONS_PATH, RECORD_ANNOTATION];
export const NAME_PATH = ['metadata', 'name'];
/** The version of the format that this release writes. */
export const RECORD_VERSION = 3;

/** The last word of every wrapper that any release has written: `sh -c SCRIPT katib_hydrate`. */
export const WRAPPER_LAST_WORD = 'katib_hydrate';
/** The number of words in a wrapper. */
export const WRAPPER_LENGTH = 4;
/** The tool's name, as it appears in a wrapper's last word and in the names of the generated volume and variables. */
export const TOOL_NAME = /katib[-_]hydrate/i;

/** A path as a record stores it. Each step is a map key, or a list item as `INDEX` or `INDEX:NAME`. */
export type Steps = readonly string[];

/** One edit that hydration made. `hash` is that of the value that it wrote, and `was` is the earlier value. */
export type Change =
  /** An empty map or list was added (`new`), or took the place of a null (`fill`). */
  | [kind: 'new' | 'fill', at: Steps]
  /** A value was added. */
  | [kind: 'add', at: Steps, hash: string]
  /** A value was replaced. */
  | [kind: 'set', at: Steps, hash: string, was: Json]
  /** A comma list or the object's name was extended. */
  | [kind: 'append', at: Steps, suffix: string]
  /** A key or a list item was removed. */
  | [kind: 'drop', at: Steps, was: Json]
  /** One of the user's values was moved. */
  | [kind: 'move', at: Steps, from: Steps]
  /**
   * Restores the formatting of YAML in a string. `hash` is that of the string with all other changes
   * undone, in which `was` replaces the text from `start` to `end`.
   */
  | [kind: 'spell', at: Steps, hash: string, start: number, end: number, was: string];

export type ChangeOf<Kind> = Extract<Change, { 0: Kind }>;

export interface UndoRecord {
  version: number;
  /** The hash of an Experiment's source. Version 2 has it only in a mark, and hashes by another rule. */
  source?: string | undefined;
  /** Only in a mark of version 2: the hash of the source's name, if hydration renamed the Experiment. */
  name?: string | undefined;
  /** Which earlier design of the generated pod the object has. It is undefined for the current design. */
  pod?: 1 | 2 | undefined;
  /** The changes in the order in which they were made. A mark has none. */
  changes: readonly Change[] | undefined;
  /** The source had an empty map of annotations, which undoing would otherwise take out. */
  emptyAnnotations?: boolean;
}

/** The types of what follows the path in each kind of change, as it is stored. */
const ARGUMENT_TYPES = new Map([
  ['new', []],
  ['fill', []],
  ['add', ['string']],
  ['set', ['string', 'any']],
  ['append', ['string']],
  ['drop', ['any']],
  ['move', ['string']],
  ['spell', ['string', 'number', 'number', 'string']],
]);

/** Where a change was made. */
export function stepsOf([, steps]: Change): Steps {
  return steps;
}

export function lastStep(steps: Steps): string {
  return steps.at(-1) ?? '';
}

/** Whether a change is to the object's own name. */
export function isRename(change: Change): boolean {
  return samePath(stepsOf(change), NAME_PATH);
}

/**
 * The name that identifies a list item after the user has added or removed others. Ray's worker
 * groups have a `groupName`, and a TrainJob's patches have a `manager`.
 */
export function itemName(item: Json | undefined): string | undefined {
  return stringAt(item, 'name') ?? stringAt(item, 'groupName') ?? stringAt(item, 'manager');
}

export function formatListStep(item: Json | undefined, index: number): string {
  const name = itemName(item);
  return name === undefined ? String(index) : `${index}:${name}`;
}

/** A step that is a map key gives index 0 and no name. */
export function parseListStep(step: string): { index: number; name: string | undefined } {
  const [, index, name] = /^(\d+)(?::(.*))?$/s.exec(step) ?? [];
  return { index: Number(index ?? 0), name };
}

/** The name of the list item that a step leads to. A step without such a name is returned as it is. */
export function nameOfStep(step: string): string {
  return parseListStep(step).name ?? step;
}

/** Returns the text of the annotation: a mark if `changes` is undefined, and otherwise a full record. */
export function writeRecord(record: Omit<UndoRecord, 'version'>): string {
  const { source, pod, changes, emptyAnnotations } = record;
  if (!changes) return JSON.stringify({ version: RECORD_VERSION, undo: false, source, pod });
  let previous: Steps = [];
  const written = changes.map((change) => {
    const [kind, steps, ...rest] = change;
    const pointer = relativePointer(previous, steps);
    previous = steps;
    if (change[0] !== 'move') return [kind, pointer, ...rest];
    const [, , from] = change;
    return [kind, pointer, relativePointer(steps, from)];
  });
  // `JSON.stringify` leaves out the fields that are undefined.
  return JSON.stringify({
    version: RECORD_VERSION,
    source,
    pod,
    changes: written,
    emptyAnnotations: emptyAnnotations ? true : undefined,
  });
}

/** Whether an earlier run left a record or a mark on an object. */
export function hasRecord(resource: StoredResource): boolean {
  return resource.annotation(RECORD_ANNOTATION) !== undefined;
}

/** Whether an object has a mark, and so cannot be undone. */
export function isMarked(resource: StoredResource): boolean {
  const text = resource.annotation(RECORD_ANNOTATION) ?? '';
  // Every mark has this key. Looking for it first saves parsing each full record, which is long.
  if (!text.includes('"undo"')) return false;
  const record = readRecord(text);
  return typeof record !== 'string' && !record.changes;
}

/** An object's record or mark, if it has one. Throws a finding if that cannot be read. */
export function recordOf(object: Locator & { stored: JsonMap }): UndoRecord | undefined {
  const text = valueAt(object.stored, ...RECORD_PATH);
  if (text === undefined) return undefined;
  const record = readRecord(scalarText(text));
  if (typeof record === 'string') {
    return fail('unreadable-record', object.place(RECORD_PATH), { problem: record });
  }
  return record;
}

/** Parses a record or a mark. If it is not valid, returns the end of a sentence that says why, such as "is damaged". */
export function readRecord(text: string): UndoRecord | string {
  const damaged = 'is damaged';
  const json = parseJson(text);
  const version = valueAt(json, 'version');
  const written = valueAt(json, 'changes');
  if (typeof version === 'number' && version > RECORD_VERSION) {
    return `has format version ${version}, and this release reads up to ${RECORD_VERSION}`;
  }
  if (version !== 1 && version !== 2 && version !== RECORD_VERSION) return damaged;
  const pod = podDesignIn(json, version);
  const hasEarlierPod = pod === 1 || pod === 2;
  const hasCurrentPod = pod === undefined && version === RECORD_VERSION;
  if (!hasEarlierPod && !hasCurrentPod) return damaged;
  const head = {
    version,
    pod,
    source: stringAt(json, 'source'),
    name: stringAt(json, 'name'),
  } as const;
  if (valueAt(json, 'undo') === false) return { ...head, changes: undefined };
  if (!Array.isArray(written)) return damaged;

  const changes: Change[] = [];
  let previous: Steps = [];
  for (const item of written) {
    const change: Change | undefined = Array.isArray(item) ? readChange(item, previous) : undefined;
    if (!change) return damaged;
    changes.push(change);
    previous = stepsOf(change);
  }
  return { ...head, changes, emptyAnnotations: valueAt(json, 'emptyAnnotations') === true };
}

/** Each version of the format stores the design of the pod differently. Version 1 had only one design. */
function podDesignIn(json: Json | undefined, version: number): Json | undefined {
  if (version === 1) return 1;
  if (version === 2) return valueAt(json, 'edition');
  return valueAt(json, 'pod');
}

function readChange([kind, pointer, ...rest]: Json[], previous: Steps): Change | undefined {
  const types = typeof kind === 'string' ? ARGUMENT_TYPES.get(kind) : undefined;
  const steps = followPointer(previous, pointer);
  if (!steps || types?.length !== rest.length) return undefined;
  if (types.some((type, index) => type !== 'any' && typeof rest[index] !== type)) return undefined;
  if (kind !== 'move') return [kind, steps, ...rest] as Change;
  const from = followPointer(steps, rest[0]);
  return from && [kind, steps, from];
}

/** Writes a path relative to another, to keep the annotation short. `2/a/b` goes up two steps, and then down to `a` and `b`. */
function relativePointer(from: Steps, to: Steps): string {
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  const up = String(from.length - shared);
  return to.slice(shared).reduce((pointer, step) => `${pointer}/${escapePathComponent(step)}`, up);
}

/** The reverse of `relativePointer`. Returns undefined if the pointer is not valid. */
function followPointer(from: Steps, pointer: Json | undefined): Steps | undefined {
  if (typeof pointer !== 'string') return undefined;
  const [up = '', ...down] = pointer.split('/');
  if (!/^\d+$/.test(up) || Number(up) > from.length) return undefined;
  const steps = [...from.slice(0, from.length - Number(up)), ...down.map(unescapePathComponent)];
  return steps.length > 0 ? steps : undefined;
}
