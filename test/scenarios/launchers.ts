/** Kinds in which one pod starts the work on others, which serve until the job is over. */
import {
  experiment,
  FAILS,
  idler,
  METRIC,
  PARAMETER,
  POD_RANGE,
  podTemplate,
  type Scenarios,
  STRICT_MTLS,
  SUCCEEDS,
} from '../player/scenario';

const IN_STRICT_MESH = {
  companions: [STRICT_MTLS],
  config: { istio: { workerBypass: [POD_RANGE] } },
  beyondPolicy: 'istio.workerBypass',
  only: 'real',
} as const;

const mpiJob = (version, worker) =>
  experiment({
    trialSpec: {
      apiVersion: `kubeflow.org/${version}`,
      kind: 'MPIJob',
      spec: {
        mpiReplicaSpecs: {
          Launcher: { replicas: 1, restartPolicy: 'Never', template: podTemplate() },
          Worker: { replicas: 1, template: podTemplate({ container: worker }) },
        },
      },
    },
  });
const MPI_WORKER = `"$(cut -d ' ' -f 1 /etc/mpi/hostfile)"`;

const RAY_IMAGE = process.env.KATIB_HYDRATE_RAY_IMAGE ?? 'rayproject/ray:2.49.2';
/** Only the worker has a CPU, so a metric shows that the head reached it. */
const TRAIN_PY = `import ray
print(ray.get(ray.remote(lambda: "${METRIC}").remote()))`;
/** As docs/distributed.md has it. */
const SUBMIT = [
  'export RAY_ADDRESS=http://$RAY_DASHBOARD_ADDRESS id=$RAY_JOB_SUBMISSION_ID',
  'ray job status $id || ray job submit --no-wait --submission-id=$id -- python train.py',
  'ray job logs --follow $id',
].join('; ');

function rayJob(code) {
  const node = (cpus) => ({
    rayStartParams: { 'num-cpus': cpus, 'object-store-memory': '100000000' },
    template: podTemplate({
      container: {
        name: 'ray',
        image: RAY_IMAGE,
        command: undefined,
        workingDir: '/code',
        env: [
          { name: 'RATE', value: PARAMETER },
          { name: 'RAY_USAGE_STATS_ENABLED', value: '0' },
        ],
        volumeMounts: [{ name: 'code', mountPath: '/code' }],
      },
      pod: { volumes: [{ name: 'code', configMap: { name: 'code' } }] },
    }),
  });
  const submitter = { name: 'ray', image: RAY_IMAGE, command: ['sh', '-c', SUBMIT] };
  const spec = {
    entrypoint: 'python train.py',
    shutdownAfterJobFinishes: true,
    submitterPodTemplate: podTemplate({ container: submitter }),
    rayClusterSpec: {
      headGroupSpec: node('0'),
      workerGroupSpecs: [{ groupName: 'workers', replicas: 1, ...node('1') }],
    },
  };
  return {
    ...IN_STRICT_MESH,
    experiment: experiment({
      trialSpec: { apiVersion: 'ray.io/v1', kind: 'RayJob', spec },
      template: {
        primaryContainerName: 'ray',
        successCondition: 'status.[@this].#(jobDeploymentStatus=="Complete")#',
        failureCondition: 'status.[@this].#(jobDeploymentStatus=="Failed")#',
      },
    }),
    companions: [
      STRICT_MTLS,
      {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'code' },
        data: { 'train.py': code },
      },
    ],
    onRequest: 'ray',
  } as const;
}

export const scenarios: Scenarios = {
  // As mpirun does, the launcher starts a process on the worker, which calls back.
  'an MPIJob v1': {
    ...IN_STRICT_MESH,
    experiment: mpiJob('v1', idler('trainer')),
    training: `nc -l -p 41234 -e sh -c 'head -n 1 >/tmp/heard' &
      call="echo ${METRIC} | nc $(hostname -i) 41234"
      until "$OMPI_MCA_plm_rsh_agent" ${MPI_WORKER} "$call"; do sleep 1; done
      wait; cat /tmp/heard; pause`,
    verdicts: { hydrated: { ...SUCCEEDS, collector: 'native' } },
  },

  // Katib's default primaryPodLabels miss this launcher.
  'an MPIJob v2beta1': {
    ...IN_STRICT_MESH,
    experiment: mpiJob('v2beta1', {
      command: ['sh', '-c', `trap exit TERM; nc -ll -p 41234 -e echo ${METRIC} & wait`],
    }),
    training: `until nc -w 5 ${MPI_WORKER} 41234 | grep accuracy; do sleep 1; done; pause`,
    verdicts: { hydrated: { ...SUCCEEDS, collector: 'container' } },
  },

  'a RayJob': {
    ...rayJob(TRAIN_PY),
    verdicts: { hydrated: { ...SUCCEEDS, trainings: 0, collector: 'container' } },
  },

  // Under strict mTLS its workers need the bypass, which takes a render.
  'a RayJob in a permissive mesh': {
    ...rayJob(TRAIN_PY),
    companions: rayJob(TRAIN_PY).companions.filter((object) => object !== STRICT_MTLS),
    verdicts: { policy: { ...SUCCEEDS, trainings: 0, collector: 'policy' } },
  },

  'a RayJob whose training fails': {
    ...rayJob(`${TRAIN_PY}\nraise SystemExit(3)`),
    verdicts: { hydrated: FAILS },
  },
};
