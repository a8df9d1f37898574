/** What Kubernetes' own controllers make of a pod template, and what we take unknown ones to. */
import {
  at,
  isAbsent,
  type Json,
  type JsonMap,
  listAt,
  numberAt,
  type Path,
  stringAt,
} from '../text/json';
import type { Dependence, Pod, Replica, RestartPolicy } from './pod';

/** `path` leads from the job to the pod template. */
export type Controller = (
  job: JsonMap,
  path: Path,
) => Pick<Pod, 'replicas' | 'count' | 'lateLabels' | 'restartPolicy' | 'mayRetry' | 'backoffLimit'>;

export const JOB_INDEX = 'batch.kubernetes.io/job-completion-index';
export const JOBSET_JOB = 'jobset.sigs.k8s.io/replicatedjob-name';

export const JOB_LABELS = ['batch.kubernetes.io/*', 'job-name', 'controller-uid'];
export const JOBSET_LABELS = [...JOB_LABELS, 'jobset.sigs.k8s.io/*'];
export const UNKNOWN_REPLICAS: Replica[] = [{ labels: {}, dependence: 'unsure' }];
const MOST_REPLICAS = 256;

/** A count that is a trial parameter may be several. */
export function countOf(field: Json | undefined, fallback = 1): number {
  return typeof field === 'string' ? 2 : (numberAt(field) ?? fallback);
}

/** Indexes to stand for a number of replicas: at least one, so that every template has labels. */
export function replicaIndexes(count: number): number[] {
  const length = Math.min(Math.max(count, 1), MOST_REPLICAS) || 1;
  return Array.from({ length }, (_, index) => index);
}

export function policyOf(policy: Json | undefined): RestartPolicy {
  return policy === 'OnFailure' || policy === 'Always' ? policy : 'Never';
}

/** For a template that has the restart policy in its own spec, beside a `backoffLimit`. */
function retriesOf(job: JsonMap, path: Path, fallback: RestartPolicy) {
  const restartPolicy = policyOf(at(job, ...path, 'spec', 'restartPolicy') ?? fallback);
  const spec = at(job, ...path.slice(0, -1));
  const limit = at(spec, 'backoffLimitPerIndex') ?? at(spec, 'backoffLimit');
  const backoffLimit = numberAt(spec, 'backoffLimit');
  return { restartPolicy, mayRetry: restartPolicy !== 'Never' || limit !== 0, backoffLimit };
}

/** How many pods a Job runs at once. */
export function countInJob(spec: Json | undefined): number {
  return Math.min(countOf(at(spec, 'parallelism')), countOf(at(spec, 'completions'), Infinity));
}

/** A success policy lets a Job succeed while some of its pods still run. */
function dependenceInJob(spec: Json | undefined): Dependence {
  return isAbsent(at(spec, 'successPolicy')) ? 'awaited' : 'unsure';
}

/** By default a JobSet waits for all of its jobs. */
export function dependenceInJobSet(spec: Json | undefined, job: Json | undefined): Dependence {
  const targets = listAt(spec, 'successPolicy', 'targetReplicatedJobs');
  const isTarget = targets.length === 0 || targets.some((name) => name === at(job, 'name'));
  return isTarget && at(spec, 'successPolicy', 'operator') !== 'Any' && at(job, 'replicas') !== 0
    ? dependenceInJob(at(job, 'template', 'spec'))
    : 'unsure';
}

export const jobController: Controller = (job, path) => ({
  replicas: [{ labels: {}, dependence: dependenceInJob(job.spec) }],
  count: countInJob(job.spec),
  lateLabels: JOB_LABELS,
  ...retriesOf(job, path, 'Never'),
});

export const jobSetController: Controller = (jobSet, path) => {
  const job = at(jobSet, ...path.slice(0, 3));
  const labels = { [JOBSET_JOB]: stringAt(job, 'name') ?? '' };
  const { mayRetry, ...retries } = retriesOf(jobSet, path, 'OnFailure');
  return {
    replicas: [{ labels, dependence: dependenceInJobSet(jobSet.spec, job) }],
    count: countOf(at(job, 'replicas')) * countInJob(at(job, 'template', 'spec')),
    lateLabels: JOBSET_LABELS,
    ...retries,
    mayRetry: mayRetry || countOf(at(jobSet, 'spec', 'failurePolicy', 'maxRestarts'), 0) > 0,
  };
};

/** Most controllers keep the count beside the template, under one of a few names. */
export const unknownController: Controller = (job, path) => ({
  replicas: UNKNOWN_REPLICAS,
  count: Math.max(
    ...['replicas', 'maxReplicas', 'parallelism'].map((field) =>
      countOf(at(job, ...path.slice(0, -1), field)),
    ),
  ),
  lateLabels: ['*'],
  ...retriesOf(job, path, 'Never'),
});
