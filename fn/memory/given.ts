/** Reads the memories that a run is given: `--keep`, `--against`, locks and the output folder. */
import { fail } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { Manifest } from '../krm/manifest';
import type { StoredResource } from '../krm/stored-resource';
import { type Input, objectsIn, readStream } from '../krm/stream';
import { entryOf, type MemoryEntry } from './entry';
import { entriesOfLock } from './lock/entries';
import { isLock } from './lock';
import { Memory } from './memory';

/** The file, or the files of the folder, that one path such as that of `--keep` names. */
export interface Listing {
  name: string;
  inputs: readonly Input[];
}

export interface GivenMemories {
  /** Experiments whose names and immutable specs must not change. */
  keep?: readonly Listing[];
  /** Live Experiments, to check whether Katib would accept the updates to them. */
  against?: readonly Listing[];
  /** The files that are already in the output folder. */
  output?: readonly Input[] | undefined;
}

/** A memory is undefined if the run was not given it. */
export type Memories = Record<'keep' | 'lock' | 'output' | 'against', Memory | undefined>;

/**
 * `objects` are those of the input and the context, among which there may be locks.
 * `defaultNamespace` is given to each entry that names no namespace.
 */
export function readMemories(
  { keep = [], against = [], output }: GivenMemories,
  objects: readonly StoredResource[],
  inventory: Inventory,
  defaultNamespace: string | undefined,
): Memories {
  const buildMemory = (title: string, contents: readonly StoredResource[]) => {
    const entries = contents
      .flatMap(entriesIn)
      .filter(({ name }) => name !== '')
      .map((entry) => ({ ...entry, namespace: entry.namespace ?? defaultNamespace }));
    return new Memory(title, entries, inventory);
  };
  const readListings = (title: string, listings: readonly Listing[]) =>
    listings.length > 0 ? buildMemory(title, listings.flatMap(objectsOf)) : undefined;
  const locks = objects.filter(isLock);
  return {
    keep: readListings('--keep', keep),
    lock: locks.length > 0 ? buildMemory('the lock', locks) : undefined,
    output: output && buildMemory('the output folder', objectsIn(output)),
    against: readListings('--against', against),
  };
}

function entriesIn(object: StoredResource): MemoryEntry[] {
  if (isLock(object)) return entriesOfLock(object);
  return isExperiment(object) ? [entryOf(object)] : [];
}

/** Whether an object is an Experiment that is meant for a cluster, as local config is not. */
export function isExperiment(object: StoredResource): boolean {
  return object.is('kubeflow.org', 'Experiment') && !object.isLocal;
}

/**
 * The manifests in a listing, which must have at least one. An empty List says that nothing is live,
 * but an empty file says only that the command which wrote the file has failed.
 */
export function readListing({ name, inputs }: Listing): Manifest[] {
  const { manifests } = readStream(inputs);
  if (manifests.length === 0) {
    fail('empty-memory', { file: name }, { problem: 'it has no Kubernetes objects' });
  }
  return manifests;
}

function objectsOf(listing: Listing): StoredResource[] {
  return readListing(listing).flatMap(({ resources }) => resources);
}
