/** Trial templates of the training operators' kinds, for scenarios. */
import { podTemplate, RATE, TRAIN, experiment } from './scenario';

const KINDS = {
  TFJob: { field: 'tfReplicaSpecs', container: 'tensorflow' },
  PyTorchJob: { field: 'pytorchReplicaSpecs', container: 'pytorch' },
  XGBoostJob: { field: 'xgbReplicaSpecs', container: 'xgboost' },
};

/** An Experiment of one of those kinds, with a number of replicas for each role. */
export function operatorExperiment(kind, roles, parts = Object.create(null)) {
  const { field, container: name } = KINDS[kind];
  const template = podTemplate({ ...parts, container: { name, ...parts.container } });
  const specs = Object.entries(roles).map(([role, replicas]) => [
    role,
    { replicas, restartPolicy: 'Never', template },
  ]);
  return experiment({
    ...parts,
    trialSpec: {
      apiVersion: 'kubeflow.org/v1',
      kind,
      spec: { [field]: Object.fromEntries(specs) },
    },
    template: { primaryContainerName: name, ...parts.template },
  });
}

const TRAINER_API = 'trainer.kubeflow.org/v1alpha1';

/** The `experiment` and `companions` of a TrainJob. `parts` go to its runtime, as to `job`. */
export function trainJob(numNodes, parts = Object.create(null)) {
  const container = { name: 'node', command: undefined, ...parts.container };
  const template = podTemplate({
    ...parts,
    container,
    pod: { restartPolicy: undefined, ...parts.pod },
  });
  const labels = { 'trainer.kubeflow.org/trainjob-ancestor-step': 'trainer' };
  const node = {
    name: 'node',
    template: { metadata: { labels }, spec: { template, ...parts.job } },
  };
  const runtime = {
    apiVersion: TRAINER_API,
    kind: 'TrainingRuntime',
    metadata: { name: 'runtime' },
    spec: { mlPolicy: { numNodes: 1, torch: {} }, template: { spec: { replicatedJobs: [node] } } },
  };
  const spec = {
    runtimeRef: { kind: 'TrainingRuntime', name: 'runtime' },
    trainer: { numNodes, command: [TRAIN, RATE] },
  };
  return {
    companions: [runtime],
    experiment: experiment({
      trialSpec: { apiVersion: TRAINER_API, kind: 'TrainJob', spec },
      template: { primaryContainerName: 'node' },
    }),
  };
}
