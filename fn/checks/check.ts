import type { Finding } from '../findings/finding';
import type { PlannedTrial, Run } from '../plan';
import { holdTo } from '../text/limits';

/** Runs after the transforms, so `inventory.current` gives what the cluster will get. */
export type Check = (run: Run) => Iterable<Finding>;

/** What each of the checks or rules finds, in their order. */
export function findingsOf<Subject, Found>(
  checks: readonly ((subject: Subject) => Iterable<Found>)[],
  subject: Subject,
): Found[] {
  const all: Found[] = [];
  for (const check of checks) {
    for (const found of check(subject)) {
      all.push(found);
      holdTo('findings', all.length);
    }
  }
  return all;
}

/** The trials whose templates something in the input uses. Nothing is known of how the others will run. */
export function inUse(trials: readonly PlannedTrial[]): PlannedTrial[] {
  return trials.filter(({ template }) => template.owners.length > 0);
}
