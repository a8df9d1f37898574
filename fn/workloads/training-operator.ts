/** What training-operator 1.9 and mpi-operator 0.8 make of a replica spec. */
import { type JsonMap, mapAt, numberAt } from '../text/json';
import { type Controller, countOf, JOB_LABELS, policyOf, replicaIndexes } from './controllers';
import type { Dependence, RestartPolicy } from './pod';

export const JOB_ROLE = 'training.kubeflow.org/job-role';
export const REPLICA_TYPE = 'training.kubeflow.org/replica-type';
export const REPLICA_INDEX = 'training.kubeflow.org/replica-index';

const TRAINING_LABELS = ['training.kubeflow.org/job-name', 'training.kubeflow.org/operator-name'];
const LEADERS = ['master', 'chief', 'launcher'];

export interface TrainingReplica {
  /** In lower case, as labels have it. */
  type: string;
  index: number;
  /** It has the master's role. */
  leads: boolean;
}

export interface TrainingRules {
  /** Where the replica spec gives none. */
  restartPolicy: RestartPolicy;
  /** In a job with no Master, Chief or Launcher, worker 0 has the master's role. */
  firstWorkerLeads?: true;
  /** A Job runs the launcher, which then defaults to OnFailure and is retried under any policy. */
  launcherIsJob?: true;
  /** Where they are not the usual ones. */
  labels?: (replica: TrainingReplica, spec: JsonMap) => JsonMap;
  /** The replica types that run until the job has ended. */
  servers?: string[];
  /** Which workers a job with no leader waits for, given its spec. By default, all. */
  awaitedWorkers?: (spec: JsonMap) => 'all' | 'first' | 'any';
}

function usualLabels({ type, index, leads }: TrainingReplica): JsonMap {
  return {
    [REPLICA_TYPE]: type,
    [REPLICA_INDEX]: String(index),
    ...(leads && { [JOB_ROLE]: 'master' }),
  };
}

/** The restart policy comes from the replica spec, and `ExitCode` is retried with a new pod. */
export function trainingOperator(rules: TrainingRules): Controller {
  return (job, path) => {
    const jobSpec = mapAt(job, 'spec');
    const spec = mapAt(job, ...path.slice(0, 3));
    const type = String(path[2]).toLowerCase();
    const count = countOf(spec.replicas);
    const leaders = Object.keys(mapAt(job, ...path.slice(0, 2)))
      .map((name) => name.toLowerCase())
      .filter((name) => LEADERS.includes(name));
    const leads = (index: number) =>
      leaders.length > 0
        ? leaders.includes(type)
        : rules.firstWorkerLeads === true && type === 'worker' && index === 0;
    const dependence = (index: number): Dependence => {
      if (rules.servers?.includes(type)) return 'outlived';
      // Of two leaders, either ends the job.
      if (count === 0 || leaders.length > 1) return 'unsure';
      if (leaders.length > 0) return leads(index) ? 'awaited' : 'unsure';
      const awaited = rules.awaitedWorkers?.(jobSpec) ?? 'all';
      return awaited === 'all' || (awaited === 'first' && index === 0) ? 'awaited' : 'unsure';
    };
    const isJob = rules.launcherIsJob === true && type === 'launcher';
    const restartPolicy = policyOf(
      spec.restartPolicy ?? (isJob ? 'OnFailure' : rules.restartPolicy),
    );
    const backoffLimit = numberAt(jobSpec, 'runPolicy', 'backoffLimit');
    const isRecreated = isJob ? backoffLimit !== 0 : spec.restartPolicy === 'ExitCode';
    return {
      replicas: replicaIndexes(count).map((index) => ({
        labels: (rules.labels ?? usualLabels)({ type, index, leads: leads(index) }, jobSpec),
        dependence: dependence(index),
      })),
      count,
      lateLabels: [...TRAINING_LABELS, ...(isJob ? JOB_LABELS : [])],
      restartPolicy,
      mayRetry: restartPolicy !== 'Never' || isRecreated,
      backoffLimit,
    };
  };
}

/** training-operator numbers no MPI pod. */
export function mpiV1Labels({ type, leads }: TrainingReplica): JsonMap {
  return { [REPLICA_TYPE]: type, ...(leads && { [JOB_ROLE]: 'master' }) };
}

/** mpi-operator has the type as the role, and a launcher that also works takes index 0. */
export function mpiV2Labels({ type, index, leads }: TrainingReplica, spec: JsonMap): JsonMap {
  const launcherWorks = spec.runLauncherAsWorker === true;
  const number = launcherWorks && !leads ? index + 1 : index;
  return {
    [JOB_ROLE]: type,
    ...((launcherWorks || !leads) && { [REPLICA_INDEX]: String(number) }),
  };
}
