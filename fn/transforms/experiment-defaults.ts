import { bypassesAdmission } from '../katib/admission';
import { fillExperimentDefaults } from '../workloads/defaults';
import type { Transform } from './transform';

/**
 * Katib's controller counts on the defaults that Katib's webhook fills in. An Experiment that bypasses
 * the webhook gets those defaults here.
 */
export const addExperimentDefaults: Transform = function* ({ inventory, config }) {
  for (const resource of inventory.editableAmong(inventory.experiments)) {
    if (!bypassesAdmission(resource, inventory, config)) continue;
    yield { resource, edit: fillExperimentDefaults };
  }
};
