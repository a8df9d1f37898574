/** The pod that Trainer makes of one job of a TrainJob's runtime. */
import {
  asText,
  at,
  clone,
  isMap,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  put,
} from '../../text/json';
import { JOBSET_JOB } from '../controllers';
import type { Pod } from '../pod';
import { patchesOf } from './pods';

export function runtimePod(trainJob: JsonMap, pod: Pod): { name: string; value: JsonMap } {
  const job = asText(pod.replicas[0]?.labels[JOBSET_JOB]);
  const spec = mapAt(trainJob, 'spec');
  const { image, command, args, env, resourcesPerNode: resources } = mapAt(spec, 'trainer');
  const given = Object.entries({ image, command, args, env, resources }).filter(
    ([, value]) => value,
  );
  const containers = pod.containers.map(({ name }) => ({
    name,
    ...(Object.fromEntries(given) as JsonMap),
  }));
  const layers = [...patchesOf(spec, job).map((patch) => mapAt(patch, 'spec')), { containers }];
  const { labels, annotations, restartPolicy, specFields } = pod;
  const value = {
    metadata: { labels: { ...labels, ...pod.replicas[0]?.labels }, annotations },
    spec: clone(layers.reduce<Json>(merged, { ...specFields, restartPolicy })),
  };
  return { name: job, value };
}

/** Maps merge by key, and lists of named items by name. */
function merged(base: Json | undefined, patch: Json): Json {
  if (isMap(base) && isMap(patch)) {
    const result = { ...base };
    for (const [key, value] of Object.entries(patch))
      put(result, key, merged(at(base, key), value));
    return result;
  }
  if (!Array.isArray(patch) || !patch.every((item) => at(item, 'name'))) return patch;
  const items = [...listAt(base)];
  for (const item of patch) {
    const index = items.findIndex((other) => at(other, 'name') === at(item, 'name'));
    if (index < 0) items.push(item);
    else items[index] = merged(items[index], item);
  }
  return items;
}
