import { bypassesAdmission } from '../../katib/admission';
import type { Check } from '../check';
import { collector } from './collector';
import { algorithms, counts, name, objective, searchSpace } from './experiment';
import { templateFields, templateText, trialParameters } from './template';

const RULES = [
  name,
  counts,
  objective,
  algorithms,
  searchSpace,
  templateFields,
  trialParameters,
  templateText,
  collector,
];

/** What Katib's validating webhook would refuse. Where an Experiment bypasses it, we are all that is left. */
export const admission: Check = function* ({ inventory, config }) {
  for (const experiment of inventory.active(inventory.experiments)) {
    const severity = bypassesAdmission(experiment, config) ? 'error' : 'warning';
    for (const rule of RULES)
      for (const found of rule(experiment, inventory)) yield { ...found, severity };
  }
};
