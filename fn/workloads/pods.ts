import type { Inventory } from '../inventory/inventory';
import { at, type JsonMap, type Path, showPath, stringAt } from '../text/json';
import { INDIRECT_PODS } from './indirect-pods';
import type { JobKind } from './job-kinds';
import { operatorLabels } from './operator-labels';
import type { Pod, RestartPolicy } from './pod';
import type { Shaped } from './shaped';

/** The pods of the job at a path. */
export function podsOf(shaped: Shaped, job: Path, kind: JobKind, inventory: Inventory): Pod[] {
  const indirect = kind.podTemplates.length === 0 ? INDIRECT_PODS.get(kind.kind) : undefined;
  if (indirect) return indirect(shaped, job, inventory);
  const paths = kind.podTemplates.flatMap((pattern) => shaped.matching(job, pattern));
  // A RayJob can run on a cluster that exists already.
  if (paths.length === 0 && !kind.needsWebhook)
    shaped.refuse(job, `a ${kind.kind} with a pod template at ${kind.podTemplates.join(' or ')}`);
  return paths.map((path) => podAt(shaped, path, kind, shaped.map(job), path.slice(job.length)));
}

function podAt(shaped: Shaped, path: Path, kind: JobKind, job: JsonMap, withinJob: Path): Pod {
  const metadata = [...path, 'metadata'];
  const spec = [...path, 'spec'];
  for (const map of [path, metadata, spec]) shaped.map(map);
  const containers = shaped
    .list([...spec, 'containers'])
    .map((container, index): [string, Path] => {
      const containerPath = [...spec, 'containers', index];
      return [
        stringAt(container, 'name') ?? shaped.refuse(containerPath, 'a container with a name'),
        containerPath,
      ];
    });
  if (containers.length === 0)
    shaped.refuse([...spec, 'containers'], 'a list of at least one container');
  const isServer = kind.servers?.test(showPath(withinJob)) === true;
  return {
    path,
    metadata,
    labels: shaped.map([...metadata, 'labels']),
    annotations: shaped.map([...metadata, 'annotations']),
    spec,
    containers: new Map(containers),
    hasOperatorCommand: isServer || kind.needsWebhook === true,
    isServer,
    restartPolicy: restartPolicyOf(kind, job, withinJob),
    ...operatorLabels(kind, job, withinJob),
  };
}

/** Training operators take the policy from the replica spec, and retry `ExitCode` with a new pod. */
function restartPolicyOf(kind: JobKind, job: JsonMap, path: Path): RestartPolicy {
  const holder = kind.controller === 'training' ? path.slice(0, -1) : [...path, 'spec'];
  const policy = at(job, ...holder, 'restartPolicy') ?? kind.restartPolicy;
  return policy === 'OnFailure' || policy === 'Always' ? policy : 'Never';
}
