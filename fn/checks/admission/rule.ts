import type { Inventory } from '../../inventory/inventory';
import type { Finding } from '../../findings/finding';
import type { Resource } from '../../krm/resource';

/** One of the rules by which Katib v0.19.0 validates an Experiment. */
export type Rule = (experiment: Resource, inventory: Inventory) => Iterable<Finding>;
