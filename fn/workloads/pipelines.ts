/** The pods of Argo Workflows and Tekton PipelineRuns: one for each step or task. */
import { isIstioKey } from '../istio/keys';
import {
  asText,
  at,
  isAbsent,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  type Path,
} from '../text/json';
import { UNKNOWN_REPLICAS } from './controllers';
import type { ContainerPlace, Pod } from './pod';
import { layered, type PodFinder } from './pod-finders';

/** Without containers, it stands for pods that are defined elsewhere and may have any labels. */
function stepPod(metadata: Path, containers: ContainerPlace[], lateLabels: string[]) {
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
    lateLabels: containers.length === 0 ? ['*'] : lateLabels,
  } satisfies Partial<Pod>;
}

/** The fields of a pod's spec that these kinds spell alike. Later layers win. */
function specFieldsOf(layers: readonly (Json | undefined)[]): JsonMap {
  const fields = layers.flatMap((layer) => Object.entries(mapAt(layer)));
  return Object.fromEntries(
    fields.filter(([key]) => ['securityContext', 'hostNetwork', 'volumes'].includes(key)),
  );
}

export const workflowPods: PodFinder = ({ reader, path: job }) => {
  const spec = reader.map([...job, 'spec']);
  const common = [...job, 'spec', 'podMetadata'];
  const steps = reader.matching(job, 'spec.templates[]');
  // Steps run one after another, or side by side in silence, unless one stays up to serve the rest.
  const isPeer = steps.some((path) => reader.map(path).daemon === true);
  const podOf = (path: Path, metadata: Path, containers: ContainerPlace[]): Pod => ({
    ...stepPod(metadata, containers, ['workflows.argoproj.io/*']),
    ...layered([reader.map(common), reader.map(metadata)]),
    path,
    specFields: specFieldsOf([spec, reader.map(path)]),
    isPeer,
  });
  const written = steps.flatMap((path) => {
    const containers = [
      ...['container', 'script'].flatMap((field) =>
        reader.matching(path, field).map((main) => ({
          name: 'main',
          path: main,
          base: mapAt(spec, 'templateDefaults', field),
        })),
      ),
      ...reader
        .matching(path, 'containerSet.containers[]')
        .map((member) => ({ name: asText(reader.map(member).name), path: member })),
    ];
    const { resource, data } = reader.map(path);
    const makesPod = containers.length > 0 || !isAbsent(resource ?? data);
    return makesPod ? [podOf(path, [...path, 'metadata'], containers)] : [];
  });
  const callsOthers = /"(?:templateRef|workflowTemplateRef|inline)":\{/.test(JSON.stringify(spec));
  return callsOthers || written.length === 0 ? [podOf(common, common, []), ...written] : written;
};

/** The run's own labels and annotations reach every pod, and beat a task's. */
export const pipelineRunPods: PodFinder = ({ reader, path: job }) => {
  const common = [...job, 'metadata'];
  const { labels, annotations } = layered([reader.map(common)]);
  const runHasIstioKeys = Object.keys({ ...labels, ...annotations }).some(isIstioKey);
  const spec = reader.map([...job, 'spec']);
  const specFields = specFieldsOf([spec.podTemplate, at(spec, 'taskRunTemplate', 'podTemplate')]);
  const tasks = ['tasks', 'finally'].flatMap((list) =>
    reader.matching(job, `spec.pipelineSpec.${list}[]`),
  );
  const ofRun = { ...stepPod(common, [], []), labels, annotations, path: common, specFields };
  if (tasks.length === 0) return [ofRun];
  return tasks.map((path): Pod => {
    const task = reader.map(path);
    const taskLabels = { 'tekton.dev/pipelineTask': asText(task.name) };
    const replicas = [{ labels: taskLabels, bearing: 'unsure' as const }];
    const containers = reader.matching(path, 'taskSpec.steps[]').map((step, index) => ({
      name: `step-${asText(reader.map(step).name) || `unnamed-${index}`}`,
      path: step,
      base: mapAt(task, 'taskSpec', 'stepTemplate'),
    }));
    if (containers.length === 0) return { ...ofRun, path, replicas };
    const ownMetadata = [...path, 'taskSpec', 'metadata'];
    const late = ['tekton.dev/*', 'app.kubernetes.io/*'];
    return {
      ...stepPod(runHasIstioKeys ? common : ownMetadata, containers, late),
      ...layered([reader.map(ownMetadata), reader.map(common)]),
      path,
      ownMetadata,
      specFields: { ...specFields, volumes: listAt(task, 'taskSpec', 'volumes') },
      replicas,
    };
  });
};
