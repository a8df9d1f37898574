import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { KATIB_WEBHOOKS } from './labels';

/** Whether an Experiment will skip Katib's defaulting and validating webhooks. */
export function bypassesAdmission(
  experiment: Resource,
  inventory: Inventory,
  config: Config,
): boolean {
  return (
    config.webhooks.experiments === 'optOut' &&
    inventory.labelsOf(experiment)[KATIB_WEBHOOKS] === 'disabled'
  );
}
