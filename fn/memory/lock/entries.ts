/** From an Experiment to its entry in a lock, and back again with the help of its source. */
import { fail } from '../../findings/finding';
import type { StoredResource } from '../../krm/stored-resource';
import { Editor, ShapeError, type Step } from '../../text/edit/editor';
import { caught } from '../../text/error';
import { at, type JsonMap, listAt, mapAt, stringAt } from '../../text/json';
import { hashOf } from '../../undo/hash';
import { NAME_PATH } from '../../undo/record';
import { sourceHash } from '../../undo/source-hash';
import type { Mismatch } from '../../undo/undo';
import { type Addition, additionsMadeBy, applyAdditions } from '../additions';
import { type Entry, entryOf } from '../entry';
import { restoreSpec } from '../kept';
import {
  createdAt,
  isMadeFrom,
  originOf,
  recordedHash,
  type Remembered,
  trustedSource,
} from '../origin';
import { immutableSpec } from '../stored-spec';
import { type Locked, readLock } from '.';
import { additionsIn, linesOf } from './lines';
import { type Scripts, withoutReferences, withReferences } from './references';
import { qualifiedName } from './rivals';

/** Locks hold this hash, so it cannot change. */
function hashWithDefaults(source: JsonMap): string {
  return hashOf([stringAt(source, ...NAME_PATH) ?? '', immutableSpec(source)]);
}

/** In any order, since under a mark that follows the order of keys, which a cluster changes. */
function checksumOf(additions: readonly Addition[]): string | undefined {
  const values = additions.map((addition) => {
    const { verb, path } = addition;
    if (verb === 'remove') return [verb, [...path]];
    return [verb, [...path], verb === 'move' ? [...addition.from] : addition.value];
  });
  return values.length > 0 ? hashOf(values.map(hashOf).sort()) : undefined;
}

/** Its additions, with their references. Undefined if they are not as `lock` wrote them. */
export function intactAdditions(entry: Locked): Addition[] | undefined {
  const additions = additionsIn(entry.additions ?? '');
  return additions && checksumOf(additions) === entry.checksum ? additions : undefined;
}

/** Adds its scripts to `scripts`. A marked Experiment needs its source to be among `sources`. */
export function lockedOf(
  experiment: Remembered,
  sources: readonly JsonMap[],
  scripts: Scripts,
): Locked {
  const { name, namespace, stored } = experiment;
  const origin = originOf(experiment);
  const refuse = (problem: string) => fail('cannot-lock', experiment.place(), { problem });
  const source =
    origin.source ??
    sources.find((candidate) => isMadeFrom(experiment, candidate)) ??
    refuse('it has a mark in place of a record, and its source was not given');
  if (origin.mismatches.some(holdsVariables))
    refuse('a container that we generated has been edited, and has variables');

  const ours = origin.isMarked ? additionsBetween(source, experiment) : origin.additions;
  const additions = withReferences(ours, source, scripts);
  const trusted = origin.isMarked ? source : trustedSource(experiment);
  const sourceName = stringAt(source, ...NAME_PATH);
  return {
    name,
    namespace,
    sourceName: sourceName === name ? undefined : sourceName,
    source: recordedHash(experiment),
    withDefaults: trusted && hashWithDefaults(trusted),
    created: createdAt(stored),
    pod: origin.pod,
    marked: origin.isMarked ? true : undefined,
    additions: linesOf(additions) || undefined,
    checksum: checksumOf(additions),
    place: () => experiment.place(),
  };
}

/** Katib itself respells a Custom collector, which is then no sign of an edit. */
function holdsVariables({ path, dropped }: Mismatch): boolean {
  const variables = dropped.flatMap((container) => listAt(container, 'env'));
  return path.at(-1) !== 'customCollector' && variables.some((one) => at(one, 'value'));
}

function additionsBetween(source: JsonMap, experiment: Remembered): Addition[] {
  const steps: Step[] = [];
  const editor = new Editor(source);
  editor.onStep = (step) => steps.push(step);
  restoreSpec(editor, experiment);
  return additionsMadeBy(steps);
}

export function entriesOfLock(object: StoredResource): Entry[] {
  const { entries, wholes, scripts } = readLock(object);
  return [
    ...wholes.map((whole): Entry => ({ ...entryOf(whole), evidence: 'lock' })),
    ...entries.map((entry): Entry => ({
      name: entry.name,
      namespace: entry.namespace,
      evidence: 'lock',
      created: entry.created,
      whole: undefined,
      isMadeFrom: (source) => hasSource(entry, source),
      delivered: (source) => rebuilt(entry, source, scripts),
      place: () => entry.place(),
    })),
  ];
}

function hasSource(entry: Locked, source: JsonMap): boolean {
  if ((entry.sourceName ?? entry.name) !== stringAt(source, ...NAME_PATH)) return false;
  return entry.source === sourceHash(source) || entry.withDefaults === hashWithDefaults(source);
}

function rebuilt(entry: Locked, source: JsonMap, scripts: Scripts): Remembered {
  const refuse = (problem: string) =>
    fail('invalid-lock', entry.place(), {
      problem: `the entry for ${qualifiedName(entry)} ${problem}`,
    });
  const written = intactAdditions(entry) ?? refuse('has been edited');
  const additions = withoutReferences(written, source, scripts, refuse);
  const editor = new Editor(source);
  if (caught(ShapeError, () => applyAdditions(editor, additions)))
    refuse('does not fit its source');
  editor.set(NAME_PATH, entry.name);
  return {
    name: entry.name,
    namespace: entry.namespace,
    stored: mapAt(editor.get([])),
    origin: { source, additions, isMarked: entry.marked === true, pod: entry.pod, mismatches: [] },
    place: () => entry.place(),
  };
}
