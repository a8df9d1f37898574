/**
 * The format of the annotation that makes hydration reversible; docs/architecture.md describes it.
 * People store it, so every version ever released must stay readable.
 */
import { escapePathComponent, unescapePathComponent } from 'fast-json-patch';
import { fail, type Locator } from '../findings/finding';
import type { StoredResource } from '../krm/stored-resource';
import { asText, at, type Json, type JsonMap, parseJson, samePath, stringAt } from '../text/json';

export const RECORD_ANNOTATION = 'katib-hydrate.dev/applied';
export const ANNOTATIONS = ['metadata', 'annotations'];
export const RECORD_PATH = [...ANNOTATIONS, RECORD_ANNOTATION];
export const NAME_PATH = ['metadata', 'name'];
export const VERSION = 3;

/** The last word of every wrapper that any release has written. */
export const WRAPPER_END = 'katib_hydrate';
/** `sh -c SCRIPT` comes before that word. */
export const WRAPPER_LENGTH = 4;
/** It is in that word, and in the names of our volume and variables. */
export const OWN_NAME = /katib[-_]hydrate/i;

/** Map keys, and list items as `INDEX` or `INDEX:NAME`. */
export type Steps = readonly string[];

export type Change =
  | [kind: 'new' | 'fill', at: Steps]
  | [kind: 'add', at: Steps, hash: string]
  | [kind: 'set', at: Steps, hash: string, was: Json]
  | [kind: 'append', at: Steps, suffix: string]
  | [kind: 'drop', at: Steps, was: Json]
  | [kind: 'move', at: Steps, from: Steps]
  | [kind: 'spell', at: Steps, hash: string, start: number, end: number, was: string];

export type ChangeOf<Kind> = Extract<Change, { 0: Kind }>;

export interface UndoRecord {
  version: number;
  /** The hash of an Experiment's source. Version 2 has it only in a mark, and hashes by another rule. */
  source?: string | undefined;
  /** Only in a mark of version 2: the hash of the source's name, if hydration renamed the Experiment. */
  name?: string | undefined;
  /** Which design of the pod the object got, if that was written under version 1 or 2. */
  pod?: 1 | 2 | undefined;
  /** Undefined in a mark, which is the short annotation that `undoRecord: false` leaves. */
  changes: readonly Change[] | undefined;
  /** The source had an empty map of annotations, which undoing would otherwise take out. */
  emptyAnnotations?: boolean;
}

/** The types of what follows the path in each kind of change. */
const ARGUMENTS = new Map([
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

export function renames([, steps]: Change): boolean {
  return samePath(steps, NAME_PATH);
}

/** What tells a list item from its neighbours after people have added or removed some. */
export function itemName(item: Json | undefined): string | undefined {
  return stringAt(item, 'name') ?? stringAt(item, 'groupName') ?? stringAt(item, 'manager');
}

export function itemStep(item: Json | undefined, index: number): string {
  const name = itemName(item);
  return name === undefined ? String(index) : `${index}:${name}`;
}

export function listStep(step: string): { index: number; name: string | undefined } {
  const [, index, name] = /^(\d+)(?::(.*))?$/s.exec(step) ?? [];
  return { index: Number(index ?? 0), name };
}

/** The same for two paths that differ only in the positions of named items. */
export function placeKey(steps: Steps): string {
  return steps.map((step) => step.replace(/^\d+:/, ':')).join('\n');
}

export function writeRecord(record: Omit<UndoRecord, 'version'>): string {
  const { source, pod, changes, emptyAnnotations } = record;
  if (!changes) return JSON.stringify({ version: VERSION, undo: false, source, pod });
  let previous: Steps = [];
  const written = changes.map((change) => {
    const [kind, steps, ...rest] = change;
    const pointer = relativePointer(previous, steps);
    previous = steps;
    return change[0] === 'move'
      ? [kind, pointer, relativePointer(steps, change[2])]
      : [kind, pointer, ...rest];
  });
  const flag = emptyAnnotations ? { emptyAnnotations } : {};
  return JSON.stringify({ version: VERSION, source, pod, changes: written, ...flag });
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

/** An object's record, if it has one. One that cannot be read is an error. */
export function recordOf(object: Locator & { stored: JsonMap }): UndoRecord | undefined {
  const text = at(object.stored, ...RECORD_PATH);
  if (text === undefined) return undefined;
  const record = readRecord(asText(text));
  if (typeof record === 'string')
    return fail('unreadable-record', object.place(RECORD_PATH), { problem: record });
  return record;
}

/** The record, or the end of a sentence that says what is wrong with it. */
export function readRecord(text: string): UndoRecord | string {
  const damaged = 'is damaged';
  const json = parseJson(text);
  const version = at(json, 'version');
  const written = at(json, 'changes');
  if (typeof version === 'number' && version > VERSION)
    return `has format version ${version}, and this release reads up to ${VERSION}`;
  if (version !== 1 && version !== 2 && version !== VERSION) return damaged;
  const pod = podDesignIn(json, version);
  const hasEarlierPod = pod === 1 || pod === 2;
  const hasCurrentPod = pod === undefined && version === VERSION;
  if (!hasEarlierPod && !hasCurrentPod) return damaged;
  const head = {
    version,
    pod,
    source: stringAt(json, 'source'),
    name: stringAt(json, 'name'),
  } as const;
  if (at(json, 'undo') === false) return { ...head, changes: undefined };
  if (!Array.isArray(written)) return damaged;

  const changes: Change[] = [];
  let previous: Steps = [];
  for (const item of written) {
    const change: Change | undefined = Array.isArray(item) ? readChange(item, previous) : undefined;
    if (!change) return damaged;
    changes.push(change);
    previous = stepsOf(change);
  }
  return { ...head, changes, emptyAnnotations: at(json, 'emptyAnnotations') === true };
}

function podDesignIn(json: Json | undefined, version: number): Json | undefined {
  if (version === 1) return 1;
  if (version === 2) return at(json, 'edition');
  return at(json, 'pod');
}

function readChange([kind, pointer, ...rest]: Json[], previous: Steps): Change | undefined {
  const types = typeof kind === 'string' ? ARGUMENTS.get(kind) : undefined;
  const steps = followPointer(previous, pointer);
  if (!steps || types?.length !== rest.length) return undefined;
  if (types.some((type, index) => type !== 'any' && typeof rest[index] !== type)) return undefined;
  if (kind !== 'move') return [kind, steps, ...rest] as Change;
  const from = followPointer(steps, rest[0]);
  return from && [kind, steps, from];
}

/** `2/a/b` goes up two steps, then down. It keeps the annotation short. */
function relativePointer(from: Steps, to: Steps): string {
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  const up = String(from.length - shared);
  return to.slice(shared).reduce((pointer, step) => `${pointer}/${escapePathComponent(step)}`, up);
}

function followPointer(from: Steps, pointer: Json | undefined): Steps | undefined {
  if (typeof pointer !== 'string') return undefined;
  const [up = '', ...down] = pointer.split('/');
  if (!/^\d+$/.test(up) || Number(up) > from.length) return undefined;
  const steps = [...from.slice(0, from.length - Number(up)), ...down.map(unescapePathComponent)];
  return steps.length > 0 ? steps : undefined;
}
