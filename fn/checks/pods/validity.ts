/** The commonest reasons for which the API server refuses a pod that Katib's Go types let through. */
import { METRICS_VOLUME } from '../../katib/collector';
import { quantityOf } from '../../katib/go/quantity';
import { isDnsLabel, labelProblems } from '../../krm/names';
import { asText, at, type Json, type JsonMap, listAt, mapAt } from '../../text/json';
import { containersOf } from '../../workloads/pod';

const PULL_POLICIES = ['', 'Always', 'IfNotPresent', 'Never'];

/** Whether it holds a `${NAME}`, which Flux or envsubst has yet to fill in. */
export const isOpen = (value: unknown) => JSON.stringify(value).includes('${');

/** `isWhole` says that no operator will add images or volumes. The `inherited` labels are judged elsewhere. */
export function* podProblems(pod: JsonMap, isWhole: boolean, inherited: JsonMap): Iterable<string> {
  const containers = containersOf(pod.spec);
  const volumes = fieldOf(listAt(pod, 'spec', 'volumes'), 'name');
  for (const name of repeated(fieldOf(containers, 'name')))
    yield `the pod will have two containers named ${name}`;
  for (const name of repeated(volumes)) yield `the pod will have two volumes named ${name}`;
  for (const [path, problem] of labelProblems(mapAt(pod, 'metadata')))
    if (
      at(inherited, ...path.slice(1)) === undefined &&
      !isOpen([path, at(pod, 'metadata', ...path)])
    )
      yield `of the pod's ${path.join(' ')}, ${problem}`;
  const policy = asText(at(pod, 'spec', 'restartPolicy'));
  if (isWhole && !['', 'Always', 'OnFailure', 'Never'].includes(policy))
    yield `there is no restartPolicy ${policy}`;

  for (const container of containers) {
    const name = asText(container.name);
    if (!isDnsLabel(name)) yield `"${name}" is not a valid name for a container`;
    if (isWhole && !container.image) yield `${name} has no image`;
    if (!PULL_POLICIES.includes(asText(container.imagePullPolicy)))
      yield `there is no imagePullPolicy ${asText(container.imagePullPolicy)}`;
    // A clash with the metrics volume has a finding of its own.
    const mounts = listAt(container, 'volumeMounts').filter(
      (mount) => at(mount, 'name') !== METRICS_VOLUME,
    );
    for (const path of repeated(fieldOf(mounts, 'mountPath')))
      yield `${name} will have two mounts at ${path}`;
    if (isWhole) {
      for (const volume of fieldOf(mounts, 'name'))
        if (!volumes.includes(volume))
          yield `${name} mounts ${volume}, which is not a volume of the pod`;
    }
    for (const [resource, limit] of Object.entries(mapAt(container, 'resources', 'limits'))) {
      const least = quantityOf(at(container, 'resources', 'requests', resource));
      const most = quantityOf(limit);
      if (least && most && least.amount > most.amount)
        yield `${name} requests more ${resource} than its limit`;
    }
  }
}

function fieldOf(items: readonly Json[], field: string): string[] {
  return items.map((item) => asText(at(item, field)));
}

function repeated(names: readonly string[]): string[] {
  return names.filter((name, index) => names.indexOf(name) < index);
}
