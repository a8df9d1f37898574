/** The kinds whose collector is ours by way of Katib's webhook, with pods that do not talk to each other. */
import { databaseAway } from '../player/disturbances';
import { operatorExperiment, pipelineRun, trainJob, workflow } from '../player/operator-jobs';
import {
  FAILS,
  forEach,
  METRIC,
  POD_RANGE,
  type Scenarios,
  STRICT_MTLS,
  SUCCEEDS,
  TRAIN,
  TRAINING,
} from '../player/scenario';
import { until } from '../player/waiting';

const INSTANT = ['echo', METRIC];
const workerZero = (parts) => ({ experiment: operatorExperiment('TFJob', { Worker: 2 }, parts) });

/** Each with its number of pods that train, given their command. */
const KINDS = {
  'a TrainJob on one node': [1, (command) => trainJob(1, { command })],
  'a TrainJob on two nodes': [2, (command) => trainJob(2, { command })],
  'a TFJob whose worker 0 is primary': [2, (command) => workerZero(running(command))],
  'a Workflow': [1, (command) => workflow({ ...running(command), prepares: true })],
  'a PipelineRun': [1, (command) => pipelineRun(running(command))],
};
const running = (command) => ({ container: command && { command } });

/** A TrainJob's pods may have to reach each other, which strict mTLS allows only with the bypass. */
const underStrictMtls = ({ experiment, companions = [] }) => ({
  experiment,
  companions: [...companions, STRICT_MTLS],
  config: { istio: { workerBypass: [POD_RANGE] } },
});

export const scenarios: Scenarios = {
  ...forEach(Object.entries(KINDS), ([kind, [trainings, sourceOf]]) => ({
    [`${kind}, with training that ends at once`]: {
      ...underStrictMtls(sourceOf(INSTANT)),
      verdicts: {
        hydrated: { ...SUCCEEDS, trainings: 0, collector: 'container', proxy: 'native' },
      },
    },

    [`${kind}, while the database manager is away for 75 s`]: {
      ...underStrictMtls(sourceOf(undefined)),
      // Only the primary pod pauses: a second node's name ends in 1.
      training: `echo ${METRIC}; case $(uname -n) in *-node-0-1 | *-worker-1) ;; *) pause ;; esac`,
      disturb: databaseAway(75),
      onRequest: 'database',
      verdicts: { hydrated: { ...SUCCEEDS, trainings } },
    },
  })),

  ...forEach(Object.entries({ Workflow: workflow, PipelineRun: pipelineRun }), ([kind, of]) => ({
    [`a ${kind} whose training fails`]: {
      ...of(),
      training: `echo ${METRIC}; exit 3`,
      mesh: false,
      verdicts: { hydrated: { ...FAILS, trainings: 1 } },
    },
  })),

  'a PipelineRun whose step is a script': {
    ...pipelineRun({ step: { command: undefined, script: `${TRAIN} 'a b'\necho accuracy=0.5` } }),
    mesh: false,
    verdicts: { hydrated: { ...SUCCEEDS, args: ['a b'], metrics: { accuracy: '0.5..0.75' } } },
  },

  "a TrainJob with the runtime's OnFailure and a backoffLimit of 0": {
    ...trainJob(1, { job: { backoffLimit: 0 } }),
    verdicts: { hydrated: SUCCEEDS },
  },

  // An entry in jobKinds overrides the table, so this PyTorchJob is read as any unknown kind is.
  'a kind from jobKinds, whose trainer fails once under an OnFailure beside its template': {
    experiment: operatorExperiment(
      'PyTorchJob',
      { Master: 1 },
      { restartPolicy: 'OnFailure', pod: { restartPolicy: undefined } },
    ),
    config: {
      jobKinds: [
        {
          group: 'kubeflow.org',
          kind: 'PyTorchJob',
          podTemplates: ['pytorchReplicaSpecs.*.template'],
        },
      ],
    },
    training: `[ "$attempt" = 1 ] && exit 1; echo ${METRIC}`,
    verdicts: { hydrated: { ...SUCCEEDS, trainings: 2 } },
  },

  // The chief decides the job's success, and the evaluator ends only after that.
  "the primary pod is a TFJob's evaluator": {
    experiment: operatorExperiment(
      'TFJob',
      { Chief: 1, Evaluator: 1 },
      { template: { primaryPodLabels: { 'training.kubeflow.org/replica-type': 'evaluator' } } },
    ),
    training: `case $(uname -n) in *evaluator*) ${TRAINING} ;; esac`,
    async disturb(run) {
      await until('the job to succeed', () => run.jobCondition === 'Succeeded');
      await run.resume();
    },
    verdicts: {
      unmeshed: { ...SUCCEEDS, trainings: 2 },
      hydrated: { ...SUCCEEDS, trainings: 2 },
    },
  },
};
