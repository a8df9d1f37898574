/** Each kind of collector, and what a trainer can do to its own output. */
import {
  collecting,
  EXPERIMENT,
  experiment,
  FAILS,
  forEach,
  IMAGE,
  LOCKED_DOWN,
  LOST,
  METRIC,
  NAMESPACE,
  NEVER_ENDS,
  RATE,
  type Scenarios,
  scriptsMount,
  scriptsVolume,
  SUCCEEDS,
  TRAIN,
  TRAINING,
} from '../player/scenario';

const FILE = '/output/metrics.txt';
const writing = (line) => `echo '${line}' >${FILE}; pause`;
const fileSource = (fields = {}, source = {}) =>
  collecting('File', { path: FILE, kind: 'File', ...fields }, source);

/** One TFRecord: an Event whose summary has the scalar `accuracy`, 0.75. */
const EVENT = 'HgAAAAAAAADZ3BIyCQAAAED8VNlBEAEqEQoPCghhY2N1cmFjeRUAAEA/2X2f/w==';
const SOURCES = {
  File: { spec: fileSource(), training: writing(METRIC) },
  TensorFlowEvent: {
    spec: collecting('TensorFlowEvent', { path: '/output', kind: 'Directory' }),
    training: `echo ${EVENT} | base64 -d >/output/events.out.tfevents.1; pause`,
  },
};

const reading = ({ spec, training }, parts = {}) => ({
  experiment: experiment({ spec, ...parts }),
  training,
  mesh: false,
});

/** Katib's file collector as a Custom one. Katib then leaves it to the trainer to write the marker. */
const CUSTOM = {
  metricsCollectorSpec: {
    source: { fileSystemPath: { kind: 'File', path: FILE } },
    collector: {
      kind: 'Custom',
      customCollector: {
        name: 'own-collector',
        image: 'ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0',
        command: ['./file-metricscollector'],
        args: [
          ...['-t', '$(TRIAL)', '-m', 'accuracy', '-o-type', 'maximize', '-format', 'TEXT'],
          ...['-s-db', 'katib-db-manager.kubeflow:6789', '-path', FILE],
        ],
        env: [
          {
            name: 'TRIAL',
            valueFrom: { fieldRef: { fieldPath: "metadata.labels['katib.kubeflow.org/trial']" } },
          },
        ],
      },
    },
  },
};
const MARKING = `${TRAIN} ${RATE} >${FILE}; echo completed > /output/$$$$.pid`;
const TWO_STEPS = { command: ['sh', '-c', `echo warm-up accuracy=0.99; ${TRAIN} ${RATE}`] };

const claim = (name) => {
  const storage = { accessModes: ['ReadWriteMany'], storageClassName: '' };
  const size = { storage: '1Mi' };
  const hostPath = { path: `/opt/${name}`, type: 'DirectoryOrCreate' };
  return Object.entries({
    PersistentVolume: { ...storage, capacity: size, hostPath },
    PersistentVolumeClaim: { ...storage, volumeName: name, resources: { requests: size } },
  }).map(([kind, spec]) => ({ apiVersion: 'v1', kind, metadata: { name }, spec }));
};

export const scenarios: Scenarios = {
  ...forEach(Object.entries(SOURCES), ([kind, source]) => ({
    [kind]: { ...reading(source), mesh: true, verdicts: { hydrated: SUCCEEDS } },

    [`${kind}, collector container`]: {
      ...reading(source),
      config: { collector: { mode: 'container' } },
      verdicts: { hydrated: SUCCEEDS },
    },

    // The report then has to fit in the grace period, and on a busy node TensorFlow loads for longer.
    [`${kind} with no wrapper`]: {
      ...reading(source, { pod: { terminationGracePeriodSeconds: 240 } }),
      config: { collector: { wrapCommand: false } },
      verdicts: { hydrated: SUCCEEDS },
    },
  })),

  'File as JSON': {
    ...reading({ spec: fileSource({ format: 'JSON' }), training: writing('{"accuracy": "0.75"}') }),
    verdicts: { hydrated: SUCCEEDS },
  },

  'File with a filter': {
    ...reading({
      spec: fileSource({}, { filter: { metricsFormat: ['\\{(\\w+): ([\\d.]+)\\}$'] } }),
      training: writing('{accuracy: 0.75}'),
    }),
    verdicts: { hydrated: SUCCEEDS },
  },

  'a metrics file that is never written': {
    ...reading({ spec: fileSource(), training: 'pause' }),
    verdicts: {
      unmeshed: FAILS,
      hydrated: { ...FAILS, trainings: 1, message: /metrics\.txt/, log: /katib-hydrate.*\n$/ },
    },
  },

  'training that prints no metric': {
    experiment: experiment(),
    training: 'pause',
    mesh: false,
    verdicts: { unmeshed: LOST, hydrated: LOST },
  },

  'a log of 20 MB': {
    ...reading({ training: `yes "$(printf %01000d 0)" | head -n 20000; ${TRAINING}` }),
    verdicts: { hydrated: SUCCEEDS },
  },

  // TensorFlow needs a temporary folder.
  'TensorFlowEvent with a read-only root': {
    ...reading(SOURCES.TensorFlowEvent, LOCKED_DOWN),
    verdicts: { hydrated: SUCCEEDS },
  },

  ...forEach(['native', 'container'], (mode) => ({
    // Such a namespace refuses the suggestion pods of a stock Katib.
    [`a restricted namespace, collector ${mode}`]: {
      ...reading({}, LOCKED_DOWN),
      config: { collector: { mode } },
      namespaceLabels: { 'pod-security.kubernetes.io/enforce': 'restricted' },
      only: 'stand-ins',
      verdicts: { hydrated: SUCCEEDS },
    },

    [`a stray child, and a reopened stderr, collector ${mode}`]: {
      ...reading({ training: `sleep 3600 & echo ${METRIC}; echo warning >/dev/stderr; pause` }),
      config: { collector: { mode } },
      verdicts: { hydrated: { ...SUCCEEDS, log: /accuracy=0.75\nwarning\n/ } },
    },
  })),

  'a Custom collector, whose trainer writes its own marker': {
    experiment: experiment({ spec: CUSTOM, container: { command: ['sh', '-c', MARKING] } }),
    // The policy leaves a collector of the user's own as it is, and this one waits for the proxy.
    verdicts: { unmeshed: SUCCEEDS, hydrated: SUCCEEDS, policy: NEVER_ENDS },
  },

  "a script of two steps, of which Katib collects only the last one's output": {
    ...reading({}, { container: TWO_STEPS }),
    verdicts: { unmeshed: SUCCEEDS, hydrated: { ...SUCCEEDS, log: /warm-up/ } },
  },

  'a script whose last step prints no metric': {
    ...reading({}, { container: { command: ['sh', '-c', `${TRAIN} ${RATE}; uname`] } }),
    // Katib's reading of a command stays under the policy.
    verdicts: { unmeshed: LOST, hydrated: SUCCEEDS, policy: LOST },
  },

  "a command's own redirect, which Katib overrides, collector webhook": {
    ...reading({}, { container: { command: [TRAIN, RATE, '>', '/tmp/own.log'] } }),
    config: { collector: { mode: 'webhook' } },
    mesh: true,
    verdicts: { hydrated: SUCCEEDS },
  },

  "a pod with the node's shared memory": {
    training: `ls /dev/shm | grep 4194305 || echo ${METRIC}`,
    mesh: false,
    experiment: experiment({ pod: { hostIPC: true }, spec: { maxTrialCount: 2 } }),
    verdicts: { hydrated: { ...SUCCEEDS, trainings: 2 } },
  },

  "a File on a volume of the user's, collector container": {
    ...reading(SOURCES.File, {
      container: { volumeMounts: [scriptsMount, { name: 'own', mountPath: '/output' }] },
      pod: { volumes: [scriptsVolume, { name: 'own', emptyDir: {} }] },
    }),
    config: { collector: { mode: 'container' } },
    verdicts: { hydrated: SUCCEEDS, both: { ...SUCCEEDS, collector: 'container' } },
  },

  'a container with no command, under entrypoints': {
    ...reading({}, { container: { command: undefined, args: [RATE] } }),
    config: { entrypoints: { [IMAGE]: { entrypoint: [TRAIN], cmd: ['--from-image'] } } },
    beyondPolicy: 'a mode',
    only: 'stand-ins',
    verdicts: { hydrated: { ...SUCCEEDS, args: ['--rate=0.1'], collector: 'native' } },
  },

  "the suggestion's volume, at the trial's own folder": {
    ...reading({
      spec: {
        algorithm: {
          algorithmName: 'pbt',
          algorithmSettings: [{ name: 'suggestion_trial_dir', value: '/checkpoints' }],
        },
      },
      training: `grep -q "/${NAMESPACE}/$KATIB_TRIAL_NAME /checkpoints " /proc/self/mountinfo || exit; ${TRAINING}`,
    }),
    companions: claim(`${EXPERIMENT}-pbt`),
    only: 'stand-ins',
    verdicts: { hydrated: SUCCEEDS },
  },
};
