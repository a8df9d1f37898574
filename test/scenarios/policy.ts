/** What only the admission policy serves, and what it must not break. */
import { operatorExperiment } from '../player/operator-jobs';
import {
  CLASSIC,
  endsWith,
  ENTRYPOINT_IMAGE,
  experiment,
  forEach,
  idler,
  job,
  LOCKED_DOWN,
  METRIC,
  OF_MASTER,
  podTemplate,
  RATE,
  type Scenarios,
  scriptsMount,
  scriptsVolume,
  SUCCEEDS,
  TRAIN,
} from '../player/scenario';

const SERVED = { ...SUCCEEDS, collector: 'policy' } as const;
const QUIT = 'wget -qO- --post-data= http://127.0.0.1:15020/quitquitquit';
const READY = 'until wget -qO- http://127.0.0.1:15021/healthz/ready; do sleep 1; done';

const classic = { metadata: CLASSIC };
const MASTER_AND_WORKER = { Master: 1, Worker: 1 };

/** Each has a classic proxy in every pod, and its trainers end at once. */
const KINDS = {
  'a PyTorchJob': operatorExperiment('PyTorchJob', MASTER_AND_WORKER, classic),
  'an XGBoostJob': operatorExperiment('XGBoostJob', MASTER_AND_WORKER, classic),
  'a PaddleJob': operatorExperiment('PaddleJob', MASTER_AND_WORKER, {
    ...classic,
    template: OF_MASTER,
  }),
  'a JAXJob': operatorExperiment('JAXJob', { Worker: 2 }, { ...classic, template: OF_MASTER }),
  'an MPIJob': experiment({
    trialSpec: {
      apiVersion: 'kubeflow.org/v1',
      kind: 'MPIJob',
      spec: {
        mpiReplicaSpecs: {
          Launcher: { replicas: 1, restartPolicy: 'Never', template: podTemplate(classic) },
          Worker: {
            replicas: 1,
            template: podTemplate({ ...classic, container: idler('trainer') }),
          },
        },
      },
    },
  }),
  'a JobSet': experiment({
    trialSpec: {
      apiVersion: 'jobset.x-k8s.io/v1alpha2',
      kind: 'JobSet',
      spec: {
        replicatedJobs: ['a', 'b'].map((name) => ({ name, template: { spec: job(classic).spec } })),
      },
    },
    template: {
      ...endsWith('Completed'),
      primaryPodLabels: { 'jobset.sigs.k8s.io/replicatedjob-name': 'a' },
    },
  }),
};

export const scenarios: Scenarios = {
  "the trainer's output is in the collector's log": {
    experiment: experiment(),
    training: `echo first; pause; echo ${METRIC}; printf last`,
    verdicts: { hydrated: { ...SUCCEEDS, collectorLog: /^first\naccuracy=0.75\nlast\n/ } },
  },

  'a trainer that mounts its own /dev/shm': {
    experiment: experiment({
      container: { volumeMounts: [scriptsMount, { name: 'shm', mountPath: '/dev/shm' }] },
      pod: { volumes: [scriptsVolume, { name: 'shm', emptyDir: { medium: 'Memory' } }] },
    }),
    training: `[ -z "$(ls -A /dev/shm)" ] && echo ${METRIC}`,
    verdicts: { hydrated: SUCCEEDS },
  },

  // Such a namespace would refuse the suggestion's pod of a stock Katib, so that starts first.
  'a namespace that is restricted by the second trial': {
    experiment: experiment({ ...LOCKED_DOWN, spec: { maxTrialCount: 2 } }),
    mesh: false,
    async disturb(run) {
      await run.labelNamespace({ 'pod-security.kubernetes.io/enforce': 'restricted' });
      await run.resume();
    },
    verdicts: { policy: { ...SERVED, trainings: 2, observed: 2, collectorUser: 1000 } },
  },

  'a pod that must not run as root, and names no user': {
    experiment: experiment({
      pod: { securityContext: { runAsNonRoot: true } },
      container: { securityContext: { runAsUser: 1000 } },
    }),
    training: `umask 077; echo ${METRIC}`,
    mesh: false,
    verdicts: { policy: { ...SERVED, collectorUser: 1000 } },
  },

  'an image with an ENTRYPOINT, and no command': {
    experiment: experiment({
      container: { image: ENTRYPOINT_IMAGE, command: undefined, args: [RATE] },
    }),
    onRequest: 'entrypoint',
    verdicts: { policy: { ...SERVED, trainings: 0 } },
  },

  'a worker with a classic proxy, which the Job waits for': {
    experiment: experiment({
      ...classic,
      job: { completionMode: 'Indexed', completions: 2, parallelism: 2 },
      template: { primaryPodLabels: { 'batch.kubernetes.io/job-completion-index': '0' } },
    }),
    training: `echo ${METRIC}`,
    verdicts: { policy: { ...SERVED, trainings: 2, proxy: 'native' } },
  },

  'a command that quits its classic proxy, under OnFailure at a backoffLimit of 0': {
    experiment: experiment({
      ...classic,
      pod: { restartPolicy: 'OnFailure' },
      container: { command: ['sh', '-c', `${READY}; { ${TRAIN} ${RATE} && ${QUIT}; }`] },
    }),
    verdicts: { policy: { ...SERVED, proxy: 'classic' } },
  },

  ...forEach(Object.entries(KINDS), ([kind, source]) => ({
    [`${kind} with classic proxies`]: {
      experiment: source,
      training: `echo ${METRIC}`,
      only: kind === 'a PyTorchJob' ? undefined : 'real',
      verdicts: {
        policy: {
          trial: 'Succeeded',
          metrics: SERVED.metrics,
          collector: 'policy',
          proxy: 'native',
        },
      },
    },
  })),
};
