/**
 * The table of the kinds of job that a trial can be.
 *
 * To add a kind, add a row to JOB_KINDS. job-kind-fields.ts explains every field that a row can have.
 * Most kinds need only this much:
 *
 *     {
 *       group: 'batch.volcano.sh',
 *       kind: 'Job',
 *       pods: { patterns: ['spec.tasks[].template'], controller: unknownController },
 *     },
 *
 * docs/contributing.md has the other steps, under "Add a job kind".
 */
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import { buildTemplateDefaults } from '../katib/defaults';
import { groupOf } from '../krm/stored-resource';
import { isAbsent, type Json, scalarText, valueAt } from '../text/json';
import { ARGO_REFERENCES, findWorkflowPods } from './argo';
import {
  JOB_INDEX,
  jobController,
  JOBSET_JOB,
  jobSetController,
  unknownController,
} from './controllers';
import type { JobKind } from './job-kind-fields';
import type { Pod } from './pod';
import { findTemplatedPods } from './pod-finders';
import { findPipelineRunPods, TEKTON_REFERENCES } from './tekton';
import type { TrialTemplate } from './templates';
import { findRuntimeOfTemplate, findTrainJobPods } from './train-job/pods';
import { buildRuntimePod } from './train-job/runtime-pod';
import { TRAINING_OPERATOR_KINDS } from './training-operator-kinds';

export const JOB_KINDS: readonly JobKind[] = [
  {
    group: 'batch',
    kind: 'Job',
    pods: { patterns: ['spec.template'], controller: jobController },
    katibDefaults: buildTemplateDefaults('Complete'),
    needsRestartPolicy: true,
  },
  // TFJob, PyTorchJob, XGBoostJob, MPIJob, PaddleJob and JAXJob.
  ...TRAINING_OPERATOR_KINDS,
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
      serverPaths: /\.rayClusterSpec\./,
      operatorFillsIn: true,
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
    pods: findTrainJobPods,
    trainerContainer: 'node',
    katibDefaults: buildTemplateDefaults('Complete', { [JOBSET_JOB]: 'node', [JOB_INDEX]: '0' }),
    runtime: {
      field: 'runtimeRef',
      assumption: (template, inventory) => findRuntimeOfTemplate(template, inventory).assumption,
      pod: buildRuntimePod,
    },
    usesRandomPorts: true,
  },
  {
    group: 'argoproj.io',
    kind: 'Workflow',
    pods: findWorkflowPods,
    trainerContainer: 'main',
    operatorReferences: ARGO_REFERENCES,
  },
  {
    group: 'tekton.dev',
    kind: 'PipelineRun',
    pods: findPipelineRunPods,
    podOwnerResource: 'taskruns',
    operatorReferences: TEKTON_REFERENCES,
  },
];

/** The table's rows for a job, in any version. The group must match too, since groups often share a kind's name. */
export function builtInKinds(job: Json | undefined): JobKind[] {
  const group = groupOf(scalarText(valueAt(job, 'apiVersion')));
  return JOB_KINDS.filter((row) => row.group === group && row.kind === valueAt(job, 'kind'));
}

/** The row for a job. An entry in the config's `jobKinds` takes precedence over the table. */
export function findJobKind(apiVersion: string, kind: string, config: Config): JobKind | undefined {
  const group = groupOf(apiVersion);
  const matches = (row: Pick<JobKind, 'group' | 'kind' | 'version'>) =>
    row.group === group &&
    row.kind === kind &&
    (row.version === undefined || apiVersion === `${group}/${row.version}`);
  const configured = config.jobKinds.find(matches);
  if (!configured) return JOB_KINDS.find(matches);
  // In the config, a path may leave out its leading `spec`.
  const patterns = configured.podTemplates.map((path) =>
    /^spec(\.|$)/.test(path) ? path : `spec.${path}`,
  );
  return { group, kind, pods: { patterns, controller: unknownController } };
}

/** The name of a kind's API resource, as RBAC rules and the name of its CRD have it. */
export function pluralOf({ kind }: JobKind): string {
  return `${kind.toLowerCase()}s`;
}

/** Finds the pods of a trial template, given the row for its kind of job. */
export function findPods(template: TrialTemplate, { pods }: JobKind, inventory: Inventory): Pod[] {
  return 'patterns' in pods ? findTemplatedPods(template, pods) : pods(template, inventory);
}
