/** The collector ends training that does badly: it has to find the trainer as the main process's only child. */
import { databaseAway } from '../player/disturbances';
import {
  CLASSIC,
  collecting,
  EARLY_STOPPING,
  EXPERIMENT,
  experiment,
  job,
  METRIC,
  RATE,
  type Scenarios,
  TRAIN,
} from '../player/scenario';

const FILE = '/output/metrics.txt';
const DOES_BADLY = 'echo accuracy=0.125; echo accuracy=0.25; exec sleep 3600';
const STOPPED = { job: 'Succeeded', metrics: { accuracy: '0.125..0.25' } };
const SECOND_IS_STOPPED = { ...STOPPED, trial: 'Succeeded, EarlyStopped', trainings: 2 };

/** The first trial sets the median, and the second does `next`. */
const twoTrials = (parts = Object.create(null), next = DOES_BADLY) => ({
  experiment: experiment({
    ...parts,
    spec: { ...EARLY_STOPPING, maxTrialCount: 2, ...parts.spec },
  }),
  training: `${parts.spec ? `exec >${FILE}` : ''}
    if [ "$attempt" = 1 ]; then echo ${METRIC}; pause; else ${next}; fi`,
});

export const scenarios: Scenarios = {
  'a native proxy': {
    ...twoTrials(),
    verdicts: { hydrated: SECOND_IS_STOPPED, unmeshed: SECOND_IS_STOPPED },
  },

  'a classic proxy, a File, and a script of several lines': {
    ...twoTrials({
      metadata: CLASSIC,
      spec: collecting('File', { path: FILE, kind: 'File' }),
      container: { command: ['/bin/sh', '-c', `echo starting\nexec ${TRAIN} ${RATE}\n`] },
    }),
    config: { istio: { mode: 'wrap' } },
    verdicts: { hydrated: SECOND_IS_STOPPED },
  },

  'a trainer with children, in a pipeline': {
    ...twoTrials(
      { container: { command: ['sh', '-c', `${TRAIN} ${RATE} | cat`] } },
      `trap 'tell SIGTERM; exit 1' TERM
      sleep 3600 & setsid sleep 3600 &
      echo accuracy=0.125; echo accuracy=0.25; wait`,
    ),
    verdicts: { policy: { ...SECOND_IS_STOPPED, told: ['SIGTERM'] } },
  },

  'the database manager is away when the trial is stopped': {
    experiment: experiment({ spec: { ...EARLY_STOPPING, maxTrialCount: 2 } }),
    training: `if [ "$attempt" = 1 ]; then echo ${METRIC}; else pause; ${DOES_BADLY}; fi`,
    disturb: databaseAway(20),
    onRequest: 'database',
    verdicts: { policy: SECOND_IS_STOPPED },
  },

  // Under its default filter, Katib's collector dies on such a line when it has rules.
  'a metric that is no number': {
    ...twoTrials({}, `echo accuracy=nan; pause; echo ${METRIC}`),
    only: 'real',
    verdicts: { policy: { trial: 'Succeeded', job: 'Succeeded', trainings: 2 } },
  },

  'a failure stays a failure': {
    ...twoTrials({}, 'pause; exit 3'),
    verdicts: { hydrated: { trial: 'Succeeded, Failed', job: 'Failed', metrics: {} } },
  },

  'a Trial with rules of its own': {
    experiment: experiment({ spec: EARLY_STOPPING }),
    companions: [
      {
        apiVersion: 'kubeflow.org/v1beta1',
        kind: 'Trial',
        metadata: {
          name: `${EXPERIMENT}-own`,
          labels: { 'katib.kubeflow.org/experiment': EXPERIMENT },
        },
        spec: {
          objective: { type: 'maximize', objectiveMetricName: 'accuracy' },
          parameterAssignments: [{ name: 'rate', value: '0.1' }],
          metricsCollector: { collector: { kind: 'StdOut' } },
          primaryContainerName: 'trainer',
          earlyStoppingRules: [
            { name: 'accuracy', value: '0.5', comparison: 'less', startStep: 2 },
          ],
          runSpec: {
            ...job({ container: { command: [TRAIN] } }),
            metadata: { name: `${EXPERIMENT}-own` },
          },
        },
      },
    ],
    training: DOES_BADLY,
    only: 'stand-ins',
    verdicts: { hydrated: { ...STOPPED, trial: 'EarlyStopped' } },
  },
};
