/** Experiments that Katib admits, but whose search then gets no suggestions, no metrics or no finished trial. */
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

export const searchesThatFailAfterAdmission: Check = function* ({ inventory }) {
  for (const experiment of inventory.active(inventory.experiments)) {
    const { value, losses } = decodeExperiment(experiment.source);
    // An Experiment that cannot be decoded is not admitted, which another check reports.
    if (losses.some(({ kind }) => kind === 'unreadable')) continue;
    yield* runAll(RULES, { experiment, spec: mapAt(value, 'spec'), inventory });
  }
};
