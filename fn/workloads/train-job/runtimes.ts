/**
 * The runtime of a TrainJob, as Kubeflow Trainer 2.2 finds and reads it. A runtime is a TrainingRuntime
 * or a ClusterTrainingRuntime. It holds the template of a JobSet, whose jobs run the TrainJob's pods.
 */
import type { Inventory } from '../../inventory/inventory';
import type { Resource } from '../../krm/resource';
import {
  isAbsent,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  scalarText,
  stringAt,
  valueAt,
} from '../../text/json';

const GROUP = 'trainer.kubeflow.org';
/** The label that tells Trainer which part of a TrainJob applies to a job of the runtime. */
const STEP_LABEL = 'trainer.kubeflow.org/trainjob-ancestor-step';
const INITIALIZERS = ['dataset-initializer', 'model-initializer'];
/** Trainer's name both for the training container and for the job that runs the nodes. */
export const NODE = 'node';

export interface RuntimeJob {
  name: string;
  /**
   * A `trainer` takes the fields of the TrainJob's `spec.trainer`. A `server` is a node that an MPI
   * launcher logs in to. An `initializer` fetches the dataset or the model before training.
   */
  role: 'trainer' | 'server' | 'initializer' | 'other';
  /** The job's item in the JobSet's `replicatedJobs`. */
  replicatedJob: Json;
}

export interface Runtime {
  /** The spec of the TrainingRuntime or ClusterTrainingRuntime. */
  spec: JsonMap;
  jobs: RuntimeJob[];
  /** What had to be assumed about the runtime, in words that follow "Assumed" in a finding. */
  assumption: string | undefined;
}

/**
 * Finds the runtime that a TrainJob names, or guesses at it if it is not in the input. `namespaces` has
 * the namespace of each Experiment or Trial that uses the TrainJob.
 */
export function findRuntime(
  trainJobSpec: JsonMap,
  namespaces: readonly (string | undefined)[],
  inventory: Inventory,
): Runtime {
  const { kind, name } = readRuntimeRef(trainJobSpec);
  const candidates = inventory.named(GROUP, kind, name);
  const runtime =
    kind === 'TrainingRuntime' ? findInNamespace(candidates, namespaces) : candidates[0];
  if (!runtime) return guessRuntime(trainJobSpec);
  const spec = mapAt(runtime.source, 'spec');
  const hasLabelledTrainer = replicatedJobsOf(spec).some((job) => stepOf(job) === 'trainer');
  if (hasLabelledTrainer) return { spec, jobs: readJobs(spec), assumption: undefined };
  return {
    spec,
    jobs: readJobs(spec, NODE),
    assumption: `that the job node trains. No job of ${kind} ${name} has the label ${STEP_LABEL}: trainer, without which Trainer ignores the TrainJob's image and command`,
  };
}

function readRuntimeRef(trainJobSpec: JsonMap): { kind: string; name: string } {
  return {
    kind: stringAt(trainJobSpec, 'runtimeRef', 'kind') ?? 'ClusterTrainingRuntime',
    name: stringAt(trainJobSpec, 'runtimeRef', 'name') ?? '',
  };
}

/**
 * Trainer looks for a TrainingRuntime only in the TrainJob's own namespace, so no one runtime serves a
 * template that is used in several. If the input gives the runtime or the TrainJob no namespace, the
 * two may still end up together. Such a runtime is used if it is the only one.
 */
function findInNamespace(
  runtimes: readonly Resource[],
  namespaces: readonly (string | undefined)[],
): Resource | undefined {
  if (new Set(namespaces).size > 1) return undefined;
  const [namespace] = namespaces;
  const exact = runtimes.find((runtime) => runtime.namespace === namespace);
  if (exact) return exact;
  const possible = runtimes.filter(
    (runtime) => runtime.namespace === undefined || namespace === undefined,
  );
  return possible.length === 1 ? possible[0] : undefined;
}

const replicatedJobsOf = (spec: JsonMap) => listAt(spec, 'template', 'spec', 'replicatedJobs');
const stepOf = (job: Json) => stringAt(job, 'template', 'metadata', 'labels', STEP_LABEL);

/** `assumedTrainer` names a job that counts as the trainer even though it lacks Trainer's label. */
function readJobs(spec: JsonMap, assumedTrainer?: string): RuntimeJob[] {
  const usesMpi = !isAbsent(valueAt(spec, 'mlPolicy', 'mpi'));
  const roleOf = (name: string, step: string | undefined): RuntimeJob['role'] => {
    if (step === 'trainer' || name === assumedTrainer) return 'trainer';
    if (INITIALIZERS.includes(step ?? name)) return 'initializer';
    return usesMpi && name === NODE ? 'server' : 'other';
  };
  return replicatedJobsOf(spec).map((replicatedJob) => {
    const name = scalarText(valueAt(replicatedJob, 'name'));
    return { name, role: roleOf(name, stepOf(replicatedJob)), replicatedJob };
  });
}

/** The initializers that a TrainJob has settings for. Its runtime must have a job for each. */
function configuredInitializers(trainJobSpec: JsonMap): string[] {
  return INITIALIZERS.filter(
    (name) => valueAt(trainJobSpec, 'initializer', name.replace('-initializer', '')) !== undefined,
  );
}

interface ShippedRuntime {
  name: RegExp;
  mlPolicy?: JsonMap;
  /** The name of the job that runs the command. */
  trainer?: string;
  initializers?: string[];
}

/** The runtimes that ship with Trainer and that are more than one plain job of nodes. */
const SHIPPED_RUNTIMES: ShippedRuntime[] = [
  {
    name: /^(?:deepspeed|mlx)-distributed$/,
    mlPolicy: { mpi: { runLauncherAsNode: true } },
    trainer: 'launcher',
  },
  { name: /^flux-runtime$/, mlPolicy: { flux: {} } },
  { name: /^torchtune-(?:llama|qwen)\d/, initializers: INITIALIZERS },
];

/** Makes up a runtime that is not in the input, from its name and from what the TrainJob needs of it. */
function guessRuntime(trainJobSpec: JsonMap): Runtime {
  const { kind, name } = readRuntimeRef(trainJobSpec);
  const shipped = SHIPPED_RUNTIMES.find((row) => row.name.test(name));
  const mlPolicy = shipped?.mlPolicy ?? {};
  const trainer = shipped?.trainer ?? NODE;
  const initializers = shipped?.initializers ?? configuredInitializers(trainJobSpec);
  const jobNames = [...new Set([trainer, NODE]), ...initializers];
  // Each job gets only the container that Trainer requires it to have.
  const replicatedJobs = jobNames.map((jobName) => {
    const containers = [{ name: INITIALIZERS.includes(jobName) ? jobName : NODE }];
    return { name: jobName, template: { spec: { template: { spec: { containers } } } } };
  });
  const spec = { mlPolicy, template: { spec: { replicatedJobs } } };
  const jobList = `${jobNames.length > 1 ? 'jobs' : 'job'} ${jobNames.join(', ')}`;
  const where = 'flux' in mlPolicy ? 'through Flux' : `in ${trainer}`;
  return {
    spec,
    jobs: readJobs(spec, trainer),
    assumption: `that ${kind} ${name}, which is not in the input, has the ${jobList}, runs the command ${where}, restarts OnFailure and sets nothing of Istio's`,
  };
}
