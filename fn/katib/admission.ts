import type { Config } from '../config/config';
import type { Resource } from '../krm/resource';
import { KATIB_WEBHOOKS } from './labels';

/** Whether an Experiment will pass by Katib's defaulting and validating webhooks. */
export function bypassesAdmission(experiment: Resource, config: Config): boolean {
  return (
    config.webhooks.experiments === 'optOut' && experiment.labels[KATIB_WEBHOOKS] === 'disabled'
  );
}
