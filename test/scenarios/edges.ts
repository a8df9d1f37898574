/** Trainers and pods that a wrapper could harm, each beside a stock control. */
import {
  CLASSIC,
  collecting,
  experiment,
  FAILS,
  forEach,
  IMAGE,
  METRIC,
  PARAMETER,
  RATE,
  type Scenarios,
  SUCCEEDS,
  TRAIN,
} from '../player/scenario';

const FILE = '/output/metrics.txt';
const QUIT = 'wget -qO- --post-data= http://127.0.0.1:15020/quitquitquit';
const LATE_IMAGE = 'localhost/never-there:1';
const HELD_MINUTES = 12;

export const scenarios: Scenarios = {
  'a trainer that interrupts a child': {
    experiment: experiment(),
    training: `timeout -s INT 1 sleep 500; echo ${METRIC}; pause`,
    verdicts: { unmeshed: SUCCEEDS, hydrated: SUCCEEDS },
  },

  'a trainer that removes its output': {
    experiment: experiment(),
    training: `echo ${METRIC}; pause; rm -f /var/log/katib/*`,
    verdicts: { unmeshed: FAILS, hydrated: { ...FAILS, message: /output was lost/ } },
  },

  "the Trial's own message tells lost metrics from failed training": {
    experiment: experiment(),
    training: `echo ${METRIC}; pause; rm -f /var/log/katib/*`,
    mesh: false,
    beyondPolicy: 'a mode',
    only: 'real',
    verdicts: {
      unmeshed: { ...FAILS, cause: /backoff limit/ },
      hydrated: { ...FAILS, cause: /Container trainer .* failed with exit code 74/ },
    },
  },

  'a trainer that fills the volume': {
    experiment: experiment({
      spec: collecting('File', { path: FILE, kind: 'File' }),
      container: {
        volumeMounts: [
          { name: 'scripts', mountPath: '/scripts' },
          { name: 'small', mountPath: '/output' },
        ],
      },
      pod: {
        volumes: [
          { name: 'scripts', configMap: { name: 'scripts', defaultMode: 0o755 } },
          { name: 'small', emptyDir: { medium: 'Memory', sizeLimit: '1Mi' } },
        ],
      },
    }),
    training: `echo ${METRIC} >${FILE}; cat /dev/zero >/output/fill; true`,
    // Katib's webhook refuses a pod with a mount of its own there, so this has no control.
    beyondPolicy: 'a mode',
    mesh: false,
    verdicts: { hydrated: { ...FAILS, message: /volume may be full/ } },
  },

  "a File that only the image's own user can read": {
    experiment: experiment({
      spec: collecting('File', { path: FILE, kind: 'File' }),
      container: { securityContext: { capabilities: { drop: ['ALL'], add: ['CHOWN'] } } },
    }),
    training: `umask 077; echo ${METRIC} >${FILE}; chown 1000 ${FILE}; pause`,
    verdicts: { unmeshed: SUCCEEDS, hydrated: SUCCEEDS },
  },

  'a File that the collector cannot read': {
    experiment: experiment({
      spec: collecting('File', { path: FILE, kind: 'File' }),
      pod: { securityContext: { runAsUser: 1000 } },
    }),
    training: `echo ${METRIC} >${FILE}; pause; chmod 0 ${FILE}`,
    mesh: false,
    only: 'real',
    verdicts: { unmeshed: FAILS, hydrated: { ...FAILS, message: /permission denied/ } },
  },

  'a first trial whose metric is nan': {
    experiment: experiment({
      spec: {
        maxTrialCount: 2,
        parameters: [
          { name: 'rate', parameterType: 'double', feasibleSpace: { min: '0.1', max: '0.9' } },
        ],
      },
    }),
    training: `if [ "$attempt" = 1 ]; then echo accuracy=nan; else echo ${METRIC}; fi; pause`,
    mesh: false,
    verdicts: { hydrated: { ...SUCCEEDS, trial: 'MetricsUnavailable, Succeeded', trainings: 2 } },
  },

  "waitAllProcesses is set to false, where Katib's config leaves it true": {
    experiment: experiment(),
    config: { collector: { mode: 'webhook', waitAllProcesses: false } },
    verdicts: { hydrated: SUCCEEDS },
  },

  'a command that quits its proxy, under OnFailure at a backoffLimit of 0': {
    experiment: experiment({
      pod: { restartPolicy: 'OnFailure' },
      container: { command: ['sh', '-c', `{ ${TRAIN} ${RATE} && ${QUIT}; }`] },
    }),
    beyondPolicy: 'a mode',
    verdicts: { hydrated: { ...SUCCEEDS, proxy: 'classic' } },
  },

  'a custom injection template, beside a classic proxy': {
    experiment: experiment({
      metadata: {
        annotations: { ...CLASSIC.annotations, 'inject.istio.io/templates': 'sidecar,own' },
      },
    }),
    only: 'stand-ins',
    verdicts: { hydrated: { ...SUCCEEDS, proxy: 'classic' } },
  },

  "a trainer that asks for all of the pod's own resources": {
    experiment: experiment({
      pod: { resources: { requests: { cpu: '20m', memory: '64Mi' } } },
      container: { resources: { requests: { cpu: '20m', memory: '64Mi' } } },
    }),
    mesh: false,
    beyondPolicy: 'a mode',
    verdicts: { hydrated: SUCCEEDS },
  },

  // The kubelet treats an image that is not there yet as it does one that is still being pulled.
  ...forEach(['native', 'container'], (mode) => ({
    [`a trainer whose start is held back for ${HELD_MINUTES} minutes, collector ${mode}`]: {
      experiment: experiment({
        container: { image: LATE_IMAGE, imagePullPolicy: 'Never', command: [TRAIN, PARAMETER] },
      }),
      config: { collector: { mode } },
      holdBack: { minutes: HELD_MINUTES, image: IMAGE },
      onRequest: 'slow-start',
      only: 'real',
      verdicts: { hydrated: { ...SUCCEEDS, collector: mode } },
    },
  })),
};
