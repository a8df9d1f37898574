/** What a check is, and the helpers that most checks use. */
import type { Finding } from '../findings/finding';
import type { PlannedTrial, Run } from '../plan';
import { enforceLimit } from '../text/limits';

/**
 * A check is named for what it looks for, and yields a finding for each case of that. It changes
 * nothing. Checks run after the transforms: `resource.source` is an object as the user wrote it, and
 * `inventory.current(resource)` is the object that the cluster will get.
 */
export type Check = (run: Run) => Iterable<Finding>;

/** Runs checks or rules in order, and gathers all that they yield. It fails if that is over the limit. */
export function runAll<Subject, Result>(
  checks: readonly ((subject: Subject) => Iterable<Result>)[],
  subject: Subject,
): Result[] {
  const results: Result[] = [];
  for (const check of checks) {
    for (const result of check(subject)) {
      results.push(result);
      enforceLimit('findings', results.length);
    }
  }
  return results;
}

/**
 * The trials whose templates an Experiment or a Trial in the input uses. For any other template in a
 * ConfigMap, the namespace and the collector that it will run with are not known.
 */
export function trialsInUse(trials: readonly PlannedTrial[]): PlannedTrial[] {
  return trials.filter(({ template }) => template.owners.length > 0);
}
