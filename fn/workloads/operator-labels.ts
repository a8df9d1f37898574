/** The labels that controllers add to pods at run time, on which `primaryPodLabels` usually rests. */
import { at, type Json, type JsonMap, mapAt, numberAt, type Path, stringAt } from '../text/json';
import type { JobKind } from './job-kinds';
import { ANY_LABEL, type Pod } from './pod';

export const JOBSET_JOB = 'jobset.sigs.k8s.io/replicatedjob-name';
export const JOBSET_RUNTIME_LABELS =
  /^(?:batch\.kubernetes\.io\/|jobset\.sigs\.k8s\.io\/|job-name$|controller-uid$)/;
const JOB_RUNTIME_LABELS = /^(?:batch\.kubernetes\.io\/|job-name$|controller-uid$)/;
const TRAINING_RUNTIME_LABELS = /^training\.kubeflow\.org\/(?:job-name|operator-name)$/;
const LEADERS = ['master', 'chief', 'launcher'];
const MOST_REPLICAS = 256;

/** `path` leads from the job to the pod template. */
export function operatorLabels(
  kind: JobKind,
  job: JsonMap,
  path: Path,
): Pick<Pod, 'replicas' | 'runtimeLabels'> {
  switch (kind.controller) {
    case 'job':
      return { replicas: [{}], runtimeLabels: JOB_RUNTIME_LABELS };
    case 'jobset':
      return {
        replicas: [{ [JOBSET_JOB]: stringAt(job, ...path.slice(0, 3), 'name') ?? '' }],
        runtimeLabels: JOBSET_RUNTIME_LABELS,
      };
    case 'training':
      return {
        replicas: trainingReplicas(kind, job, path),
        runtimeLabels: TRAINING_RUNTIME_LABELS,
      };
    case undefined:
      return { replicas: [{}], runtimeLabels: ANY_LABEL };
  }
}

/** Indexes to stand for a number of replicas. A count that is a trial parameter may be several. */
export function replicaIndexes(count: Json | undefined): number[] {
  const length =
    typeof count === 'string' ? 2 : Math.min(Math.max(numberAt(count) ?? 1, 1), MOST_REPLICAS);
  return Array.from({ length: length || 1 }, (_, index) => index);
}

function trainingReplicas({ kind }: JobKind, job: JsonMap, path: Path): JsonMap[] {
  const type = String(path[2]).toLowerCase();
  const hasLeader = Object.keys(mapAt(job, ...path.slice(0, 2))).some((name) =>
    LEADERS.includes(name.toLowerCase()),
  );
  const isMpi = kind === 'MPIJob';
  const isMpiV2 = isMpi && job.apiVersion === 'kubeflow.org/v2beta1';
  const firstWorkerLeads = !hasLeader && type === 'worker' && !isMpi && kind !== 'XGBoostJob';
  return replicaIndexes(at(job, ...path.slice(0, 3), 'replicas')).map((index) => {
    const leads = LEADERS.includes(type) || (firstWorkerLeads && index === 0);
    const role = isMpiV2 ? type : leads ? 'master' : undefined;
    return {
      'training.kubeflow.org/replica-type': type,
      'training.kubeflow.org/replica-index': String(index),
      ...(role && { 'training.kubeflow.org/job-role': role }),
      ...(isMpi && !isMpiV2 && { 'mpi-job-role': type }),
    };
  });
}
