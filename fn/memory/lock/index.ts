/**
 * The text of a KatibHydrateLock: the memory for routes that start from source. docs/lock.md
 * describes it. People store it, so every version ever released must stay readable.
 */
import { API_VERSION } from '../../config/schema';
import { fail, type Locator } from '../../findings/finding';
import type { StoredResource } from '../../krm/stored-resource';
import { groupBy } from '../../text/groups';
import {
  asText,
  at,
  isAbsent,
  type Json,
  mapAt,
  parseJson,
  type Path,
  stringAt,
} from '../../text/json';
import { shift } from '../../text/lines';
import { blockScalar } from '../../text/scalars';
import { hashOf } from '../../undo/hash';
import type { Remembered } from '../origin';
import { scriptId, type Scripts } from './references';
import { qualifiedName } from './rivals';

export const LOCK_KIND = 'KatibHydrateLock';
export const LOCK_VERSION = 2;

/** One Experiment in a lock. */
export interface Locked extends Locator {
  name: string;
  namespace: string | undefined;
  /** The name of its source, if hydration added a hash to that. */
  sourceName: string | undefined;
  /** The hash of its source as it was written. */
  source: string | undefined;
  /** The hash of its source with Katib's defaults, which is all that a cluster can show. */
  withDefaults: string | undefined;
  /** It tells apart those that one source has made under several names. */
  created: string | undefined;
  /** As in its record. */
  pod: 1 | 2 | undefined;
  /** It had a mark, and its additions cannot be undone. */
  marked: true | undefined;
  /** A line for each, as `linesOf` writes them. */
  additions: string | undefined;
  /** The hash of the additions, which shows an edit of them. */
  checksum: string | undefined;
}

export interface Lock {
  entries: Locked[];
  scripts: Scripts;
}

/** Version 1 held each Experiment whole, as a line of JSON. A merge can leave both sorts in one file. */
export interface StoredLock extends Lock {
  wholes: Remembered[];
}

const FIELDS = [
  ...['name', 'namespace', 'sourceName', 'source', 'withDefaults', 'created'],
  ...['pod', 'marked', 'additions', 'checksum'],
] as (keyof Omit<Locked, 'place'>)[];

const HEAD = `# Written by \`katib-hydrate lock\`: what hydration added to each Experiment that may be live.
# Do not edit it. After a git conflict, run: katib-hydrate lock FILE -o FILE
# The numbered lines keep the entries of two branches apart, so that git can merge them.
apiVersion: ${API_VERSION}
kind: ${LOCK_KIND}
metadata:
  name: katib-hydrate
  annotations:
    config.kubernetes.io/local-config: "true"
`;

/** Git merges two insertions only if a line that neither branch changed stands between them. */
const SLOTS = 32;

export function isLock({ kind }: StoredResource): boolean {
  return kind === LOCK_KIND;
}

/** The same entries give the same text, in any order. */
export function lockText({ entries, scripts }: Lock): string {
  const experiments = entries.map((entry) => ({ key: qualifiedName(entry), text: textOf(entry) }));
  const shared = Array.from(scripts, ([key, script]) => ({ key, text: fieldLines(key, script) }));
  return [
    HEAD,
    `experiments:\n${inSlots(experiments)}`,
    `scripts:\n${inSlots(shared)}`,
    `version: ${LOCK_VERSION}\n`,
  ].join('');
}

function textOf(entry: Locked): string {
  const fields = FIELDS.map((field) => fieldLines(field, entry[field]));
  return `- ${shift(fields.join(''), 2).trimStart()}`;
}

function fieldLines(key: string, value: Json | undefined): string {
  return value === undefined ? '' : `${key}: ${blockScalar(value)}\n`;
}

/** By the hash of their keys, since names in order would put most new entries at the end. */
function inSlots(items: readonly { key: string; text: string }[]): string {
  const sorted = items
    .map(({ key, text }) => ({ text, hash: parseInt(hashOf(key), 36) }))
    .sort((left, right) => left.hash - right.hash || (left.text < right.text ? -1 : 1));
  const slots = groupBy(sorted, ({ hash }) => hash % SLOTS);
  const lines = Array.from({ length: SLOTS }, (_, slot) => {
    const texts = (slots.get(slot) ?? []).map(({ text }) => text);
    return `# ${slot + 1}\n${texts.join('')}`;
  });
  return shift(lines.join(''), 2);
}

export function readLock(object: StoredResource): StoredLock {
  const refuse = (problem: string, ...path: Path) =>
    fail('invalid-lock', object.place(path), { problem });
  if (object.apiVersion !== API_VERSION)
    refuse(`its apiVersion is not ${API_VERSION}`, 'apiVersion');
  const version = Number(asText(at(object.stored, 'version') ?? 1));
  if (version !== 1 && version !== LOCK_VERSION)
    refuse(`it has version ${version}, and this release reads up to ${LOCK_VERSION}`, 'version');
  const items = at(object.stored, 'experiments');
  if (!isAbsent(items) && !Array.isArray(items)) return refuse('this is not a list', 'experiments');

  const lock: StoredLock = { entries: [], wholes: [], scripts: intactScripts(object) };
  for (const [index, item] of (items ?? []).entries()) {
    const place = () => object.place(['experiments', index]);
    const found = typeof item === 'string' ? readWhole(item, place) : readLocked(item, place);
    if (!found) return refuse('this is not an entry as `lock` writes it', 'experiments', index);
    if ('stored' in found) lock.wholes.push(found);
    else lock.entries.push(found);
  }
  return lock;
}

/** An edited script counts as missing, which is an error once an Experiment needs it. */
function intactScripts({ stored }: StoredResource): Scripts {
  const scripts = Object.entries(mapAt(stored, 'scripts'));
  return new Map(
    scripts.flatMap(([id, script]) =>
      typeof script === 'string' && scriptId(script) === id ? [[id, script]] : [],
    ),
  );
}

function readLocked(item: Json, place: Locator['place']): Locked | undefined {
  const name = stringAt(item, 'name');
  const source = stringAt(item, 'source');
  const withDefaults = stringAt(item, 'withDefaults');
  if (name === undefined || (source ?? withDefaults) === undefined) return undefined;
  const pod = at(item, 'pod');
  return {
    name,
    namespace: stringAt(item, 'namespace'),
    sourceName: stringAt(item, 'sourceName'),
    source,
    withDefaults,
    created: stringAt(item, 'created'),
    pod: pod === 1 || pod === 2 ? pod : undefined,
    marked: at(item, 'marked') === true ? true : undefined,
    additions: stringAt(item, 'additions'),
    checksum: stringAt(item, 'checksum'),
    place,
  };
}

function readWhole(line: string, place: Locator['place']): Remembered | undefined {
  const stored = mapAt(parseJson(line));
  const name = stringAt(stored, 'metadata', 'name');
  if (name === undefined || !stored.spec) return undefined;
  return { name, namespace: stringAt(stored, 'metadata', 'namespace'), stored, place };
}
