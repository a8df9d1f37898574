/**
 * Computes the lock that the `lock` command writes, from the Experiments in its input and from earlier
 * locks. An entry that may be live is never dropped, and a conflict is an error and not a guess.
 */
import { fail, finding, type Finding } from '../../findings/finding';
import { isActive } from '../../inventory/inventory';
import type { Manifest } from '../../krm/manifest';
import type { StoredResource } from '../../krm/stored-resource';
import { groupBy } from '../../text/groups';
import { hasRecord, recordOf } from '../../undo/record';
import { isExperiment } from '../given';
import { stemOf, withoutHashSuffix } from '../names';
import { isFromCluster, originOf, type RememberedExperiment } from '../origin';
import { failOnConflict, qualifiedName } from './conflicts';
import { buildLockEntry, intactAdditions } from './entries';
import { isLock, type Lock, type LockEntry, readLock } from '.';
import { scriptIdsIn, type Scripts } from './references';

export interface LockInput {
  /** A render or the output of `kubectl get`, and any earlier locks. */
  manifests: readonly Manifest[];
  /** The lock in the file that is about to be overwritten. */
  replaced: readonly StoredResource[];
  /** Reads the sources of Experiments hydrated under `undoRecord: false`. It is called only if there are any. */
  readSources: () => readonly StoredResource[];
}

export function updatedLock(input: LockInput): { lock: Lock; findings: Finding[] } {
  const objects = input.manifests.flatMap(({ resources }) => resources);
  const locks = [...objects.filter(isLock), ...input.replaced].map(readLock);
  const scripts: Scripts = new Map(locks.flatMap((lock) => [...lock.scripts]));
  const experiments = objects.filter((object) => isExperiment(object) && object.name !== '');
  if (!isRenderOfOlderRelease(objects)) experiments.forEach(requireHydratedOrLive);

  const buildEntry = entryBuilder(input.readSources, scripts);
  const newEntries = new Set(experiments.map(buildEntry));
  const oldEntries = locks.flatMap((lock) => [
    ...lock.entries,
    ...lock.wholeExperiments.map(buildEntry),
  ]);
  const listing = findClusterListing(input.manifests);

  const entries: LockEntry[] = [];
  const findings: Finding[] = [];
  // Each edit of an Experiment adds another entry under its source's name.
  for (const group of groupBy([...newEntries, ...oldEntries], qualifiedSourceName).values()) {
    const merged = mergeEntries({
      newEntries: group.filter((entry) => newEntries.has(entry)),
      oldEntries: group.filter((entry) => !newEntries.has(entry)),
      inputHasAllLive: listing !== undefined && coversNamespace(listing, group[0].namespace),
    });
    entries.push(...merged.entries);
    findings.push(...merged.findings);
  }
  // Unused scripts are dropped only when the input is from a cluster. After a render they stay,
  // because another git branch may be adding an Experiment that refers to one of them.
  return {
    lock: { entries, scripts: listing ? usedScripts(entries, scripts) : scripts },
    findings,
  };
}

/** Returns a function that builds an entry. It reads the sources once, when an Experiment first needs them. */
function entryBuilder(readSources: LockInput['readSources'], scripts: Scripts) {
  let sourcesByStem: Map<string, StoredResource[]> | undefined;
  const possibleSourcesOf = ({ name }: RememberedExperiment) => {
    sourcesByStem ??= groupBy(readSources().filter(isExperiment), (source) => stemOf(source.name));
    return [stemOf(name), withoutHashSuffix(name)].flatMap(
      (stem) => sourcesByStem?.get(stem) ?? [],
    );
  };
  return (experiment: RememberedExperiment): LockEntry => {
    const candidates = originOf(experiment).isMarked ? possibleSourcesOf(experiment) : [];
    const sources = candidates.map(({ stored }) => stored);
    return buildLockEntry(experiment, sources, scripts);
  };
}

/** Input in which `kubectl get` has listed the live Experiments. */
interface ClusterListing {
  /** The namespaces of the Experiments in the listing. */
  namespaces: ReadonlySet<string | undefined>;
}

/** Returns undefined for any other input, such as a render or a single live Experiment. */
function findClusterListing(manifests: readonly Manifest[]): ClusterListing | undefined {
  const objects = manifests.flatMap(({ resources }) => resources);
  const live = objects.filter((object) => isExperiment(object) && isFromCluster(object));
  // Asked for one Experiment by name, kubectl prints no List. If nothing is live, it prints an empty List.
  const hasList = manifests.some(({ isList }) => isList);
  const listsLiveExperiments = live.length > 1 || (hasList && live.length === 1);
  const listsNothing = hasList && objects.every(isLock);
  if (!listsLiveExperiments && !listsNothing) return undefined;
  return { namespaces: new Set(live.map(({ namespace }) => namespace)) };
}

/** A listing that shows only one namespace may come from `kubectl get -n`, and so says nothing of the others. */
function coversNamespace({ namespaces }: ClusterListing, namespace: string | undefined): boolean {
  return namespaces.size !== 1 || namespace === undefined || namespaces.has(namespace);
}

/**
 * Whether all undo records in the input are older than version 3. The releases that wrote those left
 * no undo record on an Experiment that needed no change, so such an Experiment looks like source.
 */
function isRenderOfOlderRelease(objects: readonly StoredResource[]): boolean {
  const versions = objects.filter(hasRecord).map((object) => recordOf(object)?.version ?? 0);
  return versions.length > 0 && versions.every((version) => version < 3);
}

/** An entry made from unhydrated source would keep the Experiment from ever being hydrated. */
function requireHydratedOrLive(experiment: StoredResource): void {
  if (hasRecord(experiment) || !isActive(experiment) || isFromCluster(experiment)) return;
  const problem = 'it is neither hydrated nor from a cluster';
  fail('empty-memory', experiment.place(), { problem });
}

function qualifiedSourceName(entry: LockEntry): string {
  return qualifiedName({ ...entry, name: entry.sourceName ?? entry.name });
}

/** The entries whose sources have the same namespace and name. */
interface EntryGroup {
  /** The entries for the Experiments in the input. */
  newEntries: readonly LockEntry[];
  /** The entries of the earlier locks. */
  oldEntries: readonly LockEntry[];
  /** The input lists every live Experiment in this namespace, so whatever it lacks is not live. */
  inputHasAllLive: boolean;
}

/** What can happen to an old entry, in words that end the finding about it. */
const OUTCOMES = {
  replaced: 'is replaced, since it has another spec now',
  dropped: 'is dropped, since it is not live',
  superseded: 'is superseded. It stays, since it may be live',
};

function mergeEntries({ newEntries, oldEntries, inputHasAllLive }: EntryGroup) {
  // Both sides of a git conflict may have the same old entry, which is reported only once.
  const findings = new Map<string, Finding>();
  const report = (entry: LockEntry, outcome: keyof typeof OUTCOMES) => {
    const name = qualifiedName(entry);
    const source = entry.source ?? entry.withDefaults ?? '';
    const details = { name, source, outcome: OUTCOMES[outcome] };
    findings.set(`${name} ${source} ${outcome}`, finding('lock-entry-superseded', {}, details));
  };

  const current = withoutDuplicates(newEntries);
  const addsEntry = current.some(
    (entry) => !oldEntries.some((old) => haveSameNameAndSource(old, entry)),
  );
  const retained: LockEntry[] = [];
  for (const old of oldEntries) {
    const replacement = current.find((entry) => haveSameNameAndSource(entry, old));
    if (replacement) {
      if (!haveSameAdditions(old, replacement)) report(old, 'replaced');
    } else if (inputHasAllLive) {
      report(old, 'dropped');
    } else {
      if (addsEntry) report(old, 'superseded');
      retained.push(old);
    }
  }

  const entries = [
    ...current.map((entry) => preferOldText(entry, oldEntries)),
    ...withoutDuplicates(retained),
  ];
  return {
    entries: entries.map((entry) => withoutUnneededDate(entry, entries)),
    findings: [...findings.values()],
  };
}

/** A cluster orders keys in its own way. An old entry that means the same is reused, so that the file shows no diff. */
function preferOldText(entry: LockEntry, oldEntries: readonly LockEntry[]): LockEntry {
  const old = oldEntries.find(
    (other) => haveSameNameAndSource(other, entry) && haveSameAdditions(other, entry),
  );
  return old ? { ...old, created: entry.created ?? old.created } : entry;
}

/** Fails if two entries for the same name and source have different additions. */
function withoutDuplicates(entries: readonly LockEntry[]): LockEntry[] {
  const distinct: LockEntry[] = [];
  for (const entry of entries) {
    const first = distinct.find((other) => haveSameNameAndSource(other, entry));
    if (!first) distinct.push(entry);
    else if (!haveSameAdditions(first, entry)) failOnConflict(first, entry);
  }
  return distinct;
}

function haveSameNameAndSource(left: LockEntry, right: LockEntry): boolean {
  return left.name === right.name && haveSameSource(left, right);
}

function haveSameSource(left: LockEntry, right: LockEntry): boolean {
  const agreeOn = (hash: 'source' | 'withDefaults') =>
    left[hash] !== undefined && left[hash] === right[hash];
  return agreeOn('source') || agreeOn('withDefaults');
}

function haveSameAdditions(left: LockEntry, right: LockEntry): boolean {
  const areIntact = [left, right].every((entry) => intactAdditions(entry) !== undefined);
  return areIntact && left.checksum === right.checksum;
}

/** The date is needed only to order several entries that were made from one source. */
function withoutUnneededDate(entry: LockEntry, group: readonly LockEntry[]): LockEntry {
  const isNeeded = group.some((other) => other !== entry && haveSameSource(other, entry));
  return isNeeded ? entry : { ...entry, created: undefined };
}

function usedScripts(entries: readonly LockEntry[], scripts: Scripts): Scripts {
  const used = new Set(entries.flatMap((entry) => scriptIdsIn(intactAdditions(entry) ?? [])));
  return new Map([...scripts].filter(([id]) => used.has(id)));
}
