/** What the Job and JobSet controllers do with a pod template, and what an unknown controller is assumed to do. */
import {
  isAbsent,
  type Json,
  type JsonMap,
  listAt,
  numberAt,
  type Path,
  stringAt,
  valueAt,
} from '../text/json';
import type { Dependence, Pod, Replica, RestartPolicy } from './pod';

/** Gives the facts about a pod that depend on the job's controller. `path` leads from the job to the pod template. */
export type Controller = (
  job: JsonMap,
  path: Path,
) => Pick<
  Pod,
  'replicas' | 'count' | 'runTimeLabelKeys' | 'restartPolicy' | 'mayRetry' | 'backoffLimit'
>;

export const JOB_INDEX = 'batch.kubernetes.io/job-completion-index';
export const JOBSET_JOB = 'jobset.sigs.k8s.io/replicatedjob-name';

/** The keys of the labels that each controller adds to a pod. A final `*` stands for any text. */
export const JOB_LABELS = ['batch.kubernetes.io/*', 'job-name', 'controller-uid'];
export const JOBSET_LABELS = [...JOB_LABELS, 'jobset.sigs.k8s.io/*'];
export const UNKNOWN_REPLICAS: Replica[] = [{ labels: {}, dependence: 'unsure' }];
const MAX_LISTED_REPLICAS = 256;

/** Reads a field such as `replicas`. A string is a trial parameter, which may mean several pods, so it counts as 2. */
export function readCount(field: Json | undefined, fallback = 1): number {
  return typeof field === 'string' ? 2 : (numberAt(field) ?? fallback);
}

/** The indexes of the replicas to list for a count. There is always at least one, so that every template has labels. */
export function replicaIndexes(count: number): number[] {
  const length = Number.isNaN(count) ? 1 : Math.min(Math.max(count, 1), MAX_LISTED_REPLICAS);
  return Array.from({ length }, (_, index) => index);
}

/** Any other value than OnFailure or Always restarts no container in place, and so counts as Never. */
export function toRestartPolicy(policy: Json | undefined): RestartPolicy {
  return policy === 'OnFailure' || policy === 'Always' ? policy : 'Never';
}

function restartPolicyInPodSpec(job: JsonMap, path: Path): Json | undefined {
  return valueAt(job, ...path, 'spec', 'restartPolicy');
}

/** Reads retries as a Job has them, with `backoffLimit` beside the pod template. */
function readRetries(job: JsonMap, path: Path, writtenPolicy: Json) {
  const restartPolicy = toRestartPolicy(writtenPolicy);
  const jobSpec = valueAt(job, ...path.slice(0, -1));
  const retryLimit = valueAt(jobSpec, 'backoffLimitPerIndex') ?? valueAt(jobSpec, 'backoffLimit');
  const backoffLimit = numberAt(jobSpec, 'backoffLimit');
  return { restartPolicy, mayRetry: restartPolicy !== 'Never' || retryLimit !== 0, backoffLimit };
}

/** How many pods a Job runs at once. */
export function countParallelPods(jobSpec: Json | undefined): number {
  const parallelism = readCount(valueAt(jobSpec, 'parallelism'));
  const completions = readCount(valueAt(jobSpec, 'completions'), Infinity);
  return Math.min(parallelism, completions);
}

/** A Job waits for its pods, unless a success policy lets it succeed while some of them still run. */
function dependenceInJob(jobSpec: Json | undefined): Dependence {
  return isAbsent(valueAt(jobSpec, 'successPolicy')) ? 'awaited' : 'unsure';
}

/** A JobSet waits for all of its jobs, unless its success policy names only some, or is content with any one. */
export function dependenceInJobSet(
  jobSetSpec: Json | undefined,
  replicatedJob: Json | undefined,
): Dependence {
  const targets = listAt(jobSetSpec, 'successPolicy', 'targetReplicatedJobs');
  const isTarget =
    targets.length === 0 || targets.some((name) => name === valueAt(replicatedJob, 'name'));
  const waitsForAllTargets = valueAt(jobSetSpec, 'successPolicy', 'operator') !== 'Any';
  const hasReplicas = valueAt(replicatedJob, 'replicas') !== 0;
  if (!isTarget || !waitsForAllTargets || !hasReplicas) return 'unsure';
  return dependenceInJob(valueAt(replicatedJob, 'template', 'spec'));
}

export const jobController: Controller = (job, path) => ({
  replicas: [{ labels: {}, dependence: dependenceInJob(job.spec) }],
  count: countParallelPods(job.spec),
  runTimeLabelKeys: JOB_LABELS,
  ...readRetries(job, path, restartPolicyInPodSpec(job, path) ?? 'Never'),
});

export const jobSetController: Controller = (jobSet, path) => {
  // The path starts with `spec.replicatedJobs[INDEX]`.
  const replicatedJob = valueAt(jobSet, ...path.slice(0, 3));
  const labels = { [JOBSET_JOB]: stringAt(replicatedJob, 'name') ?? '' };
  const jobCount = readCount(valueAt(replicatedJob, 'replicas'));
  const retries = readRetries(jobSet, path, restartPolicyInPodSpec(jobSet, path) ?? 'OnFailure');
  const maxRestarts = readCount(valueAt(jobSet, 'spec', 'failurePolicy', 'maxRestarts'), 0);
  return {
    replicas: [{ labels, dependence: dependenceInJobSet(jobSet.spec, replicatedJob) }],
    count: jobCount * countParallelPods(valueAt(replicatedJob, 'template', 'spec')),
    runTimeLabelKeys: JOBSET_LABELS,
    ...retries,
    mayRetry: retries.mayRetry || maxRestarts > 0,
  };
};

/** Most controllers have the number of pods beside the pod template, in one of these fields. */
const COUNT_FIELDS = ['replicas', 'maxReplicas', 'parallelism'];

/** For a controller of which nothing is known. It may add any label, and the job may not wait for the pod. */
export const unknownController: Controller = (job, path) => {
  const parent = valueAt(job, ...path.slice(0, -1));
  // Many operators take restartPolicy from beside the template, and write it over the pod's own.
  const restartPolicy = valueAt(parent, 'restartPolicy') ?? restartPolicyInPodSpec(job, path);
  return {
    replicas: UNKNOWN_REPLICAS,
    count: Math.max(...COUNT_FIELDS.map((field) => readCount(valueAt(parent, field)))),
    runTimeLabelKeys: ['*'],
    ...readRetries(job, path, restartPolicy ?? 'Never'),
  };
};
