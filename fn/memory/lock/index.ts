/**
 * Reads and writes the text of a lock, an object of the kind KatibHydrateLock. It is the memory for
 * pipelines that start from source each time, and docs/lock.md describes its format. People commit
 * their locks, so every version ever released must stay readable.
 */
import { API_VERSION } from '../../config/schema';
import { fail, type Locator } from '../../findings/finding';
import type { StoredResource } from '../../krm/stored-resource';
import { groupBy } from '../../text/groups';
import {
  isAbsent,
  type Json,
  mapAt,
  parseJson,
  type Path,
  scalarText,
  stringAt,
  valueAt,
} from '../../text/json';
import { shiftLines } from '../../text/lines';
import { formatBlockScalar } from '../../text/scalars';
import { hashOf } from '../../undo/hash';
import type { RememberedExperiment } from '../origin';
import { scriptId, type Scripts } from './references';
import { qualifiedName } from './conflicts';

export const LOCK_KIND = 'KatibHydrateLock';
export const LOCK_VERSION = 2;

/** One Experiment in a lock. */
export interface LockEntry extends Locator {
  name: string;
  namespace: string | undefined;
  /** The source's name, if hydration added a hash to it. */
  sourceName: string | undefined;
  /** The hash of the source as it was written. */
  source: string | undefined;
  /** The hash of the source with Katib's defaults filled in. A cluster shows a source only in that form. */
  withDefaults: string | undefined;
  /** The `creationTimestamp`, which orders the entries when one source is live under several names. */
  created: string | undefined;
  /** The design of the pod, if a release before 0.3 wrote the pod. */
  pod: 1 | 2 | undefined;
  /** The Experiment was hydrated under `undoRecord: false`, so it cannot be undone. */
  marked: true | undefined;
  /** One line for each addition, as `formatAdditions` writes them. */
  additions: string | undefined;
  /** The hash of the additions, by which an edit of them is detected. */
  checksum: string | undefined;
}

export interface Lock {
  entries: LockEntry[];
  scripts: Scripts;
}

/** A lock as it was read. A git merge can leave entries of both versions in one file. */
export interface StoredLock extends Lock {
  /** The entries of version 1, each of which is a whole Experiment as a line of JSON. */
  wholeExperiments: RememberedExperiment[];
}

/** An entry's fields, in the order in which they are written. */
const FIELDS = [
  'name',
  'namespace',
  'sourceName',
  'source',
  'withDefaults',
  'created',
  'pod',
  'marked',
  'additions',
  'checksum',
] as const;

const HEADER = `# Written by \`katib-hydrate lock\`: what hydration added to each Experiment that may be live.
# Do not edit it. After a git conflict, run: katib-hydrate lock FILE -o FILE
# The numbered lines keep the entries of two branches apart, so that git can merge them.
apiVersion: ${API_VERSION}
kind: ${LOCK_KIND}
metadata:
  name: katib-hydrate
  annotations:
    config.kubernetes.io/local-config: "true"
`;

/**
 * Git merges two insertions only if a line that neither branch changed stands between them. So each
 * list in a lock has this many numbered comment lines, and its items are spread among them.
 */
const SLOTS = 32;

export function isLock({ kind }: StoredResource): boolean {
  return kind === LOCK_KIND;
}

/** The text of a lock. It does not depend on the order of the entries. */
export function formatLock({ entries, scripts }: Lock): string {
  const experiments = entries.map((entry) => ({
    key: qualifiedName(entry),
    text: formatEntry(entry),
  }));
  const scriptItems = Array.from(scripts, ([key, script]) => ({
    key,
    text: formatField(key, script),
  }));
  return [
    HEADER,
    `experiments:\n${formatInSlots(experiments)}`,
    `scripts:\n${formatInSlots(scriptItems)}`,
    `version: ${LOCK_VERSION}\n`,
  ].join('');
}

function formatEntry(entry: LockEntry): string {
  const fields = FIELDS.map((field) => formatField(field, entry[field]));
  return `- ${shiftLines(fields.join(''), 2).trimStart()}`;
}

function formatField(key: string, value: Json | undefined): string {
  return value === undefined ? '' : `${key}: ${formatBlockScalar(value)}\n`;
}

/**
 * Spreads items under numbered comment lines, by the hash of their keys, so that Git can merge two
 * branches that each add one. If they were sorted by name instead, most new items would land on the
 * same line, at the end, and conflict.
 */
function formatInSlots(items: readonly { key: string; text: string }[]): string {
  const sorted = items
    .map(({ key, text }) => ({ text, hash: parseInt(hashOf(key), 36) }))
    .sort((left, right) => left.hash - right.hash || (left.text < right.text ? -1 : 1));
  const slots = groupBy(sorted, ({ hash }) => hash % SLOTS);
  const lines = Array.from({ length: SLOTS }, (_, slot) => {
    const texts = (slots.get(slot) ?? []).map(({ text }) => text);
    return `# ${slot + 1}\n${texts.join('')}`;
  });
  return shiftLines(lines.join(''), 2);
}

export function readLock(object: StoredResource): StoredLock {
  const refuse = (problem: string, ...path: Path) =>
    fail('invalid-lock', object.place(path), { problem });
  if (object.apiVersion !== API_VERSION) {
    refuse(`its apiVersion is not ${API_VERSION}`, 'apiVersion');
  }
  const version = Number(scalarText(valueAt(object.stored, 'version') ?? 1));
  if (version !== 1 && version !== LOCK_VERSION) {
    refuse(`it has version ${version}, and this release reads up to ${LOCK_VERSION}`, 'version');
  }
  const items = valueAt(object.stored, 'experiments');
  if (!isAbsent(items) && !Array.isArray(items)) return refuse('this is not a list', 'experiments');

  const lock: StoredLock = {
    entries: [],
    wholeExperiments: [],
    scripts: readIntactScripts(object),
  };
  for (const [index, item] of (items ?? []).entries()) {
    const place = () => object.place(['experiments', index]);
    const entry =
      typeof item === 'string' ? readWholeExperiment(item, place) : readEntry(item, place);
    if (!entry) return refuse('this is not an entry as `lock` writes it', 'experiments', index);
    if ('stored' in entry) lock.wholeExperiments.push(entry);
    else lock.entries.push(entry);
  }
  return lock;
}

/** Leaves out any script that was edited. A missing script is an error only once an Experiment needs it. */
function readIntactScripts({ stored }: StoredResource): Scripts {
  const scripts: Scripts = new Map();
  for (const [id, script] of Object.entries(mapAt(stored, 'scripts'))) {
    if (typeof script === 'string' && scriptId(script) === id) scripts.set(id, script);
  }
  return scripts;
}

function readEntry(item: Json, place: Locator['place']): LockEntry | undefined {
  const name = stringAt(item, 'name');
  const source = stringAt(item, 'source');
  const withDefaults = stringAt(item, 'withDefaults');
  const hasHash = source !== undefined || withDefaults !== undefined;
  if (name === undefined || !hasHash) return undefined;
  const pod = valueAt(item, 'pod');
  return {
    name,
    namespace: stringAt(item, 'namespace'),
    sourceName: stringAt(item, 'sourceName'),
    source,
    withDefaults,
    created: stringAt(item, 'created'),
    pod: pod === 1 || pod === 2 ? pod : undefined,
    marked: valueAt(item, 'marked') === true ? true : undefined,
    additions: stringAt(item, 'additions'),
    checksum: stringAt(item, 'checksum'),
    place,
  };
}

function readWholeExperiment(
  line: string,
  place: Locator['place'],
): RememberedExperiment | undefined {
  const stored = mapAt(parseJson(line));
  const name = stringAt(stored, 'metadata', 'name');
  if (name === undefined || !stored.spec) return undefined;
  return { name, namespace: stringAt(stored, 'metadata', 'namespace'), stored, place };
}
