/** The user's own sidecars, which never end by themselves. */
import { experiment, IMAGE, type Scenarios, SUCCEEDS } from '../player/scenario';

const helper = (name, script) => ({ name, image: IMAGE, command: ['sh', '-c', script] });
const idler = (name) => helper(name, 'trap exit TERM; sleep 3600 & wait');

export const scenarios: Scenarios = {
  'one added and one promoted, collector container': {
    experiment: experiment({ others: [idler('promoted')] }),
    config: {
      sidecars: { add: [idler('added')], promote: ['promoted'] },
      collector: { mode: 'container' },
    },
    verdicts: { edition2: SUCCEEDS, edition1: SUCCEEDS },
  },

  // The pod lasts for all of its grace period.
  'a helper that ignores SIGTERM': {
    experiment: experiment({
      others: [helper('slow', 'trap "" TERM; sleep 3600')],
      pod: { terminationGracePeriodSeconds: 2 },
    }),
    config: { sidecars: { promote: ['slow'] } },
    mesh: false,
    verdicts: {
      edition2: { ...SUCCEEDS, gracePeriod: 2 },
      edition1: { ...SUCCEEDS, gracePeriod: 60 },
    },
  },
};
