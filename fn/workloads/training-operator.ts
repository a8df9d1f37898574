/** What training-operator 1.9 and mpi-operator 0.8 do with a replica spec, such as a TFJob's `Worker`. */
import { TRAINING_JOB_NAME } from '../katib/labels';
import { type JsonMap, mapAt, numberAt } from '../text/json';
import {
  type Controller,
  JOB_LABELS,
  readCount,
  replicaIndexes,
  toRestartPolicy,
} from './controllers';
import type { Dependence, RestartPolicy } from './pod';

export const JOB_ROLE = 'training.kubeflow.org/job-role';
export const REPLICA_TYPE = 'training.kubeflow.org/replica-type';
export const REPLICA_INDEX = 'training.kubeflow.org/replica-index';

const TRAINING_LABELS = [TRAINING_JOB_NAME, 'training.kubeflow.org/operator-name'];
/** The replica types that have the master's role. */
const MASTER_TYPES = ['master', 'chief', 'launcher'];

export interface TrainingReplica {
  /** The replica type, in lower case as labels have it. */
  type: string;
  index: number;
  isMaster: boolean;
}

/** The ways in which the operators' kinds of job differ. Replica types are written in lower case. */
export interface TrainingRules {
  /** The restart policy of a replica spec that gives none. */
  restartPolicy: RestartPolicy;
  /** In a job with no Master, Chief or Launcher, worker 0 has the master's role. */
  firstWorkerCanBeMaster?: true;
  /** A batch Job runs the launcher. The launcher then defaults to OnFailure, and is retried under any policy. */
  launcherIsJob?: true;
  /** The labels that the operator gives a replica, if they are not the usual ones. */
  labels?: (replica: TrainingReplica, jobSpec: JsonMap) => JsonMap;
  /** The replica types that run until the job has ended, such as parameter servers. */
  serverTypes?: string[];
  /** Which workers a job waits for if it has no Master, Chief or Launcher. By default it waits for all. */
  awaitedWorkers?: (jobSpec: JsonMap) => 'all' | 'first' | 'any';
}

export function trainingController(rules: TrainingRules): Controller {
  const labelsOf = rules.labels ?? usualLabels;
  return (job, path) => {
    const jobSpec = mapAt(job, 'spec');
    // The path is of the form `spec.tfReplicaSpecs.Worker.template`.
    const replicaSpecs = mapAt(job, ...path.slice(0, 2));
    const replicaSpec = mapAt(job, ...path.slice(0, 3));
    const type = String(path[2]).toLowerCase();
    const count = readCount(replicaSpec.replicas);
    const masterTypes = Object.keys(replicaSpecs)
      .map((name) => name.toLowerCase())
      .filter((name) => MASTER_TYPES.includes(name));

    const isMaster = (index: number) => {
      if (masterTypes.length > 0) return masterTypes.includes(type);
      return rules.firstWorkerCanBeMaster === true && type === 'worker' && index === 0;
    };
    const dependenceOf = (index: number): Dependence => {
      if (rules.serverTypes?.includes(type)) return 'outlived';
      if (count === 0) return 'unsure';
      // If a job has both a Chief and a Master, either one ends it.
      if (masterTypes.length > 1) return 'unsure';
      if (masterTypes.length === 1) return isMaster(index) ? 'awaited' : 'unsure';
      const awaited = rules.awaitedWorkers?.(jobSpec) ?? 'all';
      const isAwaited = awaited === 'all' || (awaited === 'first' && index === 0);
      return isAwaited ? 'awaited' : 'unsure';
    };

    // The operator takes the restart policy from the replica spec, and not from the pod template.
    // Under its own policy `ExitCode`, it retries with a new pod.
    const isRunByJob = rules.launcherIsJob === true && type === 'launcher';
    const defaultPolicy = isRunByJob ? 'OnFailure' : rules.restartPolicy;
    const restartPolicy = toRestartPolicy(replicaSpec.restartPolicy ?? defaultPolicy);
    const backoffLimit = numberAt(jobSpec, 'runPolicy', 'backoffLimit');
    const isRecreated = isRunByJob ? backoffLimit !== 0 : replicaSpec.restartPolicy === 'ExitCode';
    return {
      replicas: replicaIndexes(count).map((index) => ({
        labels: labelsOf({ type, index, isMaster: isMaster(index) }, jobSpec),
        dependence: dependenceOf(index),
      })),
      count,
      runTimeLabelKeys: isRunByJob ? [...TRAINING_LABELS, ...JOB_LABELS] : TRAINING_LABELS,
      restartPolicy,
      mayRetry: restartPolicy !== 'Never' || isRecreated,
      backoffLimit,
    };
  };
}

function usualLabels({ type, index, isMaster }: TrainingReplica): JsonMap {
  const labels: JsonMap = { [REPLICA_TYPE]: type, [REPLICA_INDEX]: String(index) };
  if (isMaster) labels[JOB_ROLE] = 'master';
  return labels;
}

/** training-operator gives the pods of an MPIJob no index label. */
export function mpiV1Labels({ type, isMaster }: TrainingReplica): JsonMap {
  const labels: JsonMap = { [REPLICA_TYPE]: type };
  if (isMaster) labels[JOB_ROLE] = 'master';
  return labels;
}

/**
 * mpi-operator uses the replica type as the role. The launcher has an index only if it also runs as a
 * worker. Its index is then 0, and the workers count from 1.
 */
export function mpiV2Labels({ type, index, isMaster }: TrainingReplica, jobSpec: JsonMap): JsonMap {
  const labels: JsonMap = { [JOB_ROLE]: type };
  if (jobSpec.runLauncherAsWorker === true) {
    labels[REPLICA_INDEX] = String(isMaster ? index : index + 1);
  } else if (!isMaster) {
    labels[REPLICA_INDEX] = String(index);
  }
  return labels;
}
