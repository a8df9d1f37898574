/** The memories that a run is given, from their texts. */
import { fail } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { Manifest } from '../krm/manifest';
import type { StoredResource } from '../krm/stored-resource';
import { type Input, objectsIn, readStream } from '../krm/stream';
import { type Entry, entryOf } from './entry';
import { entriesOfLock } from './lock/entries';
import { isLock } from './lock';
import { Memory } from './memory';

/** One path that says what is live: a file, or the files of a folder. */
export interface Listing {
  name: string;
  inputs: readonly Input[];
}

export interface GivenMemories {
  /** Experiments whose names and immutable specs are to stay. */
  keep?: readonly Listing[];
  /** Live Experiments, for Katib's verdict on updating them. */
  against?: readonly Listing[];
  /** What the folder that is to be written holds already. */
  output?: readonly Input[] | undefined;
}

/** Each is undefined if the run was not given it. */
export type Memories = Record<'keep' | 'lock' | 'output' | 'against', Memory | undefined>;

/** `objects` are the input and the context, where a lock may be. */
export function memoriesOf(
  { keep = [], against = [], output }: GivenMemories,
  objects: readonly StoredResource[],
  inventory: Inventory,
  namespace: string | undefined,
): Memories {
  const memory = (title: string, found: readonly StoredResource[]) => {
    const entries = found
      .flatMap(entriesIn)
      .filter(({ name }) => name !== '')
      .map((entry) => ({ ...entry, namespace: entry.namespace ?? namespace }));
    return new Memory(title, entries, inventory);
  };
  const listed = (title: string, listings: readonly Listing[]) =>
    listings.length > 0 ? memory(title, listings.flatMap(objectsOf)) : undefined;
  const locks = objects.filter(isLock);
  return {
    keep: listed('--keep', keep),
    lock: locks.length > 0 ? memory('the lock', locks) : undefined,
    output: output && memory('the output folder', objectsIn(output)),
    against: listed('--against', against),
  };
}

function entriesIn(object: StoredResource): Entry[] {
  if (isLock(object)) return entriesOfLock(object);
  return isExperiment(object) ? [entryOf(object)] : [];
}

export function isExperiment(object: StoredResource): boolean {
  return object.is('kubeflow.org', 'Experiment') && !object.isLocal;
}

/** An empty List says that nothing is live. An empty file says only that a command has failed. */
export function manifestsOf({ name, inputs }: Listing): Manifest[] {
  const { manifests } = readStream(inputs);
  if (manifests.length === 0)
    fail('empty-memory', { file: name }, { problem: 'it has no Kubernetes objects' });
  return manifests;
}

function objectsOf(listing: Listing): StoredResource[] {
  return manifestsOf(listing).flatMap(({ resources }) => resources);
}
