/** The training operator's TFJob and PyTorchJob, and Trainer's TrainJob: their pods, and when they end. */
import { isTrue, ref } from '../../player/cluster';

const OPERATOR_KINDS = {
  TFJob: { field: 'tfReplicaSpecs', port: 2222 },
  PyTorchJob: { field: 'pytorchReplicaSpecs', port: 23456 },
};
const TRAINER_API = 'trainer.kubeflow.org/v1alpha1';
const ROLE = 'training.kubeflow.org/job-role';

const headless = (name, selector, ports = undefined) => ({
  ...ref('v1', 'Service', undefined, name),
  spec: { clusterIP: 'None', publishNotReadyAddresses: true, selector, ports },
});

function withEnv(spec, values, more = []) {
  const env = Object.entries(values).map(([name, value]) => ({ name, value: String(value) }));
  const containers = spec.containers.map((each) => ({
    ...each,
    env: [...(each.env ?? []), ...env, ...more],
  }));
  return { ...spec, containers };
}

/** Each replica's Service and pod. The master comes first. */
function replicasOf({ kind, metadata, spec }) {
  const { field, port } = OPERATOR_KINDS[kind];
  const rank = ({ type }) => ['chief', 'master', 'worker', type].indexOf(type);
  const replicas = Object.entries<object>(spec[field])
    .flatMap(([role, { replicas = 1, ...rest }]) =>
      Array.from({ length: replicas }, (_, index) => ({
        ...rest,
        type: role.toLowerCase(),
        index,
      })),
    )
    .sort((a, b) => rank(a) - rank(b));
  const nameOf = ({ type, index }) => `${metadata.name}-${type}-${index}`;
  return replicas.flatMap((replica, RANK) => {
    const {
      template,
      type,
      index,
      restartPolicy = kind === 'TFJob' ? 'Never' : 'OnFailure',
    } = replica;
    const own = {
      'training.kubeflow.org/job-name': metadata.name,
      'training.kubeflow.org/replica-type': type,
      'training.kubeflow.org/replica-index': String(index),
    };
    const labels = {
      ...template.metadata?.labels,
      ...own,
      ...(RANK === 0 && { [ROLE]: 'master' }),
    };
    const addresses = (wanted) =>
      replicas
        .filter(({ type }) => type === wanted)
        .map((each) => `${nameOf(each)}.${metadata.namespace}.svc:${port}`);
    const cluster = Object.fromEntries(replicas.map(({ type }) => [type, addresses(type)]));
    const env =
      kind === 'TFJob'
        ? { TF_CONFIG: JSON.stringify({ cluster, task: { type, index } }) }
        : {
            MASTER_ADDR: nameOf(replicas[0]),
            MASTER_PORT: port,
            RANK,
            WORLD_SIZE: replicas.length,
          };
    const pod = {
      ...ref('v1', 'Pod'),
      metadata: { ...template.metadata, name: nameOf(replica), labels },
      spec: { ...withEnv(template.spec, env), restartPolicy },
    };
    return [headless(nameOf(replica), own, [{ name: 'job', port }]), pod];
  });
}

export function reconcileOperatorJobs(reconciler) {
  for (const job of Object.keys(OPERATOR_KINDS).flatMap((kind) =>
    reconciler.node.watched('kubeflow.org/v1', kind),
  )) {
    reconciler.once(job, 'pods', async () => reconciler.create(job, ...replicasOf(job)));
    for (const {
      metadata,
      status: { phase },
    } of reconciler.ownedBy(job, 'v1', 'Pod'))
      if (phase === 'Failed' || (phase === 'Succeeded' && metadata.labels[ROLE]))
        reconciler.once(job, 'end', () => reconciler.setStatus(job, phase));
  }
}

/** The Job `node` and its Service, as Trainer and JobSet make them between them. */
function nodesOf({ metadata: { name }, spec: { trainer, runtimePatches = [] } }, runtime) {
  const nodeIn = (holder) =>
    holder?.template.spec.replicatedJobs.find((job) => job.name === 'node')?.template.spec;
  const job = nodeIn(runtime.spec);
  const layers = [job, ...runtimePatches.map((patch) => nodeIn(patch.trainingRuntimeSpec))];
  const merged = (key) =>
    Object.assign({}, ...layers.map((layer) => layer?.template.metadata?.[key]));
  const { numNodes = runtime.spec.mlPolicy.numNodes, env = [], ...overrides } = trainer;
  const own = { 'jobset.sigs.k8s.io/jobset-name': name };
  const labels = { ...merged('labels'), ...own, 'jobset.sigs.k8s.io/replicatedjob-name': 'node' };
  const containers = job.template.spec.containers.map((each) =>
    each.name === 'node' ? { ...each, ...overrides } : each,
  );
  const fieldPath = "metadata.annotations['batch.kubernetes.io/job-completion-index']";
  const spec = withEnv(
    { restartPolicy: 'OnFailure', ...job.template.spec, subdomain: name, containers },
    { PET_NNODES: numNodes, PET_MASTER_ADDR: `${name}-node-0-0.${name}`, PET_MASTER_PORT: 29500 },
    [...env, { name: 'PET_NODE_RANK', valueFrom: { fieldRef: { fieldPath } } }],
  );
  const template = { metadata: { labels, annotations: merged('annotations') }, spec };
  const counts = { completionMode: 'Indexed', parallelism: numNodes, completions: numNodes };
  return [
    headless(name, own),
    {
      ...ref('batch/v1', 'Job', undefined, `${name}-node-0`),
      spec: { ...job, ...counts, template },
    },
  ];
}

export function reconcileTrainJobs(reconciler) {
  for (const trainJob of reconciler.node.watched(TRAINER_API, 'TrainJob')) {
    const { metadata, spec } = trainJob;
    reconciler.once(trainJob, 'job', async () => {
      const runtime = await reconciler.node.get(
        ref(TRAINER_API, 'TrainingRuntime', metadata.namespace, spec.runtimeRef.name),
      );
      await reconciler.create(trainJob, ...nodesOf(trainJob, runtime));
    });
    const [job] = reconciler.ownedBy(trainJob, 'batch/v1', 'Job');
    const end = ['Complete', 'Failed'].find((type) => isTrue(job, type));
    if (end) reconciler.once(trainJob, 'end', () => reconciler.setStatus(trainJob, end));
  }
}
