/** The pods of a PipelineRun, as Tekton 1.14 makes them: one for each task. */
import { isIstioKey } from '../istio/keys';
import type { StrictReader } from '../krm/strict-reader';
import {
  isAbsent,
  type JsonMap,
  listAt,
  mapAt,
  type Path,
  scalarText,
  valueAt,
} from '../text/json';
import { lastOfEachName } from './merge';
import type { Pod } from './pod';
import type { PodFinder } from './job-kind-fields';
import { mergeMetadata } from './pod-finders';
import { stepPodFields } from './step-pod';

/** The references that Tekton fills in, such as `$(params.rate)`. */
export const TEKTON_REFERENCES =
  /\$\((?:params|results|workspaces|context|steps?|tasks)[.[][^)]*\)/g;

/** The keys of the labels that Tekton adds to a pod. */
const TEKTON_LABELS = ['tekton.dev/*', 'app.kubernetes.io/*'];

export const findPipelineRunPods: PodFinder = ({ reader, path: jobPath }) => {
  const taskPaths = ['tasks', 'finally'].flatMap((list) =>
    reader.findPaths(jobPath, `spec.pipelineSpec.${list}[]`),
  );
  if (taskPaths.length > 0) return taskPaths.map((path) => readTaskPod(reader, jobPath, path));
  // The pipeline is defined elsewhere, so one pod without containers stands for all of its tasks.
  // Tekton copies the PipelineRun's labels and annotations to each of their pods.
  const path = [...jobPath, 'metadata'];
  const { specFields } = readPodSettings(reader.map([...jobPath, 'spec']), {}, {});
  const metadata = mergeMetadata([reader.map(path)]);
  return [{ ...stepPodFields(path, [], []), ...metadata, path, specFields }];
};

function readTaskPod(reader: StrictReader, jobPath: Path, path: Path): Pod {
  const task = reader.map(path);
  const taskRunSpecPath = reader
    .findPaths(jobPath, 'spec.taskRunSpecs[]')
    .findLast((entry) => reader.map(entry).pipelineTaskName === task.name);
  const runSpec = reader.map([...jobPath, 'spec']);
  const taskRunSpec = taskRunSpecPath ? reader.map(taskRunSpecPath) : {};
  const { specFields, env } = readPodSettings(runSpec, taskRunSpec, task);
  const containers = reader.findPaths(path, 'taskSpec.steps[]').map((stepPath, index) => {
    const stepName = scalarText(reader.map(stepPath).name) || `unnamed-${index}`;
    return {
      name: `step-${stepName}`,
      path: stepPath,
      base: mapAt(task, 'taskSpec', 'stepTemplate'),
      patches: env.length > 0 ? [{ env }] : [],
    };
  });

  // The pod's metadata comes from up to three places, and a later one overrides an earlier one.
  const ownMetadata = containers.length > 0 ? [...path, 'taskSpec', 'metadata'] : undefined;
  const runMetadata = [...jobPath, 'metadata'];
  const taskRunMetadata = taskRunSpecPath && [...taskRunSpecPath, 'metadata'];
  const metadataPaths = [ownMetadata, runMetadata, taskRunMetadata].filter(
    (candidate) => candidate !== undefined,
  );
  // Hydration writes to the last place that has Istio keys, which would otherwise override its own.
  const lastWithIstioKeys = metadataPaths.findLast((place) => hasIstioKeys(reader.map(place)));
  return {
    ...stepPodFields(lastWithIstioKeys ?? ownMetadata ?? runMetadata, containers, TEKTON_LABELS),
    ...mergeMetadata(metadataPaths.map((place) => reader.map(place))),
    ...(ownMetadata && { ownMetadata }),
    path,
    specFields,
    replicas: [
      { labels: { 'tekton.dev/pipelineTask': scalarText(task.name) }, dependence: 'unsure' },
    ],
  };
}

function hasIstioKeys(metadata: JsonMap): boolean {
  const keys = Object.keys({ ...mapAt(metadata, 'labels'), ...mapAt(metadata, 'annotations') });
  return keys.some(isIstioKey);
}

/**
 * A task's entry in `taskRunSpecs` overrides the PipelineRun's settings, field by field. Some fields
 * are read under two names: that of Tekton's v1, and then that of v1beta1.
 */
function readPodSettings(runSpec: JsonMap, taskRunSpec: JsonMap, task: JsonMap) {
  const forAllTasks = mapAt(
    valueAt(runSpec, 'taskRunTemplate', 'podTemplate') ?? runSpec.podTemplate,
  );
  const forThisTask = mapAt(taskRunSpec.podTemplate ?? taskRunSpec.taskPodTemplate);
  const fields = {
    securityContext: forThisTask.securityContext ?? forAllTasks.securityContext,
    hostNetwork: forThisTask.hostNetwork === true || forAllTasks.hostNetwork,
    serviceAccountName:
      taskRunSpec.serviceAccountName ??
      taskRunSpec.taskServiceAccountName ??
      valueAt(runSpec, 'taskRunTemplate', 'serviceAccountName') ??
      runSpec.serviceAccountName,
    volumes: lastOfEachName(
      listAt(task, 'taskSpec', 'volumes'),
      listAt(forAllTasks, 'volumes'),
      listAt(forThisTask, 'volumes'),
    ),
  };
  const given = Object.entries(fields).filter(([, value]) => !isAbsent(value));
  return {
    specFields: Object.fromEntries(given) as JsonMap,
    env: lastOfEachName(listAt(forAllTasks, 'env'), listAt(forThisTask, 'env')),
  };
}
