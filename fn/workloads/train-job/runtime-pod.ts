/** The pod that Trainer makes of one job of a TrainJob's runtime. */
import { clone, type JsonMap, mapAt, scalarText } from '../../text/json';
import { JOBSET_JOB } from '../controllers';
import { mergeLayers } from '../merge';
import type { Pod } from '../pod';

/** Builds the pod of the job's first replica. `name` is the name of that job in the runtime. */
export function buildRuntimePod(trainJob: JsonMap, pod: Pod): { name: string; value: JsonMap } {
  const { labels, annotations, restartPolicy, specFields } = pod;
  const replicaLabels = pod.replicas[0]?.labels ?? {};
  const trainerFields = readTrainerFields(trainJob);
  const containers = pod.containers.map(({ name }) => ({ name, ...trainerFields }));
  const value = {
    metadata: { labels: { ...labels, ...replicaLabels }, annotations },
    spec: clone(mergeLayers([{ ...specFields, restartPolicy }, { containers }])),
  };
  return { name: scalarText(replicaLabels[JOBSET_JOB]), value };
}

/** The fields of the training container that a TrainJob sets in `spec.trainer`. */
function readTrainerFields(trainJob: JsonMap): JsonMap {
  const { image, command, args, env, resourcesPerNode } = mapAt(trainJob, 'spec', 'trainer');
  const fields = { image, command, args, env, resources: resourcesPerNode };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value)) as JsonMap;
}
