/** The runtime of a TrainJob, as Trainer 2.2 finds and reads it. */
import type { Inventory } from '../../inventory/inventory';
import type { Resource } from '../../krm/resource';
import {
  asText,
  at,
  isAbsent,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  stringAt,
} from '../../text/json';

const GROUP = 'trainer.kubeflow.org';
const STEP = 'trainer.kubeflow.org/trainjob-ancestor-step';
const INITIALIZERS = ['dataset-initializer', 'model-initializer'];
/** The name of the training container, and of the job that has the nodes. */
export const NODE = 'node';

export interface RuntimeJob {
  name: string;
  /** A `trainer` takes the TrainJob's `trainer` fields. A `server` is what an MPI launcher logs in to. */
  role: 'trainer' | 'server' | 'initializer' | 'other';
  /** The item of `replicatedJobs`. */
  value: Json;
}

export interface Runtime {
  /** Of a TrainingRuntime or a ClusterTrainingRuntime. */
  spec: JsonMap;
  jobs: RuntimeJob[];
  /** What we took for granted, in words that follow "Assumed". */
  assumption: string | undefined;
}

export function runtimeOf(
  trainJob: JsonMap,
  namespaces: readonly (string | undefined)[],
  inventory: Inventory,
): Runtime {
  const { kind, name } = referenceOf(trainJob);
  const found = inventory.named(GROUP, kind, name);
  const runtime = kind === 'TrainingRuntime' ? inNamespaces(found, namespaces) : found[0];
  if (!runtime) return assumedRuntime(trainJob);
  const spec = mapAt(runtime.source, 'spec');
  const isLabelled = replicatedJobs(spec).some((job) => stepOf(job) === 'trainer');
  return {
    spec,
    jobs: jobsOf(spec, isLabelled ? undefined : NODE),
    assumption: isLabelled
      ? undefined
      : `that the job node trains. No job of ${kind} ${name} has the label ${STEP}: trainer, without which Trainer ignores the TrainJob's image and command`,
  };
}

function referenceOf(trainJob: JsonMap): { kind: string; name: string } {
  return {
    kind: stringAt(trainJob, 'runtimeRef', 'kind') ?? 'ClusterTrainingRuntime',
    name: stringAt(trainJob, 'runtimeRef', 'name') ?? '',
  };
}

/** Only the TrainJob's own namespace is searched. One that the input leaves open may yet be that one. */
function inNamespaces(
  runtimes: readonly Resource[],
  namespaces: readonly (string | undefined)[],
): Resource | undefined {
  const [namespace, ...others] = new Set(namespaces);
  if (others.length > 0) return undefined;
  const open = runtimes.filter((found) => found.namespace === undefined || namespace === undefined);
  return (
    runtimes.find((found) => found.namespace === namespace) ??
    (open.length === 1 ? open[0] : undefined)
  );
}

const replicatedJobs = (spec: JsonMap) => listAt(spec, 'template', 'spec', 'replicatedJobs');
const stepOf = (job: Json) => stringAt(job, 'template', 'metadata', 'labels', STEP);

function jobsOf(spec: JsonMap, trainer: string | undefined): RuntimeJob[] {
  return replicatedJobs(spec).map((value) => {
    const name = asText(at(value, 'name'));
    const step = stepOf(value);
    if (step === 'trainer' || name === trainer) return { name, role: 'trainer', value };
    if (INITIALIZERS.includes(step ?? name)) return { name, role: 'initializer', value };
    const serves = name === NODE && !isAbsent(at(spec, 'mlPolicy', 'mpi'));
    return { name, role: serves ? 'server' : 'other', value };
  });
}

/** The initializers that a TrainJob has settings for, which its runtime must then have. */
function namedInitializers(trainJob: JsonMap): string[] {
  return INITIALIZERS.filter(
    (name) => at(trainJob, 'initializer', name.replace('-initializer', '')) !== undefined,
  );
}

/** Trainer's own runtimes that have more than a job of nodes, by name. */
const SHIPPED: { name: RegExp; mlPolicy?: JsonMap; trainer?: string; initializers?: string[] }[] = [
  {
    name: /^(?:deepspeed|mlx)-distributed$/,
    mlPolicy: { mpi: { runLauncherAsNode: true } },
    trainer: 'launcher',
  },
  { name: /^flux-runtime$/, mlPolicy: { flux: {} } },
  { name: /^torchtune-(?:llama|qwen)\d/, initializers: INITIALIZERS },
];

function assumedRuntime(trainJob: JsonMap): Runtime {
  const { kind, name } = referenceOf(trainJob);
  const {
    mlPolicy = {},
    trainer = NODE,
    initializers = namedInitializers(trainJob),
  } = SHIPPED.find((row) => row.name.test(name)) ?? {};
  const names = [...new Set([trainer, NODE]), ...initializers];
  // Its jobs have only the container that Trainer requires of them.
  const jobs = names.map((job) => {
    const containers = [{ name: INITIALIZERS.includes(job) ? job : NODE }];
    return { name: job, template: { spec: { template: { spec: { containers } } } } };
  });
  const spec = { mlPolicy, template: { spec: { replicatedJobs: jobs } } };
  const launch = 'flux' in mlPolicy ? 'through Flux' : `in ${trainer}`;
  return {
    spec,
    jobs: jobsOf(spec, trainer),
    assumption: `that ${kind} ${name}, which is not in the input, has the ${names.length > 1 ? 'jobs' : 'job'} ${names.join(', ')}, runs the command ${launch}, restarts OnFailure and sets nothing of Istio's`,
  };
}
