/** The user's own sidecars, which never end by themselves. */
import { experiment, idler, type Scenarios, SUCCEEDS } from '../player/scenario';

const KATIB_CONFIG = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'katib-config', namespace: 'kubeflow' },
  data: { 'katib-config.yaml': 'runtime:\n  metricsCollectors:\n    - kind: StdOut\n' },
};

export const scenarios: Scenarios = {
  'one added and one promoted, collector container': {
    experiment: experiment({ others: [idler('promoted')] }),
    config: {
      sidecars: { add: [idler('added')], promote: ['promoted'] },
      collector: { mode: 'container' },
    },
    verdicts: { hydrated: SUCCEEDS },
  },

  // A real katib-config is shared. The stand-in takes the setting from the Experiment's label.
  'one promoted, collector webhook, with waitAllProcesses false': {
    experiment: experiment({ others: [idler('promoted')], labels: { waitAllProcesses: 'false' } }),
    companions: [KATIB_CONFIG],
    config: {
      sidecars: { promote: ['promoted'] },
      collector: { mode: 'webhook' },
    },
    only: 'stand-ins',
    verdicts: { hydrated: { ...SUCCEEDS, proxy: 'native' } },
  },

  'a helper that never ends, with no config': {
    experiment: experiment({
      others: [{ ...idler('idle'), command: ['tail', '-f', '/dev/null'] }],
    }),
    beyondPolicy: 'sidecars',
    mesh: false,
    verdicts: { hydrated: SUCCEEDS },
  },

  // The pod lasts for all of its grace period.
  'a helper that ignores SIGTERM': {
    experiment: experiment({
      others: [{ ...idler('slow'), command: ['sh', '-c', 'trap "" TERM; sleep 3600'] }],
      pod: { terminationGracePeriodSeconds: 2 },
    }),
    config: { sidecars: { promote: ['slow'] } },
    mesh: false,
    verdicts: {
      hydrated: { ...SUCCEEDS, gracePeriod: 2 },
    },
  },
};
