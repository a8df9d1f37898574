import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { stringAt } from '../text/json';
import { stemOf, withoutSuffix } from './names';
import { isMadeFrom, type Remembered } from './origin';

/** Experiments from outside the input: those of `--keep`, `--against`, a lock or the `-o` folder. */
export class Memory {
  /** The input's Experiments that could be any of several, with the namespaces in question. */
  readonly ambiguous = new Map<Resource, string[]>();
  private readonly byStem = new Map<string, Remembered[]>();

  /** `title` is what messages call it. */
  constructor(
    readonly title: string,
    experiments: readonly Remembered[],
    private readonly inventory: Inventory,
  ) {
    for (const experiment of experiments.filter(({ name }) => name !== ''))
      for (const stem of new Set([experiment.name, withoutSuffix(experiment.name)].map(stemOf)))
        this.byStem.set(stem, [...(this.byStem.get(stem) ?? []), experiment]);
  }

  /** Those that applying an Experiment under a name would update. A lock mended after a conflict may have two. */
  named(experiment: Resource, name: string): Remembered[] {
    return this.among(experiment, name, (other) => other.name === name);
  }

  /** Those made from an Experiment's source, oldest first. Hashed names can make several. */
  madeFrom(experiment: Resource): Remembered[] {
    const { name, source } = experiment;
    const isTwin = (other: Remembered) =>
      (other.name === name || withoutSuffix(other.name) === stemOf(name)) &&
      isMadeFrom(other, source);
    const created = ({ stored }: Remembered) =>
      stringAt(stored, 'metadata', 'creationTimestamp') ?? '';
    return this.among(experiment, name, isTwin).sort(
      (left, right) =>
        Number(created(left) > created(right)) - Number(created(left) < created(right)),
    );
  }

  /** Where either side names no namespace, the name alone has to tell. */
  private among(
    experiment: Resource,
    name: string,
    fits: (other: Remembered) => boolean,
  ): Remembered[] {
    const { namespace } = experiment;
    const fitting = (this.byStem.get(stemOf(name)) ?? []).filter(
      (other) => (namespace ?? other.namespace) === (other.namespace ?? namespace) && fits(other),
    );
    const exact = fitting.filter((other) => other.namespace === namespace);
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
}
