import { bypassesAdmission } from '../katib/admission';
import { fillExperimentDefaults } from '../workloads/defaults';
import type { Transform } from './transform';

/** Katib's controller counts on the defaults, so an Experiment that bypasses the webhook gets them here. */
export const defaultExperiments: Transform = function* ({ inventory, config }) {
  for (const resource of inventory.active(inventory.experiments))
    if (bypassesAdmission(resource, inventory, config))
      yield { resource, edit: fillExperimentDefaults };
};
