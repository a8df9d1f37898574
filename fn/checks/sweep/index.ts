/** Runs the rules about an Experiment's own spec, for problems that Katib admits: a search that will fail, stall or mislead. */
import { decodeExperiment } from '../../katib/job-types';
import { mapAt } from '../../text/json';
import { type Check, runAll } from '../check';
import { conditionsThatNeverHold } from './conditions';
import { metricsThatFiltersMiss } from './filters';
import { refusedBySuggestionService } from './suggestions';
import { missingCheckpointClaim } from './trials';

const RULES = [
  refusedBySuggestionService,
  missingCheckpointClaim,
  conditionsThatNeverHold,
  metricsThatFiltersMiss,
];

export const problemsWithSearches: Check = function* ({ inventory }) {
  for (const experiment of inventory.editableAmong(inventory.experiments)) {
    const { value, losses } = decodeExperiment(experiment.source);
    // An Experiment that cannot be decoded is not admitted, which another check reports.
    if (losses.some(({ kind }) => kind === 'unreadable')) continue;
    yield* runAll(RULES, { experiment, spec: mapAt(value, 'spec'), inventory });
  }
};
