/** Every kind of trial where the mesh is at its strictest, with pods that talk on a port that nothing declares. */
import { authorization } from '../../fn/testing/kinds';
import { operatorExperiment, trainJob } from '../player/operator-jobs';
import {
  DIRECT,
  EARLY_STOPPING,
  endsWith,
  experiment,
  FAILS,
  job,
  METRIC,
  NAMESPACE,
  OF_MASTER,
  POD_RANGE,
  RATE,
  registryOnly,
  type Scenarios,
  SERVICES,
  STRICT_MTLS,
  SUCCEEDS,
  TRAIN,
} from '../player/scenario';
import { until } from '../player/waiting';
import { toYaml } from '../../fn/testing/second-reader';

const STRICT_MESH = [STRICT_MTLS, registryOnly('./*')];
const OWN_NAMESPACE_ONLY = authorization(NAMESPACE, {
  rules: [{ when: [{ key: 'source.namespace', values: [NAMESPACE] }] }],
});
const BYPASS = { istio: { workerBypass: [POD_RANGE] } };
const JOBSET_JOB = 'jobset.sigs.k8s.io/replicatedjob-name';
const BOTH_TRAIN = { ...SUCCEEDS, trainings: 2 };

/**
 * The first pod prints only what the second sends it, so a metric shows that they talked. `first` is a
 * pattern for its host name, and `address` is shell for how the second finds it.
 */
const talking = (first, address, tries = 120) => ({
  training: `host=$(uname -n)
    case $host in
      ${first})
        nc -l -p 41234 -e sh -c 'read -r line; echo "$line" >/tmp/heard; echo thanks' &
        tell listening
        wait
        cat /tmp/heard
        pause ;;
      *)
        pause
        for _ in $(seq ${tries}); do
          [ "$(echo ${METRIC} | nc -w 5 "${address}" 41234)" != thanks ] || exit 0
          sleep 1
        done
        exit 9 ;;
    esac`,
  async disturb(run) {
    await until('the first pod to listen', () => run.events(/^listening$/).length > 0);
    await run.resume();
  },
  companions: STRICT_MESH,
  config: BYPASS,
  beyondPolicy: 'istio.workerBypass' as const,
});

const PYTORCH = operatorExperiment('PyTorchJob', { Master: 1, Worker: 1 });
const MASTER = ['*-master-0', '${host%-worker-0}-master-0'] as const;
const TWO_NODES = trainJob(2, { job: { backoffLimit: 0 } });

/** The runtime has the command and an argument that Katib's shell would split; the TrainJob has neither. */
const INHERITS = trainJob(1, {
  container: { command: ['/bin/sh', '-c', `exec ${TRAIN} "$@"`, 'sh'], args: ['two words'] },
});
delete INHERITS.experiment.spec.trialTemplate.trialSpec.spec.trainer.command;
INHERITS.experiment.spec.trialTemplate.trialSpec.spec.trainer.env = [{ name: 'RATE', value: RATE }];

/** The launcher prints what the node, which never ends, answers. */
const LAUNCHED = trainJob(1, { job: { backoffLimit: 0 } });
const { spec: mpiRuntime } = LAUNCHED.companions[0];
const serves = ['sh', '-c', `trap exit TERM; nc -ll -p 41234 -e echo ${METRIC} & wait`];
mpiRuntime.mlPolicy = { numNodes: 1, mpi: {} };
mpiRuntime.template.spec = {
  successPolicy: { operator: 'All', targetReplicatedJobs: ['launcher'] },
  replicatedJobs: [
    { ...mpiRuntime.template.spec.replicatedJobs[0], name: 'launcher' },
    {
      name: 'node',
      template: { spec: job({ container: { name: 'node', command: serves } }).spec },
    },
  ],
};

const GLOO = `
import socket, torch, torch.distributed as dist
with socket.create_connection(("data.${SERVICES}", 8000)) as data:
    data.sendall(b"read\\n")
    assert data.recv(16) == b"data\\n"
dist.init_process_group("gloo")
share = torch.tensor([0.25 * (dist.get_rank() + 1)])
dist.all_reduce(share)
print(f"accuracy={share.item()}")
dist.destroy_process_group()`;
const REAL_PYTORCH = {
  experiment: operatorExperiment(
    'PyTorchJob',
    { Master: 1, Worker: 1 },
    {
      container: {
        image: process.env.KATIB_HYDRATE_PYTORCH_IMAGE ?? 'pytorch/pytorch',
        command: ['python3', '-c', GLOO, RATE],
      },
    },
  ),
  companions: STRICT_MESH,
  only: 'real',
  onRequest: 'pytorch',
} as const;

export const scenarios: Scenarios = {
  'a PyTorchJob': {
    experiment: PYTORCH,
    ...talking(...MASTER),
    verdicts: { hydrated: { ...BOTH_TRAIN, collector: 'native' } },
  },

  'a PyTorchJob without workerBypass': {
    experiment: PYTORCH,
    ...talking(...MASTER, 3),
    // In the input, these policies would make the render refuse it.
    companions: [],
    unseen: STRICT_MESH,
    config: {},
    verdicts: { hydrated: { ...FAILS, trainings: 2 } },
  },

  'a PyTorchJob under the policy of a Kubeflow Profile': {
    experiment: PYTORCH,
    ...talking(...MASTER),
    companions: [OWN_NAMESPACE_ONLY],
    only: 'real',
    verdicts: { hydrated: BOTH_TRAIN },
  },

  'a PyTorchJob under the policy of a Kubeflow Profile, without workerBypass': {
    experiment: PYTORCH,
    ...talking(...MASTER, 3),
    companions: [],
    unseen: [OWN_NAMESPACE_ONLY],
    config: {},
    only: 'real',
    // The master's proxy connects to it before it denies the call, so either pod may end first.
    verdicts: { hydrated: { trial: /Failed|MetricsUnavailable/, metrics: {}, trainings: 2 } },
  },

  'a PyTorchJob of real PyTorch, over Gloo': {
    ...REAL_PYTORCH,
    config: BYPASS,
    beyondPolicy: 'istio.workerBypass',
    verdicts: { hydrated: { ...SUCCEEDS, trainings: 0 } },
  },

  "a TrainJob on two nodes, with the runtime's defaults and a backoffLimit of 0": {
    ...talking('*-node-0-0', '${host%-1}-0.${host%-node-0-1}'),
    experiment: TWO_NODES.experiment,
    companions: [...TWO_NODES.companions, ...STRICT_MESH],
    verdicts: { hydrated: BOTH_TRAIN },
  },

  "a TrainJob that runs its runtime's command": {
    ...INHERITS,
    beyondPolicy: 'arguments',
    only: 'real',
    verdicts: { hydrated: { ...SUCCEEDS, args: ['two words'] } },
  },

  'a TrainJob with an MPI launcher': {
    experiment: LAUNCHED.experiment,
    companions: [...LAUNCHED.companions, ...STRICT_MESH],
    config: BYPASS,
    beyondPolicy: 'istio.workerBypass',
    training: `name=$(uname -n); name=\${name%-launcher-0-0}
      until nc -w 5 "$name-node-0-0.$name" 41234 | grep accuracy; do sleep 1; done; pause`,
    only: 'real',
    verdicts: { hydrated: SUCCEEDS },
  },

  'a TFJob of two workers': {
    experiment: operatorExperiment('TFJob', { Worker: 2 }),
    ...talking('*-worker-0', '${host%-1}-0'),
    verdicts: { hydrated: BOTH_TRAIN },
  },

  'an Indexed Job': {
    experiment: experiment({
      job: { completionMode: 'Indexed', completions: 2, parallelism: 2 },
      metadata: { labels: { app: 'workers' } },
      pod: { subdomain: 'workers' },
      template: { primaryPodLabels: { 'batch.kubernetes.io/job-completion-index': '0' } },
    }),
    ...talking('*-0', '${host%-1}-0.workers'),
    companions: [
      ...STRICT_MESH,
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata: { name: 'workers' },
        spec: { clusterIP: 'None', selector: { app: 'workers' } },
      },
    ],
    only: 'real',
    verdicts: { hydrated: BOTH_TRAIN },
  },

  'a JobSet': {
    experiment: experiment({
      trialSpec: {
        apiVersion: 'jobset.x-k8s.io/v1alpha2',
        kind: 'JobSet',
        spec: {
          replicatedJobs: ['a', 'b'].map((name) => ({ name, template: { spec: job().spec } })),
        },
      },
      template: {
        ...endsWith('Completed'),
        primaryPodLabels: { [JOBSET_JOB]: 'a' },
      },
    }),
    ...talking('*-a-0-0', '${host%-b-0-0}-a-0-0.${host%-b-0-0}'),
    only: 'real',
    verdicts: { hydrated: { ...BOTH_TRAIN, collector: 'native' } },
  },

  'an XGBoostJob': {
    experiment: operatorExperiment('XGBoostJob', { Master: 1, Worker: 1 }),
    ...talking(...MASTER),
    only: 'real',
    verdicts: { hydrated: { ...BOTH_TRAIN, collector: 'native' } },
  },

  'a PaddleJob': {
    experiment: operatorExperiment('PaddleJob', { Master: 1, Worker: 1 }, { template: OF_MASTER }),
    ...talking(...MASTER),
    only: 'real',
    verdicts: { hydrated: { ...BOTH_TRAIN, collector: 'native' } },
  },

  'a JAXJob': {
    experiment: operatorExperiment('JAXJob', { Worker: 2 }, { template: OF_MASTER }),
    ...talking('*-worker-0', '${host%-1}-0'),
    only: 'real',
    verdicts: { hydrated: { ...BOTH_TRAIN, collector: 'container' } },
  },

  'a template in a ConfigMap': {
    experiment: experiment({
      template: {
        ...endsWith('Complete'),
        trialSpec: undefined,
        configMap: {
          configMapName: 'templates',
          configMapNamespace: NAMESPACE,
          templatePath: 'job.yaml',
        },
      },
    }),
    companions: [
      ...STRICT_MESH,
      {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'templates' },
        data: { 'job.yaml': toYaml(job()) },
      },
    ],
    config: BYPASS,
    policyConfig: DIRECT,
    verdicts: { hydrated: { ...SUCCEEDS, collector: 'webhook' } },
  },

  'an early-stopped trial': {
    experiment: experiment({ spec: { ...EARLY_STOPPING, maxTrialCount: 2 } }),
    companions: STRICT_MESH,
    config: BYPASS,
    policyConfig: DIRECT,
    training: `if [ "$attempt" = 1 ]; then echo ${METRIC}; pause; exit; fi
      echo accuracy=0.125; echo accuracy=0.25; exec sleep 3600`,
    verdicts: {
      hydrated: {
        trial: 'Succeeded, EarlyStopped',
        job: 'Succeeded',
        metrics: { accuracy: '0.125..0.25' },
      },
    },
  },
};
