/**
 * Law 9, which is one rule for every memory: the same source keeps its name and spec, and a changed
 * source is hydrated anew.
 */
import picomatch from 'picomatch/posix';
import type { Config } from '../config/config';
import { configOf } from '../config/object-config';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { hasRecord, VERSION } from '../undo/record';
import type { Restoration } from '../undo/restoration';
import { sourceHash } from '../undo/source-hash';
import type { Entry } from './entry';
import type { Memories } from './given';
import type { Recollection } from './kept';
import { refuseRivals } from './lock/rivals';
import type { Memory } from './memory';
import { hashedName } from './names';
import { firstChange } from './stored-spec';

export interface Recall {
  recalled: ReadonlyMap<Resource, Recollection>;
  /** The Experiments that get another name than their source's. */
  names: ReadonlyMap<Resource, string>;
  /** Those that the setting `rehydrate` lists. */
  forgotten: ReadonlySet<Resource>;
}

interface Asked extends Partial<Memories> {
  /** The input itself, where it is hydrated. */
  input?: (experiment: Resource) => Restoration | undefined;
}

export function recall(inventory: Inventory, memories: Asked, config: Config): Recall {
  const forgotten = new Set(config.rehydrate.flatMap((glob) => listedBy(glob, inventory)));
  const recalled = new Map<Resource, Recollection>();
  const names = new Map<Resource, string>();

  for (const experiment of inventory.experiments) {
    const isSkipped = inventory.isSkipped(experiment);
    // Hydrated text that is skipped or marked is not undone, so it has no source to compare.
    if (experiment.name === '' || (isSkipped && hasRecord(experiment))) continue;
    const isHashed = !isSkipped && configOf(experiment, config).names.hashSuffix;
    const newName = isHashed ? hashedName(experiment) : experiment.name;
    const found = forgotten.has(experiment) ? undefined : lookUp(experiment, newName, memories);
    if (found) recalled.set(experiment, found);
    const name = found?.remembered.name ?? newName;
    if (name !== experiment.name) names.set(experiment, name);
  }
  return { recalled, names, forgotten };
}

/** A glob may match the name of the source or of the stored object, alone or after `NAMESPACE/`. */
export function listedBy(glob: string, inventory: Inventory): Resource[] {
  const matches = picomatch(glob, { nonegate: true });
  return inventory.experiments.filter((experiment) =>
    [experiment.name, experiment.reference.name, hashedName(experiment)].some(
      (name) => matches(name) || matches(`${experiment.namespace ?? ''}/${name}`),
    ),
  );
}

/** The first memory that has this source decides. `newName` is what a new hydration would call it. */
function lookUp(experiment: Resource, newName: string, memories: Asked): Recollection | undefined {
  const ask = (memory: Memory | undefined) => memory && askMemory(memory, experiment, newName);
  const ofInput = () =>
    isUnedited(memories.input?.(experiment))
      ? { remembered: experiment.asRead, from: 'the input' }
      : undefined;
  return ask(memories.keep) ?? ask(memories.lock) ?? ofInput() ?? ask(memories.output);
}

function askMemory(
  memory: Memory,
  experiment: Resource,
  newName: string,
): Recollection | undefined {
  const entries = memory.madeFrom(experiment);
  const isHashed = (name: string) => name !== experiment.name;
  // Where one source is live under several names, those that are not printed may be pruned.
  const chosen =
    entries.findLast(({ name }) => name === newName) ??
    entries.findLast(({ name }) => isHashed(name) === isHashed(newName)) ??
    entries.at(-1);
  if (!chosen) return undefined;

  const remembered = chosen.delivered(experiment.source);
  const disagrees = (other: Entry) =>
    other !== chosen &&
    other.evidence === 'lock' &&
    other.name === chosen.name &&
    firstChange(other.delivered(experiment.source).stored, remembered.stored) !== undefined;
  const rival = chosen.evidence === 'lock' ? entries.find(disagrees) : undefined;
  if (rival) refuseRivals(rival, chosen);
  return { remembered, from: memory.title };
}

/** An older record has no hash to tell by, and to keep its Experiment is the side that loses nothing. */
function isUnedited(restoration: Restoration | undefined): boolean {
  if (!restoration?.record || !restoration.hasIntactSpec) return false;
  const { record, resource } = restoration;
  return record.version < VERSION || record.source === sourceHash(resource.source);
}
