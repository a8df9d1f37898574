/** What each family of controllers makes of a pod template. */
import { at, type Json, type JsonMap, mapAt, numberAt, type Path, stringAt } from '../text/json';
import type { Pod, RestartPolicy } from './pod';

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

export const jobController: Controller = (job, path) => ({
  replicas: [{}],
  lateLabels: JOB_LABELS,
  ...retriesOf(job, path, 'Never'),
});

export const jobSetController: Controller = (job, path) => ({
  replicas: [{ [JOBSET_JOB]: stringAt(job, ...path.slice(0, 3), 'name') ?? '' }],
  lateLabels: JOBSET_LABELS,
  ...retriesOf(job, path, 'OnFailure'),
});

export const unknownController: Controller = (job, path) => ({
  replicas: [{}],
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
}

/** Training operators take the restart policy from the replica spec, and retry `ExitCode` with a new pod. */
export function trainingOperator(rules: TrainingRules): Controller {
  return (job, path) => {
    const spec = mapAt(job, ...path.slice(0, 3));
    const type = String(path[2]).toLowerCase();
    const hasLeader = Object.keys(mapAt(job, ...path.slice(0, 2))).some((name) =>
      LEADERS.includes(name.toLowerCase()),
    );
    const leads = (index: number) =>
      LEADERS.includes(type) ||
      (rules.firstWorkerLeads && !hasLeader && type === 'worker' && index === 0);
    const restartPolicy = policyOf(spec.restartPolicy ?? rules.restartPolicy);
    return {
      replicas: replicaIndexes(spec.replicas).map((index) => ({
        'training.kubeflow.org/replica-type': type,
        'training.kubeflow.org/replica-index': String(index),
        ...(leads(index) && { [JOB_ROLE]: 'master' }),
        ...(rules.typeLabel && { [rules.typeLabel]: type }),
      })),
      lateLabels: TRAINING_LABELS,
      restartPolicy,
      mayRetry: restartPolicy !== 'Never' || spec.restartPolicy === 'ExitCode',
    };
  };
}
