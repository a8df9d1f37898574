/** The memories that a run is given, from their texts. */
import { fail } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { StoredResource } from '../krm/stored-resource';
import { type Input, objectsIn, readStream } from '../krm/stream';
import { experimentsIn, isLock, LOCK_TITLE } from './lock';
import { Memory } from './memory';
import type { Remembered } from './origin';

/** One path that says what is live: a file, or the files of a folder. */
export interface Listing {
  name: string;
  inputs: readonly Input[];
}

export interface GivenMemories {
  /** Live Experiments, whose names and immutable specs are to stay. */
  keep?: readonly Listing[];
  /** Live Experiments, for Katib's verdict on updating them. */
  against?: readonly Listing[];
  /** What the folder that is to be written holds already. */
  output?: readonly Input[] | undefined;
}

/** `objects` are the input and the context, where a lock may be. */
export function memoriesOf(
  { keep = [], against = [], output }: GivenMemories,
  objects: readonly StoredResource[],
  inventory: Inventory,
  namespace: string | undefined,
) {
  const memory = (title: string, holders: readonly StoredResource[]) => {
    const placed = experimentsAmong(holders).map((one): Remembered =>
      one.namespace !== undefined || namespace === undefined
        ? one
        : { name: one.name, namespace, stored: one.stored, place: (path) => one.place(path) },
    );
    return new Memory(title, placed, inventory);
  };
  const listed = (title: string, listings: readonly Listing[]) =>
    listings.length > 0 ? [memory(title, listings.flatMap(objectsOf))] : [];
  const locks = objects.filter(isLock);
  const lock = locks.length > 0 ? memory(LOCK_TITLE, locks) : undefined;
  return {
    live: [...listed('--keep', keep), ...(lock ? [lock] : [])],
    against: listed('--against', against),
    lock,
    output: output && memory('the output folder', objectsIn(output)),
  };
}

/** A lock stands for the Experiments that it holds. */
export function experimentsAmong(objects: readonly StoredResource[]): Remembered[] {
  return objects.flatMap((object) => {
    if (isLock(object)) return experimentsIn(object);
    return object.is('kubeflow.org', 'Experiment') && !object.isLocal ? [object] : [];
  });
}

/** An empty List says that nothing is live. An empty file says only that a command has failed. */
export function objectsOf({ name, inputs }: Listing): StoredResource[] {
  const { manifests } = readStream(inputs);
  if (manifests.length === 0)
    fail('empty-memory', { file: name }, { problem: 'it has no Kubernetes objects' });
  return manifests.flatMap(({ resources }) => resources);
}
