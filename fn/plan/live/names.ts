/** `names.hashSuffix`: an edit gives a new name, and so a new Experiment. */
import type { Config } from '../../config/config';
import { configOf } from '../../config/object-config';
import type { Inventory } from '../../inventory/inventory';
import type { Resource } from '../../krm/resource';
import { hashOf } from '../../undo/hash';
import { immutableSpec } from '../../workloads/stored-spec';

const LONGEST_NAME = 40;
const HASH_LENGTH = 7;

/** As much of a name as leaves room for a suffix. */
export function stemOf(name: string): string {
  return name.slice(0, LONGEST_NAME - HASH_LENGTH - 1).replace(/[-.]+$/, '');
}

export function withoutSuffix(name: string): string {
  return name.slice(0, -HASH_LENGTH - 1);
}

/**
 * The Experiments that get another name than their source's. The hash is of the hydrated spec,
 * so this can be asked only once that is made.
 */
export function newNames(
  inventory: Inventory,
  config: Config,
  kept: ReadonlyMap<Resource, { name: string }>,
): Map<Resource, string> {
  const hashedName = (experiment: Resource) => {
    const { name, value } = experiment;
    if (!name || inventory.isSkipped(experiment) || !configOf(experiment, config).names.hashSuffix)
      return name;
    // With the name in the hash, two that are cut to one stem stay apart.
    return `${stemOf(name)}-${hashOf([name, immutableSpec(value)]).padStart(HASH_LENGTH, '0')}`;
  };
  return new Map(
    inventory.experiments
      .map(
        (experiment) => [experiment, kept.get(experiment)?.name ?? hashedName(experiment)] as const,
      )
      .filter(([experiment, name]) => name !== experiment.name),
  );
}
