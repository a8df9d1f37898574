import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { groupBy } from '../text/groups';
import type { MemoryEntry } from './entry';
import { stemOf, withoutHashSuffix } from './names';

/**
 * The Experiments that one place outside the input knows of: `--keep`, `--against`, the locks or
 * the output folder. The methods find the entries that belong to an Experiment of the input.
 */
export class Memory {
  /** The input's Experiments that a look-up could not place in one namespace, with the candidates. */
  readonly ambiguous = new Map<Resource, string[]>();
  private readonly byStem: Map<string, { entry: MemoryEntry }[]>;

  /** `title` is the memory's name in messages. No decision rests on it. */
  constructor(
    readonly title: string,
    readonly entries: readonly MemoryEntry[],
    private readonly inventory: Inventory,
  ) {
    // An entry's name may or may not end in a hash, so the entry is indexed under both readings.
    const indexed = entries.flatMap((entry) => {
      const stems = new Set([stemOf(entry.name), stemOf(withoutHashSuffix(entry.name))]);
      return Array.from(stems, (stem) => ({ stem, entry }));
    });
    this.byStem = groupBy(indexed, ({ stem }) => stem);
  }

  /**
   * The entries that applying the Experiment under `name` would update. A lock can have several,
   * one for each source that has had the name.
   */
  named(experiment: Resource, name: string): MemoryEntry[] {
    return this.findInNamespace(experiment, name, (entry) => entry.name === name);
  }

  /** The entries made from the Experiment's source, oldest first. Hashed names can make several. */
  madeFrom(experiment: Resource): MemoryEntry[] {
    const { name, source } = experiment;
    const isMatch = (entry: MemoryEntry) =>
      hasPlainOrHashedName(entry, name) && entry.isMadeFrom(source);
    return this.findInNamespace(experiment, name, isMatch).sort(oldestFirst);
  }

  /** The entries that have the Experiment's name, with or without a hash, whatever their source. */
  versionsOf({ name, namespace }: Resource): MemoryEntry[] {
    return this.candidates(name, namespace).filter((entry) => hasPlainOrHashedName(entry, name));
  }

  /** The matching entries in the Experiment's namespace. Notes in `ambiguous` if that is unclear. */
  private findInNamespace(
    experiment: Resource,
    name: string,
    isMatch: (entry: MemoryEntry) => boolean,
  ): MemoryEntry[] {
    const { namespace } = experiment;
    const matches = this.candidates(name, namespace).filter(isMatch);
    if (matches.length === 0) return [];
    const inSameNamespace = matches.filter((entry) => entry.namespace === namespace);
    if (inSameNamespace.length > 0) return inSameNamespace;

    // Either the Experiment or the entries name no namespace. The name alone is enough, unless the
    // other side has that name in several namespaces.
    const otherSide = namespace === undefined ? matches : this.experimentsInInput(experiment.name);
    const namespaces = new Set(otherSide.map((other) => other.namespace ?? 'none'));
    if (namespaces.size <= 1) return matches;
    this.ambiguous.set(experiment, [...namespaces].sort());
    return [];
  }

  private experimentsInInput(name: string): Resource[] {
    return this.inventory
      .named('kubeflow.org', 'Experiment', name)
      .filter((experiment) => !this.inventory.isContext(experiment));
  }

  /** The entries whose names have the same stem, and that are not known to be in another namespace. */
  private candidates(name: string, namespace: string | undefined): MemoryEntry[] {
    const mayBeInNamespace = (entry: MemoryEntry) =>
      namespace === undefined || entry.namespace === undefined || entry.namespace === namespace;
    const indexed = this.byStem.get(stemOf(name)) ?? [];
    return indexed.map(({ entry }) => entry).filter(mayBeInNamespace);
  }
}

function hasPlainOrHashedName(entry: MemoryEntry, name: string): boolean {
  return entry.name === name || withoutHashSuffix(entry.name) === stemOf(name);
}

function oldestFirst(
  { created: left = '' }: MemoryEntry,
  { created: right = '' }: MemoryEntry,
): number {
  if (left === right) return 0;
  return left < right ? -1 : 1;
}
