/** Trial templates of the operators' kinds, for scenarios. */
import { experiment, IMAGE, podTemplate, RATE, scriptsVolume, TRAIN } from './scenario';

const KINDS = {
  TFJob: { field: 'tfReplicaSpecs', container: 'tensorflow' },
  PyTorchJob: { field: 'pytorchReplicaSpecs', container: 'pytorch' },
  XGBoostJob: { field: 'xgbReplicaSpecs', container: 'xgboost' },
  PaddleJob: { field: 'paddleReplicaSpecs', container: 'paddle' },
  JAXJob: { field: 'jaxReplicaSpecs', container: 'jax' },
};

/** An Experiment of one of those kinds, with a number of replicas for each role. */
export function operatorExperiment(kind, roles, parts = Object.create(null)) {
  const { field, container: name } = KINDS[kind];
  const template = podTemplate({ ...parts, container: { name, ...parts.container } });
  const specs = Object.entries(roles).map(([role, replicas]) => [
    role,
    { replicas, restartPolicy: parts.restartPolicy ?? 'Never', template },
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

/** The `experiment` and `companions` of a TrainJob. `parts` go to its runtime, as to `job`, but for `command` and `spec`. */
export function trainJob(numNodes, parts = Object.create(null)) {
  const { command = [TRAIN, RATE] } = parts;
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
    trainer: { numNodes, command },
  };
  return {
    companions: [runtime],
    experiment: experiment({
      trialSpec: { apiVersion: TRAINER_API, kind: 'TrainJob', spec },
      template: { primaryContainerName: 'node' },
      spec: parts.spec,
    }),
  };
}

const stepOf = (parts) => podTemplate({ container: parts.container }).spec.containers[0];
const PREPARE = { name: 'prepare', image: IMAGE, command: ['true'] };
const RBAC = 'rbac.authorization.k8s.io';

/** What Argo's own container needs, in order to say how a step ended. */
const ARGO_RIGHTS = [
  {
    kind: 'Role',
    rules: [
      {
        apiGroups: ['argoproj.io'],
        resources: ['workflowtaskresults'],
        verbs: ['create', 'patch'],
      },
    ],
  },
  {
    kind: 'RoleBinding',
    roleRef: { apiGroup: RBAC, kind: 'Role', name: 'steps' },
    subjects: [{ kind: 'ServiceAccount', name: 'default' }],
  },
].map((fields) => ({ apiVersion: `${RBAC}/v1`, metadata: { name: 'steps' }, ...fields }));

/** The `experiment` and `companions` of a Workflow. With `prepares`, a step that is not primary comes first. */
export function workflow(parts = Object.create(null)) {
  const primaryPodLabels = { role: 'trains' };
  const templates = [
    ...(parts.prepares ? [{ name: 'prepare', container: PREPARE }] : []),
    { name: 'fit', metadata: { labels: primaryPodLabels }, container: stepOf(parts) },
  ];
  const all = { name: 'all', steps: templates.map(({ name }) => [{ name, template: name }]) };
  const spec = { entrypoint: 'all', volumes: [scriptsVolume], templates: [all, ...templates] };
  return {
    companions: ARGO_RIGHTS,
    experiment: experiment({
      trialSpec: { apiVersion: 'argoproj.io/v1alpha1', kind: 'Workflow', spec },
      template: {
        primaryContainerName: 'main',
        primaryPodLabels,
        successCondition: 'status.[@this].#(phase=="Succeeded")#',
        // An evicted step ends it as Error, not as Failed.
        failureCondition: 'status.[@this].#(finishedAt%"2*")#|#(phase!="Succeeded")#',
      },
      spec: parts.spec,
    }),
  };
}

/** The `experiment` of a PipelineRun of one task. `step` is laid over its step. */
export function pipelineRun(parts = Object.create(null)) {
  const taskSpec = { steps: [{ ...stepOf(parts), ...parts.step }], volumes: [scriptsVolume] };
  const ended = (status) => `status.conditions.#(type=="Succeeded")#|#(status=="${status}")#`;
  return {
    experiment: experiment({
      trialSpec: {
        apiVersion: 'tekton.dev/v1',
        kind: 'PipelineRun',
        spec: { pipelineSpec: { tasks: [{ name: 'fit', taskSpec }] } },
      },
      template: {
        primaryContainerName: 'step-trainer',
        successCondition: ended('True'),
        failureCondition: ended('False'),
      },
      spec: parts.spec,
    }),
  };
}
