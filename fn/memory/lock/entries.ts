/** Turns an Experiment into an entry of a lock, and rebuilds the Experiment from that entry and its source. */
import { fail } from '../../findings/finding';
import type { StoredResource } from '../../krm/stored-resource';
import { Editor, ShapeError, type Step } from '../../text/edit/editor';
import { resultOrError } from '../../text/error';
import { type JsonMap, listAt, mapAt, stringAt, valueAt } from '../../text/json';
import { memoize } from '../../text/memoize';
import { hashOf } from '../../undo/hash';
import { NAME_PATH } from '../../undo/record';
import { sourceHash } from '../../undo/source-hash';
import type { Mismatch } from '../../undo/undo';
import { type Addition, additionsMadeBy, applyAdditions } from '../additions';
import { entryOf, type MemoryEntry } from '../entry';
import { restoreSpec } from '../kept';
import {
  createdAt,
  isMadeFrom,
  originOf,
  recordedSourceHash,
  type RememberedExperiment,
  trustedSource,
} from '../origin';
import { immutableSpec } from '../stored-spec';
import { type LockEntry, readLock } from '.';
import { formatAdditions, parseAdditions } from './lines';
import { resolveReferences, type Scripts, withReferences } from './references';
import { qualifiedName } from './conflicts';

/** Committed locks hold this hash, so the way it is computed must not change. */
function hashWithDefaults(source: JsonMap): string {
  return hashOf([stringAt(source, ...NAME_PATH) ?? '', immutableSpec(source)]);
}

/**
 * A hash of an entry's additions. It shows whether someone has edited the entry, and whether two entries
 * agree. It ignores their order: for an Experiment with no full undo record, that follows the order of the
 * Experiment's keys, which a cluster changes.
 */
function checksumOf(additions: readonly Addition[]): string | undefined {
  const values = additions.map((addition) => {
    const { verb, path } = addition;
    if (verb === 'remove') return [verb, [...path]];
    return [verb, [...path], verb === 'move' ? [...addition.from] : addition.value];
  });
  return values.length > 0 ? hashOf(values.map(hashOf).sort()) : undefined;
}

/** Experiments of the same shape have the same lines, which are parsed and hashed only once. */
const readAdditions = memoize((lines) => {
  const additions = parseAdditions(lines);
  return { additions, checksum: additions && checksumOf(additions) };
});

/** An entry's additions, with their references unresolved. Undefined if they have been edited. */
export function intactAdditions(entry: LockEntry): readonly Addition[] | undefined {
  const { additions, checksum } = readAdditions(entry.additions ?? '');
  return checksum === entry.checksum ? additions : undefined;
}

/**
 * Builds an Experiment's entry, and adds its scripts to `scripts`. A marked Experiment, which was
 * hydrated under `undoRecord: false`, cannot be undone, so its source must be among `sources`.
 */
export function buildLockEntry(
  experiment: RememberedExperiment,
  sources: readonly JsonMap[],
  scripts: Scripts,
): LockEntry {
  const { name, namespace, stored } = experiment;
  const origin = originOf(experiment);
  const refuse = (problem: string) => fail('cannot-lock', experiment.place(), { problem });
  const source =
    origin.source ??
    sources.find((candidate) => isMadeFrom(experiment, candidate)) ??
    refuse('it was hydrated with `undoRecord: false`, and its source was not given');
  // Someone may have put a secret into such a variable, and the lock would store it as an addition.
  if (origin.mismatches.some(isEditedContainerWithVariables)) {
    refuse('a container that we generated has been edited, and has variables');
  }

  const plainAdditions = origin.isMarked
    ? findAdditionsByComparing(source, experiment)
    : origin.additions;
  const additions = withReferences(plainAdditions, source, scripts);
  const trusted = origin.isMarked ? source : trustedSource(experiment);
  const sourceName = stringAt(source, ...NAME_PATH);
  return {
    name,
    namespace,
    sourceName: sourceName === name ? undefined : sourceName,
    source: recordedSourceHash(experiment),
    withDefaults: trusted && hashWithDefaults(trusted),
    created: createdAt(stored),
    pod: origin.pod,
    marked: origin.isMarked ? true : undefined,
    additions: formatAdditions(additions) || undefined,
    checksum: checksumOf(additions),
    place: () => experiment.place(),
  };
}

function isEditedContainerWithVariables({ path, dropped }: Mismatch): boolean {
  // Katib itself reformats a Custom collector, so a mismatch there does not show an edit.
  if (path.at(-1) === 'customCollector') return false;
  const variables = dropped.flatMap((container) => listAt(container, 'env'));
  return variables.some((variable) => valueAt(variable, 'value'));
}

function findAdditionsByComparing(source: JsonMap, experiment: RememberedExperiment): Addition[] {
  const steps: Step[] = [];
  const editor = new Editor(source);
  editor.onStep = (step) => steps.push(step);
  restoreSpec(editor, experiment);
  return additionsMadeBy(steps);
}

/** Reads a lock into the entries of a memory. */
export function entriesOfLock(object: StoredResource): MemoryEntry[] {
  const { entries, wholeExperiments, scripts } = readLock(object);
  return [
    ...wholeExperiments.map((whole): MemoryEntry => ({ ...entryOf(whole), evidence: 'lock' })),
    ...entries.map((entry): MemoryEntry => ({
      name: entry.name,
      namespace: entry.namespace,
      evidence: 'lock',
      created: entry.created,
      wholeExperiment: undefined,
      isMadeFrom: (source) => isEntryFor(entry, source),
      delivered: (source) => rebuildExperiment(entry, source, scripts),
      place: () => entry.place(),
    })),
  ];
}

function isEntryFor(entry: LockEntry, source: JsonMap): boolean {
  if ((entry.sourceName ?? entry.name) !== stringAt(source, ...NAME_PATH)) return false;
  return entry.source === sourceHash(source) || entry.withDefaults === hashWithDefaults(source);
}

function rebuildExperiment(
  entry: LockEntry,
  source: JsonMap,
  scripts: Scripts,
): RememberedExperiment {
  const refuse = (problem: string) =>
    fail('invalid-lock', entry.place(), {
      problem: `the entry for ${qualifiedName(entry)} ${problem}`,
    });
  const unresolved = intactAdditions(entry) ?? refuse('has been edited');
  const additions = resolveReferences(unresolved, source, scripts, refuse);
  const editor = new Editor(source);
  const misfit = resultOrError(ShapeError, () => applyAdditions(editor, additions));
  if (misfit) refuse('does not fit its source');
  editor.set(NAME_PATH, entry.name);
  return {
    name: entry.name,
    namespace: entry.namespace,
    stored: mapAt(editor.get([])),
    origin: { source, additions, isMarked: entry.marked === true, pod: entry.pod, mismatches: [] },
    place: () => entry.place(),
  };
}
