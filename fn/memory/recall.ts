/** Law 9: which of the input's Experiments are remembered, and the name that each is to have. */
import picomatch from 'picomatch/posix';
import type { Config } from '../config/config';
import { configOf } from '../config/object-config';
import { fail } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { hasRecord, NAME_PATH, VERSION } from '../undo/record';
import type { Restoration } from '../undo/restoration';
import { sourceHash } from '../undo/source-hash';
import type { Memory } from './memory';
import { hashedName } from './names';
import type { Remembered } from './origin';

/** Those that a run was given, in the order in which they are asked. */
export interface Memories {
  /** `--keep`, then the lock: they hold what is live, so an edit of its source is an error. */
  live: readonly Memory[];
  /** The input itself, where it is hydrated. */
  input?: (experiment: Resource) => Restoration | undefined;
  /** What the `-o` folder holds. */
  output?: Memory | undefined;
}

export interface Recollection {
  remembered: Remembered;
  /** What messages call the memory that has it. */
  from: string;
}

export interface Recall {
  recalled: ReadonlyMap<Resource, Recollection>;
  /** The Experiments that get another name than their source's. */
  names: ReadonlyMap<Resource, string>;
  /** Those that the setting `rehydrate` lists. */
  forgotten: ReadonlySet<Resource>;
}

export function recall(inventory: Inventory, memories: Memories, config: Config): Recall {
  const forgotten = new Set(config.rehydrate.flatMap((glob) => listedBy(glob, inventory)));
  const recalled = new Map<Resource, Recollection>();
  const names = new Map<Resource, string>();
  const hasMemory =
    memories.live.length > 0 ||
    memories.output !== undefined ||
    inventory.experiments.some(hasRecord);

  for (const experiment of inventory.experiments) {
    const isSkipped = inventory.isSkipped(experiment);
    // Hydrated text that is skipped or marked is not undone, so it has no source to compare.
    if (experiment.name === '' || (isSkipped && hasRecord(experiment))) continue;
    const isHashed = !isSkipped && configOf(experiment, config).names.hashSuffix;
    if (isHashed && !hasMemory) fail('memory-missing', experiment.place(NAME_PATH), {});
    const found = forgotten.has(experiment) ? undefined : lookUp(experiment, memories, isHashed);
    if (found) recalled.set(experiment, found);
    const name = found?.remembered.name ?? (isHashed ? hashedName(experiment) : experiment.name);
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

function lookUp(
  experiment: Resource,
  { live, input, output }: Memories,
  isHashed: boolean,
): Recollection | undefined {
  const ask = (memory: Memory | undefined) => {
    const twins = memory?.madeFrom(experiment) ?? [];
    // Where both a plain and a hashed name are live, the one that is not printed may be pruned.
    const remembered =
      twins.findLast(({ name }) => (name !== experiment.name) === isHashed) ?? twins.at(-1);
    return memory && remembered && { remembered, from: memory.title };
  };
  const ofInput = () =>
    isUnedited(input?.(experiment))
      ? { remembered: experiment.asRead, from: 'the input' }
      : undefined;
  return live.map(ask).find(Boolean) ?? ofInput() ?? ask(output);
}

/** An older record has no hash to tell by, and to keep its Experiment is the side that loses nothing. */
function isUnedited(restoration: Restoration | undefined): boolean {
  if (!restoration?.record || !restoration.hasIntactSpec) return false;
  const { record, resource } = restoration;
  return record.version < VERSION || record.source === sourceHash(resource.source);
}
