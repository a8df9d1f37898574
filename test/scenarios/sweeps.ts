/** Many trials that end at once, where a race would show. */
import { experiment, PARAMETER, type Scenarios } from '../player/scenario';

const sweep = (maxTrialCount) =>
  experiment({
    container: { command: ['echo', `accuracy=${PARAMETER}`] },
    spec: {
      maxTrialCount,
      parallelTrialCount: 10,
      parameters: [
        { name: 'rate', parameterType: 'double', feasibleSpace: { min: '0.1', max: '0.9' } },
      ],
    },
  });
const allSucceed = (observed) => ({ trial: 'Succeeded', observed, metrics: { accuracy: 'rate' } });

export const scenarios: Scenarios = {
  'ten instant trials, collector container': {
    experiment: sweep(10),
    config: { collector: { mode: 'container' } },
    mesh: false,
    verdicts: { hydrated: allSucceed(10) },
  },

  '100 instant trials, ten at a time': {
    experiment: sweep(100),
    onRequest: 'load',
    only: 'real',
    verdicts: { hydrated: allSucceed(100) },
  },
};
