/** The rows of JOB_KINDS for the jobs of Kubeflow's training-operator and mpi-operator. */
import { buildTemplateDefaults } from '../katib/defaults';
import type { JobKind, PodTemplates } from './job-kind-fields';
import {
  JOB_ROLE,
  mpiV1Labels,
  mpiV2Labels,
  trainingController,
  type TrainingRules,
} from './training-operator';

const KATIB_DEFAULTS = buildTemplateDefaults('Succeeded', { [JOB_ROLE]: 'master' });
const MPI_WORKER_PATHS = /\.Worker\./;

/** These jobs have a pod template for each replica type, in a map such as `spec.tfReplicaSpecs`. */
function replicaSpecs(prefix: string, rules: TrainingRules): PodTemplates {
  return {
    patterns: [`spec.${prefix}ReplicaSpecs.*.template`],
    controller: trainingController(rules),
  };
}

export const TRAINING_OPERATOR_KINDS: readonly JobKind[] = [
  {
    group: 'kubeflow.org',
    kind: 'TFJob',
    pods: replicaSpecs('tf', {
      restartPolicy: 'Never',
      firstWorkerCanBeMaster: true,
      serverTypes: ['ps', 'evaluator'],
      awaitedWorkers: (spec) => (spec.successPolicy === 'AllWorkers' ? 'all' : 'first'),
    }),
    trainerContainer: 'tensorflow',
    katibDefaults: KATIB_DEFAULTS,
  },
  {
    group: 'kubeflow.org',
    kind: 'PyTorchJob',
    pods: replicaSpecs('pytorch', {
      restartPolicy: 'OnFailure',
      firstWorkerCanBeMaster: true,
      awaitedWorkers: (spec) => (spec.elasticPolicy ? 'any' : 'all'),
    }),
    trainerContainer: 'pytorch',
    katibDefaults: KATIB_DEFAULTS,
    usesRandomPorts: true,
  },
  {
    group: 'kubeflow.org',
    kind: 'XGBoostJob',
    pods: replicaSpecs('xgb', { restartPolicy: 'Never' }),
    trainerContainer: 'xgboost',
    katibDefaults: KATIB_DEFAULTS,
    usesRandomPorts: true,
  },
  {
    group: 'kubeflow.org',
    kind: 'MPIJob',
    version: 'v2beta1',
    pods: {
      ...replicaSpecs('mpi', {
        restartPolicy: 'Never',
        launcherIsJob: true,
        labels: mpiV2Labels,
        serverTypes: ['worker'],
      }),
      serverPaths: MPI_WORKER_PATHS,
    },
    katibDefaults: KATIB_DEFAULTS,
    usesRandomPorts: true,
  },
  {
    group: 'kubeflow.org',
    kind: 'MPIJob',
    pods: {
      ...replicaSpecs('mpi', {
        restartPolicy: 'Never',
        labels: mpiV1Labels,
        serverTypes: ['worker'],
      }),
      serverPaths: MPI_WORKER_PATHS,
    },
    katibDefaults: KATIB_DEFAULTS,
    usesRandomPorts: true,
  },
  {
    group: 'kubeflow.org',
    kind: 'PaddleJob',
    pods: replicaSpecs('paddle', { restartPolicy: 'OnFailure' }),
    trainerContainer: 'paddle',
    usesRandomPorts: true,
  },
  {
    group: 'kubeflow.org',
    kind: 'JAXJob',
    pods: replicaSpecs('jax', { restartPolicy: 'Never', firstWorkerCanBeMaster: true }),
    trainerContainer: 'jax',
    usesRandomPorts: true,
  },
];
