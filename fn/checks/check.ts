import type { Finding } from '../findings/finding';
import type { PlannedTrial, Run } from '../plan';

/** Runs after the transforms, so each resource's `value` is what the cluster will get. */
export type Check = (run: Run) => Iterable<Finding>;

/** The trials whose templates something in the input uses. Nothing is known of how the others will run. */
export function inUse(trials: readonly PlannedTrial[]): PlannedTrial[] {
  return trials.filter(({ template }) => template.owners.length > 0);
}
