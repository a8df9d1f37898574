/** The pods of a TrainJob, which come from its runtime. */
import type { Inventory } from '../inventory/inventory';
import type { StrictReader } from '../krm/strict-reader';
import { at, type Json, type JsonMap, listAt, type Path, stringAt } from '../text/json';
import { JOB_INDEX, JOBSET_JOB, JOBSET_LABELS, replicaIndexes } from './controllers';
import type { AppendedMetadata, Pod } from './pod';
import { layered } from './pod-finders';

export function trainJobPods(reader: StrictReader, job: Path, inventory: Inventory): Pod[] {
  const path = [...job, 'spec'];
  const spec = reader.map(path);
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
    const trainer = reader.map([...path, 'trainer']);
    return {
      path: isTrainer ? [...path, 'trainer'] : [...path, 'initializer'],
      metadata: trainJobMetadata(path, spec, name),
      ...layered([base, ...overrides, ...patches].map((pod) => at(pod, 'metadata'))),
      containers: isTrainer ? [{ name, path: [...path, 'trainer'] }] : [],
      // Trainer recognises a torchtune command by its words, and rewrites it.
      hasOperatorCommand: !isTrainer || at(trainer, 'command', 0) === 'tune',
      isServer: false,
      restartPolicy: at(base, 'spec', 'restartPolicy') === 'Never' ? 'Never' : 'OnFailure',
      mayRetry: true,
      replicas: replicaIndexes(
        isTrainer ? (trainer.numNodes ?? at(runtime?.source, 'spec', 'mlPolicy', 'numNodes')) : 1,
      ).map((index) => ({
        labels: { [JOBSET_JOB]: name, [JOB_INDEX]: String(index) },
        bearing: 'unsure',
      })),
      lateLabels: JOBSET_LABELS,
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
