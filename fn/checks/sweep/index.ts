/** What Katib admits, and what then keeps the search from getting anywhere. */
import { decodeExperiment } from '../../katib/job-types';
import { mapAt } from '../../text/json';
import { type Check, findingsOf } from '../check';
import { conditions } from './conditions';
import { filters } from './filters';
import { suggestions } from './suggestions';
import { checkpoints } from './trials';

const RULES = [suggestions, checkpoints, conditions, filters];

export const doomedSweeps: Check = function* ({ inventory }) {
  for (const experiment of inventory.active(inventory.experiments)) {
    const { value, losses } = decodeExperiment(experiment.source);
    if (losses.some(({ kind }) => kind === 'unreadable')) continue;
    yield* findingsOf(RULES, { experiment, spec: mapAt(value, 'spec'), inventory });
  }
};
