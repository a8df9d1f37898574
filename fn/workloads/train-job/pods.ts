/** The pods of a TrainJob, which come from its runtime. */
import type { Inventory } from '../../inventory/inventory';
import { specWithoutOverrides } from '../../istio/overrides';
import {
  at,
  isAbsent,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  numberAt,
  type Path,
  sameValue,
} from '../../text/json';
import {
  dependenceInJobSet,
  countInJob,
  countOf,
  JOB_INDEX,
  JOBSET_JOB,
  JOBSET_LABELS,
  replicaIndexes,
} from '../controllers';
import { merged } from '../merge';
import type { AppendedMetadata, Pod } from '../pod';
import { layered } from '../pod-finders';
import { NODE, type Runtime, type RuntimeJob, runtimeOf } from './runtimes';
import type { TrialTemplate } from '../templates';

const PATCHED_JOBS = ['trainingRuntimeSpec', 'template', 'spec', 'replicatedJobs'];
const POD_TEMPLATE = ['template', 'spec', 'template'];
/** Trainer knows torchtune by this very command, and appends a recipe to it. */
const TORCHTUNE = ['tune', 'run'];

export function runtimeOfTemplate(
  { reader, path, owners }: TrialTemplate,
  inventory: Inventory,
): Runtime {
  const namespaces = owners.map(({ resource }) => resource.namespace);
  return runtimeOf(reader.map([...path, 'spec']), namespaces, inventory);
}

export function trainJobPods(template: TrialTemplate, inventory: Inventory): Pod[] {
  const { reader, path: root } = template;
  const runtime = runtimeOfTemplate(template, inventory);
  const path = [...root, 'spec'];
  const spec = reader.map(path);
  const trainer = reader.map([...path, 'trainer']);
  // Flux joins the command and splits it again at every space, which no script survives.
  const isRewritten =
    !isAbsent(at(runtime.spec, 'mlPolicy', 'flux')) || sameValue(trainer.command, TORCHTUNE);
  const hasTrainerFirst = (job: RuntimeJob) => Number(job.role !== 'trainer');

  return runtime.jobs
    .toSorted((left, right) => hasTrainerFirst(left) - hasTrainerFirst(right))
    .map((job): Pod => {
      const { name, role, value } = job;
      const layers = [podTemplateOf(value), ...patchesOf(spec, name)];
      const specFields = specWithoutOverrides(merged(layers));
      const container = listAt(specFields, 'containers').find((item) => at(item, 'name') === NODE);
      const field = role === 'trainer' || role === 'initializer' ? role : 'runtimeRef';
      const count = podCount(job, runtime.spec, trainer.numNodes);
      const dependence =
        role === 'server'
          ? 'outlived'
          : dependenceInJobSet(at(runtime.spec, 'template', 'spec'), value);
      return {
        path: [...path, field],
        metadata: trainJobMetadata(path, spec, name),
        ...layered(layers.map((layer) => at(layer, 'metadata'))),
        specFields,
        containers:
          role === 'trainer'
            ? [{ name: NODE, path: [...path, field], base: mapAt(container) }]
            : [],
        hasOperatorCommand: role !== 'trainer' || isRewritten,
        isServer: role === 'server',
        isPeer: role !== 'initializer',
        restartPolicy: specFields.restartPolicy === 'Never' ? 'Never' : 'OnFailure',
        mayRetry: true,
        backoffLimit: numberAt(value, 'template', 'spec', 'backoffLimit'),
        replicas: replicaIndexes(count).map((index) => ({
          labels: { [JOBSET_JOB]: name, [JOB_INDEX]: String(index) },
          dependence,
        })),
        count,
        lateLabels: JOBSET_LABELS,
      };
    });
}

function podTemplateOf(replicatedJob: Json | undefined): Json | undefined {
  return at(replicatedJob, ...POD_TEMPLATE);
}

/** What the TrainJob lays over one job's pod template, in order. */
function patchesOf(spec: JsonMap, name: string): (Json | undefined)[] {
  const isNamed = (item: Json) => at(item, 'name') === name;
  return [
    ...listAt(spec, 'podTemplateOverrides').filter((item) =>
      listAt(item, 'targetJobs').some(isNamed),
    ),
    ...listAt(spec, 'runtimePatches').map((patch) =>
      podTemplateOf(listAt(patch, ...PATCHED_JOBS).find(isNamed)),
    ),
  ];
}

/** Under MPI `numNodes` counts the servers, less a launcher that is a node too. */
function podCount(
  { role, value }: RuntimeJob,
  runtime: JsonMap,
  numNodes: Json | undefined,
): number {
  const { mpi, numNodes: usual } = mapAt(runtime, 'mlPolicy');
  const inJob = countInJob(at(value, 'template', 'spec'));
  if (role === 'trainer')
    return countOf(isAbsent(mpi) ? numNodes : undefined, countOf(usual, inJob));
  if (role !== 'server' || isAbsent(numNodes)) return countOf(at(value, 'replicas')) * inJob;
  return Math.max(countOf(numNodes) - Number(at(mpi, 'runLauncherAsNode') === true), 1);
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
    within: [...PATCHED_JOBS, 0, ...POD_TEMPLATE, 'metadata'],
  };
}
