/** The pod that Trainer makes of one job of a TrainJob's runtime. */
import { asText, clone, type JsonMap, mapAt } from '../../text/json';
import { JOBSET_JOB } from '../controllers';
import { merged } from '../merge';
import type { Pod } from '../pod';

export function runtimePod(trainJob: JsonMap, pod: Pod): { name: string; value: JsonMap } {
  const job = asText(pod.replicas[0]?.labels[JOBSET_JOB]);
  const {
    image,
    command,
    args,
    env,
    resourcesPerNode: resources,
  } = mapAt(trainJob, 'spec', 'trainer');
  const given = Object.entries({ image, command, args, env, resources }).filter(
    ([, value]) => value,
  );
  const containers = pod.containers.map(({ name }) => ({
    name,
    ...(Object.fromEntries(given) as JsonMap),
  }));
  const { labels, annotations, restartPolicy, specFields } = pod;
  const value = {
    metadata: { labels: { ...labels, ...pod.replicas[0]?.labels }, annotations },
    spec: clone(merged([{ ...specFields, restartPolicy }, { containers }])),
  };
  return { name: job, value };
}
