import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { groupBy } from '../text/groups';
import type { Entry } from './entry';
import { stemOf, withoutSuffix } from './names';

/** Experiments from outside the input: those of `--keep`, `--against`, a lock or the `-o` folder. */
export class Memory {
  /** The input's Experiments that could be any of several, with the namespaces in question. */
  readonly ambiguous = new Map<Resource, string[]>();
  private readonly byStem: Map<string, { entry: Entry }[]>;

  /** `title` is what messages call it. */
  constructor(
    readonly title: string,
    readonly entries: readonly Entry[],
    private readonly inventory: Inventory,
  ) {
    const filed = entries.flatMap((entry) => {
      const stems = new Set([stemOf(entry.name), stemOf(withoutSuffix(entry.name))]);
      return Array.from(stems, (stem) => ({ stem, entry }));
    });
    this.byStem = groupBy(filed, ({ stem }) => stem);
  }

  /** Those that applying an Experiment under a name would update. A lock has one for each source. */
  named(experiment: Resource, name: string): Entry[] {
    return this.among(experiment, name, (entry) => entry.name === name);
  }

  /** Those made from an Experiment's source, oldest first. Hashed names can make several. */
  madeFrom(experiment: Resource): Entry[] {
    const { name, source } = experiment;
    const isMatch = (entry: Entry) => goesBy(entry, name) && entry.isMadeFrom(source);
    return this.among(experiment, name, isMatch).sort(byAge);
  }

  /** Those that have an Experiment's name, with or without a hash, whatever their source. */
  versionsOf({ name, namespace }: Resource): Entry[] {
    return this.near(name, namespace).filter((entry) => goesBy(entry, name));
  }

  /** Where either side names no namespace, the name alone has to tell. */
  private among(experiment: Resource, name: string, fits: (entry: Entry) => boolean): Entry[] {
    const { namespace } = experiment;
    const fitting = this.near(name, namespace).filter(fits);
    const exact = fitting.filter((entry) => entry.namespace === namespace);
    if (exact.length > 0 || fitting.length === 0) return exact;
    const namesakes = this.inventory
      .named('kubeflow.org', 'Experiment', experiment.name)
      .filter((other) => !this.inventory.isContext(other));
    const namespaces = new Set(
      (namespace === undefined ? fitting : namesakes).map((other) => other.namespace ?? 'none'),
    );
    if (namespaces.size <= 1) return fitting;
    this.ambiguous.set(experiment, [...namespaces].sort());
    return [];
  }

  /** Those whose names start alike, and that are not known to be in another namespace. */
  private near(name: string, namespace: string | undefined): Entry[] {
    const mayBeThere = (entry: Entry) =>
      namespace === undefined || entry.namespace === undefined || entry.namespace === namespace;
    return (this.byStem.get(stemOf(name)) ?? []).map(({ entry }) => entry).filter(mayBeThere);
  }
}

function goesBy(entry: Entry, name: string): boolean {
  return entry.name === name || withoutSuffix(entry.name) === stemOf(name);
}

function byAge({ created: left = '' }: Entry, { created: right = '' }: Entry): number {
  if (left === right) return 0;
  return left < right ? -1 : 1;
}
