/** What each family of controllers makes of a pod template. */
import {
  at,
  isAbsent,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  numberAt,
  type Path,
  stringAt,
} from '../text/json';
import type { Bearing, Pod, Replica, RestartPolicy } from './pod';

/** `path` leads from the job to the pod template. */
export type Controller = (
  job: JsonMap,
  path: Path,
) => Pick<Pod, 'replicas' | 'lateLabels' | 'restartPolicy' | 'mayRetry'>;

export const JOB_ROLE = 'training.kubeflow.org/job-role';
export const JOB_INDEX = 'batch.kubernetes.io/job-completion-index';
export const JOBSET_JOB = 'jobset.sigs.k8s.io/replicatedjob-name';

const JOB_LABELS = ['batch.kubernetes.io/*', 'job-name', 'controller-uid'];
export const JOBSET_LABELS = [...JOB_LABELS, 'jobset.sigs.k8s.io/*'];
const TRAINING_LABELS = ['training.kubeflow.org/job-name', 'training.kubeflow.org/operator-name'];
const LEADERS = ['master', 'chief', 'launcher'];
const MOST_REPLICAS = 256;

export const UNKNOWN_REPLICAS: Replica[] = [{ labels: {}, bearing: 'unsure' }];

/** Indexes to stand for a number of replicas. A count that is a trial parameter may be several. */
export function replicaIndexes(count: Json | undefined): number[] {
  const length =
    typeof count === 'string' ? 2 : Math.min(Math.max(numberAt(count) ?? 1, 1), MOST_REPLICAS);
  return Array.from({ length: length || 1 }, (_, index) => index);
}

function policyOf(policy: Json | undefined): RestartPolicy {
  return policy === 'OnFailure' || policy === 'Always' ? policy : 'Never';
}

/** For a template that has the restart policy in its own spec, beside a `backoffLimit`. */
function retriesOf(job: JsonMap, path: Path, fallback: RestartPolicy) {
  const restartPolicy = policyOf(at(job, ...path, 'spec', 'restartPolicy') ?? fallback);
  const limit = at(job, ...path.slice(0, -1), 'backoffLimit');
  return { restartPolicy, mayRetry: restartPolicy !== 'Never' || limit !== 0 };
}

/** A success policy lets a Job succeed while some of its pods still run. */
function bearingInJob(spec: Json | undefined): Bearing {
  return isAbsent(at(spec, 'successPolicy')) ? 'awaited' : 'unsure';
}

/** By default a JobSet waits for all of its jobs. */
export function bearingInJobSet(spec: Json | undefined, job: Json | undefined): Bearing {
  const targets = listAt(spec, 'successPolicy', 'targetReplicatedJobs');
  const isTarget = targets.length === 0 || targets.some((name) => name === at(job, 'name'));
  return isTarget && at(spec, 'successPolicy', 'operator') !== 'Any' && at(job, 'replicas') !== 0
    ? bearingInJob(at(job, 'template', 'spec'))
    : 'unsure';
}

export const jobController: Controller = (job, path) => ({
  replicas: [{ labels: {}, bearing: bearingInJob(job.spec) }],
  lateLabels: JOB_LABELS,
  ...retriesOf(job, path, 'Never'),
});

export const jobSetController: Controller = (job, path) => ({
  replicas: [
    {
      labels: { [JOBSET_JOB]: stringAt(job, ...path.slice(0, 3), 'name') ?? '' },
      bearing: bearingInJobSet(job.spec, at(job, ...path.slice(0, 3))),
    },
  ],
  lateLabels: JOBSET_LABELS,
  ...retriesOf(job, path, 'OnFailure'),
});

export const unknownController: Controller = (job, path) => ({
  replicas: UNKNOWN_REPLICAS,
  lateLabels: ['*'],
  ...retriesOf(job, path, 'Never'),
});

export interface TrainingRules {
  /** Where the replica spec gives none. */
  restartPolicy: RestartPolicy;
  /** In a job with no Master, Chief or Launcher, worker 0 has the master's role. */
  firstWorkerLeads?: true;
  /** A label that holds the replica type. It beats the master's role, if it is that label. */
  typeLabel?: string;
  /** The replica types that run until the job has ended. */
  servers?: string[];
  /** Which workers a job with no leader waits for, given its spec. By default, all. */
  awaitedWorkers?: (spec: JsonMap) => 'all' | 'first' | 'any';
}

/** Training operators take the restart policy from the replica spec, and retry `ExitCode` with a new pod. */
export function trainingOperator(rules: TrainingRules): Controller {
  return (job, path) => {
    const spec = mapAt(job, ...path.slice(0, 3));
    const type = String(path[2]).toLowerCase();
    const leaders = Object.keys(mapAt(job, ...path.slice(0, 2)))
      .map((name) => name.toLowerCase())
      .filter((name) => LEADERS.includes(name));
    const hasLeader = leaders.length > 0;
    const leads = (index: number) =>
      LEADERS.includes(type) ||
      (rules.firstWorkerLeads && !hasLeader && type === 'worker' && index === 0);
    const bearing = (index: number): Bearing => {
      if (rules.servers?.includes(type)) return 'outlived';
      if (spec.replicas === 0) return 'unsure';
      if (hasLeader) return leaders.length === 1 && leaders.includes(type) ? 'awaited' : 'unsure';
      const awaited = rules.awaitedWorkers?.(mapAt(job, 'spec')) ?? 'all';
      return awaited === 'all' || (awaited === 'first' && index === 0) ? 'awaited' : 'unsure';
    };
    const restartPolicy = policyOf(spec.restartPolicy ?? rules.restartPolicy);
    return {
      replicas: replicaIndexes(spec.replicas).map((index) => ({
        bearing: bearing(index),
        labels: {
          'training.kubeflow.org/replica-type': type,
          'training.kubeflow.org/replica-index': String(index),
          ...(leads(index) && { [JOB_ROLE]: 'master' }),
          ...(rules.typeLabel && { [rules.typeLabel]: type }),
        },
      })),
      lateLabels: TRAINING_LABELS,
      restartPolicy,
      mayRetry: restartPolicy !== 'Never' || spec.restartPolicy === 'ExitCode',
    };
  };
}
