import type { Config } from '../config/config';
import type { RestartPolicy } from './pod';

export interface JobKind {
  group: string;
  kind: string;
  /** `*` stands for every key of a map, and `[]` for every item of a list. */
  podTemplates: string[];
  /** Whose labels its pods get at run time; without one, any label may appear. */
  controller?: 'job' | 'jobset' | 'training';
  /** The name that it requires of the training container. */
  container?: string;
  /** Where the template gives none. */
  restartPolicy?: RestartPolicy;
  /** Matches the paths of pods that only serve others, with a command from their operator. */
  servers?: RegExp;
  /** Its operator makes or rewrites the pods, so only Katib's webhook can add a collector. */
  needsWebhook?: true;
  /** Its pods connect to each other on random ports. */
  usesRandomPorts?: true;
}

function trainingJob(kind: string, prefix: string, traits: Partial<JobKind>): JobKind {
  return {
    group: 'kubeflow.org',
    kind,
    podTemplates: [`spec.${prefix}ReplicaSpecs.*.template`],
    controller: 'training',
    ...traits,
  };
}

const BUILT_IN: JobKind[] = [
  { group: 'batch', kind: 'Job', podTemplates: ['spec.template'], controller: 'job' },
  trainingJob('TFJob', 'tf', { container: 'tensorflow' }),
  trainingJob('PyTorchJob', 'pytorch', {
    container: 'pytorch',
    restartPolicy: 'OnFailure',
    usesRandomPorts: true,
  }),
  trainingJob('XGBoostJob', 'xgb', { container: 'xgboost', usesRandomPorts: true }),
  trainingJob('MPIJob', 'mpi', { servers: /\.Worker\./, usesRandomPorts: true }),
  trainingJob('PaddleJob', 'paddle', {
    container: 'paddle',
    restartPolicy: 'OnFailure',
    usesRandomPorts: true,
  }),
  trainingJob('JAXJob', 'jax', { container: 'jax', usesRandomPorts: true }),
  {
    group: 'jobset.x-k8s.io',
    kind: 'JobSet',
    podTemplates: ['spec.replicatedJobs[].template.spec.template'],
    controller: 'jobset',
    restartPolicy: 'OnFailure',
  },
  {
    group: 'ray.io',
    kind: 'RayJob',
    podTemplates: [
      'spec.rayClusterSpec.headGroupSpec.template',
      'spec.rayClusterSpec.workerGroupSpecs[].template',
      'spec.submitterPodTemplate',
    ],
    servers: /\.rayClusterSpec\./,
    needsWebhook: true,
    usesRandomPorts: true,
  },
  // These have no pod templates: see indirect-pods.ts.
  {
    group: 'trainer.kubeflow.org',
    kind: 'TrainJob',
    podTemplates: [],
    container: 'node',
    needsWebhook: true,
    usesRandomPorts: true,
  },
  {
    group: 'argoproj.io',
    kind: 'Workflow',
    podTemplates: [],
    container: 'main',
    needsWebhook: true,
  },
  { group: 'tekton.dev', kind: 'PipelineRun', podTemplates: [], needsWebhook: true },
];

export function jobKindOf(group: string, kind: string, config: Config): JobKind | undefined {
  const matches = (candidate: { group: string; kind: string }) =>
    candidate.group === group && candidate.kind === kind;
  const custom = config.jobKinds.find(matches);
  if (!custom) return BUILT_IN.find(matches);
  return {
    group,
    kind,
    podTemplates: custom.podTemplates.map((path) =>
      /^spec(\.|$)/.test(path) ? path : `spec.${path}`,
    ),
  };
}

const WORKLOAD_PODS = new Map([
  ['Pod', ['']],
  ['CronJob', ['spec.jobTemplate.spec.template']],
]);

/** Where any workload keeps its pod templates. An empty path is the object itself. */
export function podTemplatePatterns(group: string, kind: string, config: Config): string[] {
  return (
    jobKindOf(group, kind, config)?.podTemplates ?? WORKLOAD_PODS.get(kind) ?? ['spec.template']
  );
}
