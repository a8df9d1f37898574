/** What the pods of Argo's steps and Tekton's tasks have in common. */
import type { Path } from '../text/json';
import { UNKNOWN_REPLICAS } from './controllers';
import type { ContainerPlace, Pod } from './pod';

/** A step without containers stands for pods that are defined outside the job, and that may have any labels. */
export function stepPodFields(
  metadata: Path,
  containers: ContainerPlace[],
  runTimeLabelKeys: string[],
) {
  return {
    metadata,
    containers,
    hasOperatorCommand: containers.length === 0,
    isStep: true,
    isServer: false,
    isPeer: false,
    count: 1,
    restartPolicy: 'Never',
    mayRetry: true,
    replicas: UNKNOWN_REPLICAS,
    runTimeLabelKeys: containers.length === 0 ? ['*'] : runTimeLabelKeys,
  } satisfies Partial<Pod>;
}
