/** What the `lock` command makes of some Experiments and of earlier locks. It never loses or guesses. */
import { fail, finding, type Finding } from '../../findings/finding';
import { isActive } from '../../inventory/inventory';
import type { Manifest } from '../../krm/manifest';
import type { StoredResource } from '../../krm/stored-resource';
import { groupBy } from '../../text/groups';
import { hasRecord, recordOf } from '../../undo/record';
import { isExperiment } from '../given';
import { stemOf, withoutSuffix } from '../names';
import { isFromCluster, originOf, type Remembered } from '../origin';
import { intactAdditions, lockedOf } from './entries';
import { isLock, type Lock, type Locked, readLock } from '.';
import { scriptIdsIn, type Scripts } from './references';
import { qualifiedName, refuseRivals } from './rivals';

export interface LockInput {
  /** A render or the output of `kubectl get`, and any earlier locks. */
  manifests: readonly Manifest[];
  /** The lock that is to be replaced. */
  replaced: readonly StoredResource[];
  /** Finds the sources of the Experiments that have only a mark. It is called only if there are any. */
  readSources: () => readonly StoredResource[];
}

export function updatedLock(input: LockInput): { lock: Lock; findings: Finding[] } {
  const objects = input.manifests.flatMap(({ resources }) => resources);
  const locks = [...objects.filter(isLock), ...input.replaced].map(readLock);
  const scripts: Scripts = new Map(locks.flatMap((lock) => [...lock.scripts]));
  const experiments = objects.filter((one) => isExperiment(one) && one.name !== '');
  if (!isOlderRender(objects)) experiments.forEach(refuseSource);
  const lockOne = lockerWith(input.readSources, scripts);

  const given = experiments.map(lockOne);
  const earlier = locks.flatMap(({ entries, wholes }) => [...entries, ...wholes.map(lockOne)]);
  const families = groupBy([...given, ...earlier], familyOf);
  const isGiven = new Set(given);
  const isListed = listedNamespaces(input.manifests);
  const outcomes = Array.from(families.values(), (family) =>
    mergeFamily(
      family.filter((entry) => isGiven.has(entry)),
      family.filter((entry) => !isGiven.has(entry)),
      isListed?.(family[0].namespace) ?? false,
    ),
  );
  const entries = outcomes.flatMap((outcome) => outcome.entries);
  return {
    // After a render, another branch may be adding an Experiment with a script that this one no longer needs.
    lock: { entries, scripts: isListed ? usedScripts(entries, scripts) : scripts },
    findings: outcomes.flatMap((outcome) => outcome.findings),
  };
}

function lockerWith(readSources: LockInput['readSources'], scripts: Scripts) {
  let sources: Map<string, StoredResource[]> | undefined;
  const sourcesOf = ({ name }: Remembered) => {
    sources ??= groupBy(readSources().filter(isExperiment), (source) => stemOf(source.name));
    return [stemOf(name), withoutSuffix(name)].flatMap((stem) => sources?.get(stem) ?? []);
  };
  return (experiment: Remembered): Locked => {
    const candidates = originOf(experiment).isMarked ? sourcesOf(experiment) : [];
    const values = candidates.map(({ stored }) => stored);
    return lockedOf(experiment, values, scripts);
  };
}

/** Tells of a namespace whether the input has all that is live in it. Undefined unless `kubectl get` listed them. */
function listedNamespaces(manifests: readonly Manifest[]) {
  const objects = manifests.flatMap(({ resources }) => resources);
  const live = objects.filter((one) => isExperiment(one) && isFromCluster(one));
  // Asked for one Experiment, kubectl prints no List. Where nothing is live, it prints an empty one.
  const hasList = manifests.some(({ isList }) => isList);
  const isListing = live.length > 0 ? hasList || live.length > 1 : hasList && objects.every(isLock);
  if (!isListing) return undefined;
  // A listing of one namespace may have been asked for with -n, and then says nothing of the others.
  const shown = new Set(live.map(({ namespace }) => namespace));
  return (namespace: string | undefined) =>
    shown.size !== 1 || namespace === undefined || shown.has(namespace);
}

/** Before record version 3, a render left no record on an Experiment that needed no change. */
function isOlderRender(objects: readonly StoredResource[]): boolean {
  const versions = objects.filter(hasRecord).map((object) => recordOf(object)?.version ?? 0);
  return versions.length > 0 && versions.every((version) => version < 3);
}

/** A lock of source would keep the Experiment from ever being hydrated. */
function refuseSource(experiment: StoredResource): void {
  if (hasRecord(experiment) || !isActive(experiment) || isFromCluster(experiment)) return;
  const problem = 'it is neither hydrated nor from a cluster';
  fail('empty-memory', experiment.place(), { problem });
}

/** The entries whose sources have one name: each edit of a sweep adds another. */
function familyOf(entry: Locked): string {
  return qualifiedName({ ...entry, name: entry.sourceName ?? entry.name });
}

function mergeFamily(given: readonly Locked[], earlier: readonly Locked[], isListed: boolean) {
  const findings = new Map<string, Finding>();
  const tell = (entry: Locked, outcome: string) => {
    const details = {
      name: qualifiedName(entry),
      source: entry.source ?? entry.withDefaults ?? '',
    };
    const found = finding('lock-entry-superseded', {}, { ...details, outcome });
    // Both sides of a conflict may have the entry.
    findings.set(found.message, found);
  };

  const current = withoutRepeats(given);
  const isNews = current.some((entry) => !earlier.some((old) => isSameEntry(old, entry)));
  const staying: Locked[] = [];
  for (const old of earlier) {
    const successor = current.find((entry) => isSameEntry(entry, old));
    if (successor) {
      if (!saysTheSame(old, successor)) tell(old, 'is replaced, since it has another spec now');
    } else if (isListed) {
      tell(old, 'is dropped, since it is not live');
    } else {
      if (isNews) tell(old, 'is superseded. It stays, since it may be live');
      staying.push(old);
    }
  }
  // A cluster orders keys in its own way, which is no reason for a diff.
  const asWritten = (entry: Locked) => {
    const old = earlier.find((other) => isSameEntry(other, entry) && saysTheSame(other, entry));
    return old ? { ...old, created: entry.created ?? old.created } : entry;
  };
  const entries = [...current.map(asWritten), ...withoutRepeats(staying)];
  return {
    entries: entries.map((entry) => withoutIdleDate(entry, entries)),
    findings: [...findings.values()],
  };
}

function withoutRepeats(entries: readonly Locked[]): Locked[] {
  const distinct: Locked[] = [];
  for (const entry of entries) {
    const first = distinct.find((other) => isSameEntry(other, entry));
    if (!first) distinct.push(entry);
    else if (!saysTheSame(first, entry)) refuseRivals(first, entry);
  }
  return distinct;
}

function isSameEntry(left: Locked, right: Locked): boolean {
  return left.name === right.name && haveOneSource(left, right);
}

function haveOneSource(left: Locked, right: Locked): boolean {
  const agree = (hash: 'source' | 'withDefaults') =>
    left[hash] !== undefined && left[hash] === right[hash];
  return agree('source') || agree('withDefaults');
}

function saysTheSame(left: Locked, right: Locked): boolean {
  const isIntact = [left, right].every((entry) => intactAdditions(entry) !== undefined);
  return isIntact && left.checksum === right.checksum;
}

function withoutIdleDate(entry: Locked, family: readonly Locked[]): Locked {
  const isNeeded = family.some((other) => other !== entry && haveOneSource(other, entry));
  return isNeeded ? entry : { ...entry, created: undefined };
}

function usedScripts(entries: readonly Locked[], scripts: Scripts): Scripts {
  const used = new Set(entries.flatMap((entry) => scriptIdsIn(intactAdditions(entry) ?? [])));
  return new Map([...scripts].filter(([id]) => used.has(id)));
}
