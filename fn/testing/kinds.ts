/** Experiments on the kinds that have no plain pod template, and what they refer to. */
import { COMMAND, experiment, podTemplate } from './builders';

export function trainJob(spec = {}, template = {}) {
  const trialSpec = {
    apiVersion: 'trainer.kubeflow.org/v1alpha1',
    kind: 'TrainJob',
    spec: { runtimeRef: { name: 'ours' }, trainer: { command: COMMAND }, ...spec },
  };
  return experiment({ template: { primaryContainerName: 'node', trialSpec, ...template } });
}

/** `step` is the label by which Trainer knows what a job is for. */
export function runtimeJob(name, step = undefined, pod = {}, podMetadata = undefined) {
  const spec = { containers: [{ name: 'node', image: 'runtime:1' }], ...pod };
  const labels = step && { 'trainer.kubeflow.org/trainjob-ancestor-step': step };
  return {
    name,
    template: { metadata: { labels }, spec: { template: { metadata: podMetadata, spec } } },
  };
}

export function runtime(replicatedJobs, mlPolicy = undefined, namespace = undefined) {
  return {
    apiVersion: 'trainer.kubeflow.org/v1alpha1',
    kind: namespace ? 'TrainingRuntime' : 'ClusterTrainingRuntime',
    metadata: { name: 'ours', namespace },
    spec: { mlPolicy, template: { spec: { replicatedJobs } } },
  };
}

export const INITIALIZER = runtimeJob('dataset-initializer', 'dataset-initializer', {
  containers: [{ name: 'dataset-initializer' }],
});
export const MPI_RUNTIME = runtime([runtimeJob('node'), runtimeJob('launcher', 'trainer')], {
  mpi: { runLauncherAsNode: true },
});

export function rayJob(spec = {}, name = 'trainer') {
  const template = podTemplate({ container: { name } });
  const trialSpec = {
    apiVersion: 'ray.io/v1',
    kind: 'RayJob',
    spec: { rayClusterSpec: { headGroupSpec: { template } }, ...spec },
  };
  return experiment({ template: { primaryContainerName: name, trialSpec } });
}

export function peerAuthentication(mode, matchLabels = undefined, namespace = 'team') {
  return {
    apiVersion: 'security.istio.io/v1',
    kind: 'PeerAuthentication',
    metadata: { name: mode.toLowerCase(), namespace },
    spec: { selector: matchLabels && { matchLabels }, mtls: { mode } },
  };
}

export const pipelineRun = (tasks, metadata = undefined) =>
  experiment({
    template: {
      primaryContainerName: 'step-fit',
      trialSpec: {
        apiVersion: 'tekton.dev/v1',
        kind: 'PipelineRun',
        metadata,
        spec: { pipelineSpec: { tasks } },
      },
    },
  });

export function authorization(namespace, spec, name = 'access') {
  return {
    apiVersion: 'security.istio.io/v1',
    kind: 'AuthorizationPolicy',
    metadata: { name, namespace },
    spec,
  };
}
