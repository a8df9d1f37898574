import type { Config } from '../config/config';
import { KATIB_WEBHOOKS } from '../inventory/labels';
import { fillDefaults } from '../katib/defaults';
import type { Resource } from '../krm/resource';
import { OutcomeBuilder, type Transform } from './transform';

/** Whether an Experiment will pass by Katib's defaulting and validating webhooks. */
export function bypassesAdmission(experiment: Resource, config: Config): boolean {
  return (
    config.webhooks.experiments === 'optOut' && experiment.labels[KATIB_WEBHOOKS] === 'disabled'
  );
}

/** Katib's controller counts on the defaults, so an Experiment that bypasses the webhook gets them here. */
export const defaultExperiments: Transform = (inventory, config) => {
  const outcome = new OutcomeBuilder();
  for (const experiment of inventory.active(inventory.experiments)) {
    if (!bypassesAdmission(experiment, config)) continue;
    outcome.edit(experiment, (editor) => {
      fillDefaults(editor, experiment.value);
    });
  }
  return outcome.finish();
};
