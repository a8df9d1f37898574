/** The pods of a PipelineRun, as Tekton 1.14 makes them: one for each task. */
import { isIstioKey } from '../istio/keys';
import type { StrictReader } from '../krm/strict-reader';
import { asText, at, isAbsent, type JsonMap, listAt, mapAt, type Path } from '../text/json';
import { lastOfEachName } from './merge';
import type { Pod } from './pod';
import { layered, type PodFinder } from './pod-finders';
import { stepPod } from './step-pod';

const LATE_LABELS = ['tekton.dev/*', 'app.kubernetes.io/*'];

export const pipelineRunPods: PodFinder = ({ reader, path: job }) => {
  const tasks = ['tasks', 'finally'].flatMap((list) =>
    reader.matching(job, `spec.pipelineSpec.${list}[]`),
  );
  if (tasks.length > 0) return tasks.map((path) => taskPod(reader, job, path));
  const path = [...job, 'metadata'];
  const { specFields } = podSettings(reader.map([...job, 'spec']), {}, {});
  return [{ ...stepPod(path, [], []), ...layered([reader.map(path)]), path, specFields }];
};

function taskPod(reader: StrictReader, job: Path, path: Path): Pod {
  const task = reader.map(path);
  const override = reader
    .matching(job, 'spec.taskRunSpecs[]')
    .findLast((entry) => reader.map(entry).pipelineTaskName === task.name);
  const run = reader.map([...job, 'spec']);
  const { specFields, env } = podSettings(run, override ? reader.map(override) : {}, task);
  const containers = reader.matching(path, 'taskSpec.steps[]').map((step, index) => ({
    name: `step-${asText(reader.map(step).name) || `unnamed-${index}`}`,
    path: step,
    base: mapAt(task, 'taskSpec', 'stepTemplate'),
    patches: env.length > 0 ? [{ env }] : [],
  }));

  const ownMetadata = containers.length > 0 ? [...path, 'taskSpec', 'metadata'] : undefined;
  const ofRun = [...job, 'metadata'];
  // Weakest first. Ours go beside the strongest that speaks of Istio, which would otherwise beat them.
  const layers = [ownMetadata, ofRun, override && [...override, 'metadata']].filter(
    (layer) => layer !== undefined,
  );
  const metadata = layers.findLast((layer) => hasIstioKeys(reader.map(layer)));
  return {
    ...stepPod(metadata ?? ownMetadata ?? ofRun, containers, LATE_LABELS),
    ...layered(layers.map((layer) => reader.map(layer))),
    ...(ownMetadata && { ownMetadata }),
    path,
    specFields,
    replicas: [{ labels: { 'tekton.dev/pipelineTask': asText(task.name) }, dependence: 'unsure' }],
  };
}

function hasIstioKeys(metadata: JsonMap): boolean {
  const { labels, annotations } = layered([metadata]);
  return Object.keys({ ...labels, ...annotations }).some(isIstioKey);
}

/** A task's entry in `taskRunSpecs` beats the run, field by field. Each has another spelling in v1beta1. */
function podSettings(run: JsonMap, override: JsonMap, task: JsonMap) {
  const common = mapAt(at(run, 'taskRunTemplate', 'podTemplate') ?? run.podTemplate);
  const own = mapAt(override.podTemplate ?? override.taskPodTemplate);
  const fields = {
    securityContext: own.securityContext ?? common.securityContext,
    hostNetwork: own.hostNetwork === true || common.hostNetwork,
    serviceAccountName:
      override.serviceAccountName ??
      override.taskServiceAccountName ??
      at(run, 'taskRunTemplate', 'serviceAccountName') ??
      run.serviceAccountName,
    volumes: lastOfEachName(
      listAt(task, 'taskSpec', 'volumes'),
      listAt(common, 'volumes'),
      listAt(own, 'volumes'),
    ),
  };
  const given = Object.entries(fields).filter(([, value]) => !isAbsent(value));
  return {
    specFields: Object.fromEntries(given) as JsonMap,
    env: lastOfEachName(listAt(common, 'env'), listAt(own, 'env')),
  };
}
