import type { Config } from '../config/config';
import type { Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { planTrials, type TrialPlan } from '../transforms/trials/plan';

/** Runs after the transforms, so each resource's `value` is what the cluster will get. */
export type Check = (inventory: Inventory, config: Config) => Iterable<Finding>;

/** The plans of the templates that something in the input uses. Nothing is known of how the others will run. */
export function plansInUse(inventory: Inventory, config: Config): TrialPlan[] {
  return planTrials(inventory, config).plans.filter(({ template }) => template.studies.length > 0);
}
