/** The pods of a TrainJob, which come from its runtime. */
import type { Inventory } from '../../inventory/inventory';
import { specWithoutIstioOverrides } from '../../istio/overrides';
import {
  isAbsent,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  numberAt,
  type Path,
  sameValue,
  valueAt,
} from '../../text/json';
import {
  countParallelPods,
  dependenceInJobSet,
  JOB_INDEX,
  JOBSET_JOB,
  JOBSET_LABELS,
  readCount,
  replicaIndexes,
} from '../controllers';
import { mergeLayers } from '../merge';
import type { AppendedMetadata, Pod } from '../pod';
import { mergeMetadata } from '../pod-finders';
import type { TrialTemplate } from '../templates';
import { findRuntime, NODE, type Runtime, type RuntimeJob } from './runtimes';

/** The path of the list of jobs within an item of `runtimePatches`. */
const PATCHED_JOBS = ['trainingRuntimeSpec', 'template', 'spec', 'replicatedJobs'];
/** The path of the pod template within an item of `replicatedJobs`. */
const POD_TEMPLATE = ['template', 'spec', 'template'];
/** Trainer recognises torchtune by exactly this command, and appends a recipe to it. */
const TORCHTUNE_COMMAND = ['tune', 'run'];

export function findRuntimeOfTemplate(
  { reader, path, owners }: TrialTemplate,
  inventory: Inventory,
): Runtime {
  const namespaces = owners.map(({ resource }) => resource.namespace);
  return findRuntime(reader.map([...path, 'spec']), namespaces, inventory);
}

/** One sort of pod for each job of the runtime, with the trainer's first. */
export function findTrainJobPods(template: TrialTemplate, inventory: Inventory): Pod[] {
  const { reader } = template;
  const runtime = findRuntimeOfTemplate(template, inventory);
  const specPath = [...template.path, 'spec'];
  const spec = reader.map(specPath);
  const trainer = reader.map([...specPath, 'trainer']);
  // Under the Flux policy, the command is joined and split again at every space, which would break a
  // wrapper's script.
  const usesFlux = !isAbsent(valueAt(runtime.spec, 'mlPolicy', 'flux'));
  const operatorRewritesCommand = usesFlux || sameValue(trainer.command, TORCHTUNE_COMMAND);

  const buildPod = (job: RuntimeJob): Pod => {
    const { name, role, replicatedJob } = job;
    const isTrainer = role === 'trainer';
    const isServer = role === 'server';
    const layers = [podTemplateOf(replicatedJob), ...findPodPatches(spec, name)];
    const specFields = specWithoutIstioOverrides(mergeLayers(layers));
    const container = listAt(specFields, 'containers').find(
      (item) => valueAt(item, 'name') === NODE,
    );
    // A TrainJob has no pod template, so the path is that of the field that has most to do with the pod.
    const path = [...specPath, isTrainer || role === 'initializer' ? role : 'runtimeRef'];
    const count = countPods(job, runtime.spec, trainer.numNodes);
    const dependence = isServer
      ? 'outlived'
      : dependenceInJobSet(valueAt(runtime.spec, 'template', 'spec'), replicatedJob);
    return {
      path,
      metadata: buildMetadataEntry(specPath, spec, name),
      ...mergeMetadata(layers.map((layer) => valueAt(layer, 'metadata'))),
      specFields,
      containers: isTrainer ? [{ name: NODE, path, base: mapAt(container) }] : [],
      hasOperatorCommand: !isTrainer || operatorRewritesCommand,
      isServer,
      isPeer: role !== 'initializer',
      restartPolicy: specFields.restartPolicy === 'Never' ? 'Never' : 'OnFailure',
      mayRetry: true,
      backoffLimit: numberAt(replicatedJob, 'template', 'spec', 'backoffLimit'),
      replicas: replicaIndexes(count).map((index) => ({
        labels: { [JOBSET_JOB]: name, [JOB_INDEX]: String(index) },
        dependence,
      })),
      count,
      runTimeLabelKeys: JOBSET_LABELS,
    };
  };

  const trainerJobs = runtime.jobs.filter(({ role }) => role === 'trainer');
  const otherJobs = runtime.jobs.filter(({ role }) => role !== 'trainer');
  return [...trainerJobs, ...otherJobs].map(buildPod);
}

function podTemplateOf(replicatedJob: Json | undefined): Json | undefined {
  return valueAt(replicatedJob, ...POD_TEMPLATE);
}

/** The patches that a TrainJob's spec applies to the pod template of one job, in order. */
function findPodPatches(spec: JsonMap, jobName: string): (Json | undefined)[] {
  const isThatJob = (item: Json) => valueAt(item, 'name') === jobName;
  const overrides = listAt(spec, 'podTemplateOverrides').filter((override) =>
    listAt(override, 'targetJobs').some(isThatJob),
  );
  const runtimePatches = listAt(spec, 'runtimePatches').map((patch) =>
    podTemplateOf(listAt(patch, ...PATCHED_JOBS).find(isThatJob)),
  );
  return [...overrides, ...runtimePatches];
}

/** How many pods of a job run at once. `numNodes` is the TrainJob's, which overrides the runtime's. */
function countPods(
  { role, replicatedJob }: RuntimeJob,
  runtimeSpec: JsonMap,
  numNodes: Json | undefined,
): number {
  const mlPolicy = mapAt(runtimeSpec, 'mlPolicy');
  const parallelPods = countParallelPods(valueAt(replicatedJob, 'template', 'spec'));
  if (role === 'trainer') {
    const runtimeCount = readCount(mlPolicy.numNodes, parallelPods);
    // Under MPI the trainer is the launcher, and the TrainJob's `numNodes` counts the servers.
    return isAbsent(mlPolicy.mpi) ? readCount(numNodes, runtimeCount) : runtimeCount;
  }
  if (role === 'server' && !isAbsent(numNodes)) {
    const launcherNodes = valueAt(mlPolicy, 'mpi', 'runLauncherAsNode') === true ? 1 : 0;
    return Math.max(readCount(numNodes) - launcherNodes, 1);
  }
  return readCount(valueAt(replicatedJob, 'replicas')) * parallelPods;
}

/**
 * The patch in which hydration sets the metadata of one job's pods. Trainer 2.2 replaced
 * `podTemplateOverrides` with `runtimePatches`, so the older list is used only if the TrainJob has it.
 */
function buildMetadataEntry(path: Path, spec: JsonMap, name: string): AppendedMetadata {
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
