/** The one table of the kinds of job that a trial can be. */
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import { groupOf } from '../krm/stored-resource';
import { asText, at, isAbsent, type Json, type JsonMap } from '../text/json';
import { ARGO_REFERENCES, workflowPods } from './argo';
import {
  JOB_INDEX,
  jobController,
  JOBSET_JOB,
  jobSetController,
  unknownController,
} from './controllers';
import type { Pod } from './pod';
import { type PodFinder, type PodTemplates, templatedPods } from './pod-finders';
import { pipelineRunPods } from './tekton';
import type { TrialTemplate } from './templates';
import { runtimeOfTemplate, trainJobPods } from './train-job/pods';
import { runtimePod } from './train-job/runtime-pod';
import {
  JOB_ROLE,
  mpiV1Labels,
  mpiV2Labels,
  trainingOperator,
  type TrainingRules,
} from './training-operator';

export interface JobKind {
  group: string;
  kind: string;
  /** Only where versions differ. The first row that matches counts. */
  version?: string;
  pods: PodTemplates | PodFinder;
  /** The name that it requires of the training container. */
  container?: string;
  /** What Katib fills in for an inline template of this kind. */
  katibDefaults?: JsonMap;
  /** The resource of its group that owns its pods. Katib's webhook adds no collector unless it may read that. */
  podOwner?: string;
  /** What its operator fills in within a command. */
  references?: RegExp;
  /** For a kind whose pods come from another object. */
  runtime?: {
    /** The field of the job's spec that names it. */
    field: string;
    /** What was taken for granted for want of it, in words that follow "Assumed". */
    assumption: (template: TrialTemplate, inventory: Inventory) => string | undefined;
    /** The whole of a pod, and the name of its part of the runtime. */
    pod: (job: JsonMap, pod: Pod) => { name: string; value: JsonMap };
  };
  /** For a kind whose output comes from a pod that submits the work, with a command that Katib's rewrite breaks. */
  submitter?: {
    /** Whether the operator makes that pod from nothing in the job's spec. */
    isDefault: (spec: JsonMap) => boolean;
    /** The name of its container then. */
    container: string;
  };
  /** Kubernetes refuses it unless its pods have a restart policy of Never or OnFailure. */
  needsRestartPolicy?: true;
  /** Its pods connect to each other on random ports. */
  usesRandomPorts?: true;
}

function endsWith(success: string, primaryPodLabels?: JsonMap): JsonMap {
  const condition = (type: string) => `status.conditions.#(type=="${type}")#|#(status=="True")#`;
  return {
    successCondition: condition(success),
    failureCondition: condition('Failed'),
    ...(primaryPodLabels && { primaryPodLabels }),
  };
}

const MASTER_SUCCEEDS = endsWith('Succeeded', { [JOB_ROLE]: 'master' });

function replicaSpecs(prefix: string, rules: TrainingRules): PodTemplates {
  return {
    patterns: [`spec.${prefix}ReplicaSpecs.*.template`],
    controller: trainingOperator(rules),
  };
}

export const JOB_KINDS: readonly JobKind[] = [
  {
    group: 'batch',
    kind: 'Job',
    pods: { patterns: ['spec.template'], controller: jobController },
    katibDefaults: endsWith('Complete'),
    needsRestartPolicy: true,
  },
  {
    group: 'kubeflow.org',
    kind: 'TFJob',
    pods: replicaSpecs('tf', {
      restartPolicy: 'Never',
      firstWorkerLeads: true,
      servers: ['ps', 'evaluator'],
      awaitedWorkers: (spec) => (spec.successPolicy === 'AllWorkers' ? 'all' : 'first'),
    }),
    container: 'tensorflow',
    katibDefaults: MASTER_SUCCEEDS,
  },
  {
    group: 'kubeflow.org',
    kind: 'PyTorchJob',
    pods: replicaSpecs('pytorch', {
      restartPolicy: 'OnFailure',
      firstWorkerLeads: true,
      awaitedWorkers: (spec) => (spec.elasticPolicy ? 'any' : 'all'),
    }),
    container: 'pytorch',
    katibDefaults: MASTER_SUCCEEDS,
    usesRandomPorts: true,
  },
  {
    group: 'kubeflow.org',
    kind: 'XGBoostJob',
    pods: replicaSpecs('xgb', { restartPolicy: 'Never' }),
    container: 'xgboost',
    katibDefaults: MASTER_SUCCEEDS,
    usesRandomPorts: true,
  },
  {
    group: 'kubeflow.org',
    kind: 'MPIJob',
    version: 'v2beta1',
    pods: {
      ...replicaSpecs('mpi', {
        restartPolicy: 'Never',
        launcherIsJob: true,
        labels: mpiV2Labels,
        servers: ['worker'],
      }),
      servers: /\.Worker\./,
    },
    katibDefaults: MASTER_SUCCEEDS,
    usesRandomPorts: true,
  },
  {
    group: 'kubeflow.org',
    kind: 'MPIJob',
    pods: {
      ...replicaSpecs('mpi', {
        restartPolicy: 'Never',
        labels: mpiV1Labels,
        servers: ['worker'],
      }),
      servers: /\.Worker\./,
    },
    katibDefaults: MASTER_SUCCEEDS,
    usesRandomPorts: true,
  },
  {
    group: 'kubeflow.org',
    kind: 'PaddleJob',
    pods: replicaSpecs('paddle', { restartPolicy: 'OnFailure' }),
    container: 'paddle',
    usesRandomPorts: true,
  },
  {
    group: 'kubeflow.org',
    kind: 'JAXJob',
    pods: replicaSpecs('jax', { restartPolicy: 'Never', firstWorkerLeads: true }),
    container: 'jax',
    usesRandomPorts: true,
  },
  {
    group: 'jobset.x-k8s.io',
    kind: 'JobSet',
    pods: {
      patterns: ['spec.replicatedJobs[].template.spec.template'],
      controller: jobSetController,
    },
  },
  {
    group: 'ray.io',
    kind: 'RayJob',
    pods: {
      patterns: [
        'spec.rayClusterSpec.headGroupSpec.template',
        'spec.rayClusterSpec.workerGroupSpecs[].template',
        'spec.submitterPodTemplate',
      ],
      controller: unknownController,
      servers: /\.rayClusterSpec\./,
      fillsIn: true,
    },
    submitter: {
      isDefault: ({ submissionMode = 'K8sJobMode', submitterPodTemplate }) =>
        submissionMode === 'K8sJobMode' && isAbsent(submitterPodTemplate),
      container: 'ray-job-submitter',
    },
    usesRandomPorts: true,
  },
  {
    group: 'trainer.kubeflow.org',
    kind: 'TrainJob',
    pods: trainJobPods,
    container: 'node',
    katibDefaults: endsWith('Complete', { [JOBSET_JOB]: 'node', [JOB_INDEX]: '0' }),
    runtime: {
      field: 'runtimeRef',
      assumption: (template, inventory) => runtimeOfTemplate(template, inventory).assumption,
      pod: runtimePod,
    },
    usesRandomPorts: true,
  },
  {
    group: 'argoproj.io',
    kind: 'Workflow',
    pods: workflowPods,
    container: 'main',
    references: ARGO_REFERENCES,
  },
  {
    group: 'tekton.dev',
    kind: 'PipelineRun',
    pods: pipelineRunPods,
    podOwner: 'taskruns',
    references: /\$\((?:params|results|workspaces|context|steps?|tasks)[.[][^)]*\)/g,
  },
];

/** The rows for a job's kind, in any version. Kinds of different groups often share a name. */
export function builtInKinds(job: Json | undefined): JobKind[] {
  const group = groupOf(asText(at(job, 'apiVersion')));
  return JOB_KINDS.filter((row) => row.group === group && row.kind === at(job, 'kind'));
}

export function jobKindOf(apiVersion: string, kind: string, config: Config): JobKind | undefined {
  const group = groupOf(apiVersion);
  const matches = (row: Pick<JobKind, 'group' | 'kind' | 'version'>) =>
    row.group === group &&
    row.kind === kind &&
    (row.version === undefined || apiVersion === `${group}/${row.version}`);
  const custom = config.jobKinds.find(matches);
  if (!custom) return JOB_KINDS.find(matches);
  const patterns = custom.podTemplates.map((path) =>
    /^spec(\.|$)/.test(path) ? path : `spec.${path}`,
  );
  return { group, kind, pods: { patterns, controller: unknownController } };
}

export function podsOf(template: TrialTemplate, { pods }: JobKind, inventory: Inventory): Pod[] {
  return 'patterns' in pods ? templatedPods(template, pods) : pods(template, inventory);
}
