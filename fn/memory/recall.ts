/**
 * The stage that looks up each Experiment of the input in the memories. One rule holds for them all:
 * the same source keeps the name and spec that it was given, and a changed source is hydrated anew.
 */
import picomatch from 'picomatch/posix';
import type { Config } from '../config/config';
import { configForObject } from '../config/object-config';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { hasRecord, RECORD_VERSION } from '../undo/record';
import type { Restoration } from '../undo/restoration';
import { sourceHash } from '../undo/source-hash';
import type { Memories } from './given';
import type { MemoryMatch } from './kept';
import { failOnConflict } from './lock/conflicts';
import type { Memory } from './memory';
import { hashedName } from './names';
import { firstImmutableChange } from './stored-spec';

export interface Recall {
  /** The Experiments whose source was found in a memory. */
  recalled: ReadonlyMap<Resource, MemoryMatch>;
  /** The new name of each Experiment that does not keep its source's name. */
  names: ReadonlyMap<Resource, string>;
  /** The Experiments that the setting `rehydrate` lists. They are not looked up. */
  toRehydrate: ReadonlySet<Resource>;
}

interface SearchedMemories extends Partial<Memories> {
  /** Input that is already hydrated is a memory too. This gives the result of undoing an Experiment. */
  input?: (experiment: Resource) => Restoration | undefined;
}

export function recall(inventory: Inventory, memories: SearchedMemories, config: Config): Recall {
  const toRehydrate = new Set(
    config.rehydrate.flatMap((glob) => experimentsMatchingGlob(glob, inventory)),
  );
  const recalled = new Map<Resource, MemoryMatch>();
  const names = new Map<Resource, string>();

  for (const experiment of inventory.experiments) {
    const isSkipped = inventory.isSkipped(experiment);
    // A skipped or marked Experiment that is hydrated was not undone, so it has no source to compare.
    if (experiment.name === '' || (isSkipped && hasRecord(experiment))) continue;
    const isHashed = !isSkipped && configForObject(experiment, config).names.hashSuffix;
    const newName = isHashed ? hashedName(experiment) : experiment.name;
    const match = toRehydrate.has(experiment)
      ? undefined
      : findMatch(experiment, newName, memories);
    if (match) recalled.set(experiment, match);
    const name = match?.remembered.name ?? newName;
    if (name !== experiment.name) names.set(experiment, name);
  }
  return { recalled, names, toRehydrate };
}

/**
 * The Experiments that a glob of `rehydrate` matches. It may match the name of the source, the name
 * as it is in the input, or the hashed name, each either alone or after `NAMESPACE/`.
 */
export function experimentsMatchingGlob(glob: string, inventory: Inventory): Resource[] {
  const matches = picomatch(glob, { nonegate: true });
  return inventory.experiments.filter((experiment) => {
    const names = [experiment.name, experiment.reference.name, hashedName(experiment)];
    return names.some((name) => matches(name) || matches(`${experiment.namespace ?? ''}/${name}`));
  });
}

/** The first memory that has the Experiment's source decides. `newName` is the name that a new hydration would give. */
function findMatch(
  experiment: Resource,
  newName: string,
  { keep, lock, input, output }: SearchedMemories,
): MemoryMatch | undefined {
  return (
    findInMemory(keep, experiment, newName) ??
    findInMemory(lock, experiment, newName) ??
    findInInput(experiment, input?.(experiment)) ??
    findInMemory(output, experiment, newName)
  );
}

function findInMemory(
  memory: Memory | undefined,
  experiment: Resource,
  newName: string,
): MemoryMatch | undefined {
  if (!memory) return undefined;
  const entries = memory.madeFrom(experiment);
  const isHashed = (name: string) => name !== experiment.name;
  // One source can be live under several names. Only one name is printed, and the others may then be
  // pruned. So prefer the very name that the config gives, then a name of that form, then the newest.
  const chosen =
    entries.findLast(({ name }) => name === newName) ??
    entries.findLast(({ name }) => isHashed(name) === isHashed(newName)) ??
    entries.at(-1);
  if (!chosen) return undefined;

  const remembered = chosen.delivered(experiment.source);
  if (chosen.evidence === 'lock') {
    // A git merge can leave a lock with two specs for one name and source.
    const duplicates = entries.filter(
      (other) => other !== chosen && other.evidence === 'lock' && other.name === chosen.name,
    );
    for (const duplicate of duplicates) {
      const { stored } = duplicate.delivered(experiment.source);
      if (firstImmutableChange(stored, remembered.stored)) failOnConflict(duplicate, chosen);
    }
  }
  return { remembered, memoryTitle: memory.title };
}

/** A hydrated Experiment in the input is its own memory, unless it was edited after hydration. */
function findInInput(
  experiment: Resource,
  restoration: Restoration | undefined,
): MemoryMatch | undefined {
  if (!restoration?.record || !restoration.hasIntactSpec) return undefined;
  const { record, resource } = restoration;
  // An older undo record has no hash that would show an edit. Its Experiment is taken for unedited,
  // because keeping an Experiment loses nothing.
  const isUnedited =
    record.version < RECORD_VERSION || record.source === sourceHash(resource.source);
  return isUnedited ? { remembered: experiment.asRead, memoryTitle: 'the input' } : undefined;
}
