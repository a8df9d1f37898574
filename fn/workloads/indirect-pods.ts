/** The pods of kinds that have no pod template, and only take metadata for them. */
import type { Inventory } from '../inventory/inventory';
import { at, type Json, type JsonMap, listAt, mapAt, type Path, stringAt } from '../text/json';
import { JOBSET_JOB, JOBSET_RUNTIME_LABELS, replicaIndexes } from './operator-labels';
import { ANY_LABEL, type AppendedMetadata, type Pod } from './pod';
import type { Shaped } from './shaped';

type FindPods = (shaped: Shaped, job: Path, inventory: Inventory) => Pod[];

export const INDIRECT_PODS = new Map<string, FindPods>([
  ['TrainJob', trainJobPods],
  ['Workflow', workflowPods],
  ['PipelineRun', (shaped, job) => [metadataOnlyPod(shaped, [...job, 'metadata'])]],
]);

/** Later layers win. */
function layered(layers: readonly (Json | undefined)[]): Pick<Pod, 'labels' | 'annotations'> {
  const merged = (field: string) =>
    Object.fromEntries(layers.flatMap((layer) => Object.entries(mapAt(layer, field))));
  return { labels: merged('labels'), annotations: merged('annotations') };
}

function metadataOnlyPod(shaped: Shaped, metadata: Path, inherited?: JsonMap): Pod {
  return {
    path: metadata,
    metadata,
    ...layered([inherited, shaped.map(metadata)]),
    containers: new Map(),
    hasOperatorCommand: true,
    isServer: false,
    restartPolicy: 'Never',
    replicas: [{}],
    runtimeLabels: ANY_LABEL,
  };
}

/** A step's own metadata beats `podMetadata`, so a step with Istio settings of its own is a pod apart. */
function workflowPods(shaped: Shaped, job: Path): Pod[] {
  const common = [...job, 'spec', 'podMetadata'];
  const apart = shaped.matching(job, 'spec.templates[].metadata').filter((path) => {
    const { labels, annotations } = layered([shaped.map(path)]);
    return Object.keys({ ...labels, ...annotations }).some((key) => key.includes('istio.io/'));
  });
  return [
    metadataOnlyPod(shaped, common),
    ...apart.map((path) => metadataOnlyPod(shaped, path, shaped.map(common))),
  ];
}

function trainJobPods(shaped: Shaped, job: Path, inventory: Inventory): Pod[] {
  const path = [...job, 'spec'];
  const spec = shaped.map(path);
  const runtimeKind = stringAt(spec, 'runtimeRef', 'kind') ?? 'ClusterTrainingRuntime';
  const [runtime] = inventory.named(
    'trainer.kubeflow.org',
    runtimeKind,
    stringAt(spec, 'runtimeRef', 'name') ?? '',
  );
  const initializers = ['dataset', 'model'].filter(
    (step) => at(spec, 'initializer', step) !== undefined,
  );

  return ['node', ...initializers.map((step) => `${step}-initializer`)].map((name): Pod => {
    const podIn = (jobSet: Json | undefined) =>
      at(
        listAt(jobSet, 'spec', 'replicatedJobs').find((item) => at(item, 'name') === name),
        'template',
        'spec',
        'template',
      );
    const base = podIn(at(runtime?.source, 'spec', 'template'));
    const patches = listAt(spec, 'runtimePatches').map((patch) =>
      podIn(at(patch, 'trainingRuntimeSpec', 'template')),
    );
    const overrides = listAt(spec, 'podTemplateOverrides').filter((item) =>
      listAt(item, 'targetJobs').some((target) => at(target, 'name') === name),
    );
    const isTrainer = name === 'node';
    const trainer = shaped.map([...path, 'trainer']);
    return {
      path: isTrainer ? [...path, 'trainer'] : [...path, 'initializer'],
      metadata: trainJobMetadata(path, spec, name),
      ...layered([base, ...overrides, ...patches].map((pod) => at(pod, 'metadata'))),
      containers: new Map(isTrainer ? [[name, [...path, 'trainer']]] : []),
      // Trainer recognises a torchtune command by its words, and rewrites it.
      hasOperatorCommand: !isTrainer || at(trainer, 'command', 0) === 'tune',
      isServer: false,
      restartPolicy: at(base, 'spec', 'restartPolicy') === 'Never' ? 'Never' : 'OnFailure',
      replicas: replicaIndexes(
        isTrainer ? (trainer.numNodes ?? at(runtime?.source, 'spec', 'mlPolicy', 'numNodes')) : 1,
      ).map((index) => ({
        [JOBSET_JOB]: name,
        'batch.kubernetes.io/job-completion-index': String(index),
      })),
      runtimeLabels: JOBSET_RUNTIME_LABELS,
    };
  });
}

/** Trainer 2.2 replaced `podTemplateOverrides` with `runtimePatches`. */
function trainJobMetadata(path: Path, spec: JsonMap, name: string): AppendedMetadata {
  if (spec.podTemplateOverrides !== undefined) {
    return {
      list: [...path, 'podTemplateOverrides'],
      entry: { targetJobs: [{ name }] },
      within: ['metadata'],
    };
  }
  return {
    list: [...path, 'runtimePatches'],
    entry: {
      manager: `katib-hydrate.dev/${name}`,
      trainingRuntimeSpec: { template: { spec: { replicatedJobs: [{ name }] } } },
    },
    within: [
      'trainingRuntimeSpec',
      'template',
      'spec',
      'replicatedJobs',
      0,
      'template',
      'spec',
      'template',
      'metadata',
    ],
  };
}
