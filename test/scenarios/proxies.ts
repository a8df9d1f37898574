/** A plain Job, beside each kind of proxy and under each collector mode. */
import {
  CLASSIC,
  EARLY_STOPPING,
  experiment,
  FAILS,
  forEach,
  METRIC,
  NEVER_ENDS,
  type Scenarios,
  SUCCEEDS,
  TRAINING,
} from '../player/scenario';

const MODES = ['native', 'container', 'webhook'];
const WRAP = { istio: { mode: 'wrap' } };
const ON_FAILURE = { restartPolicy: 'OnFailure' };
const classicWith = (annotations) => ({ annotations: { ...CLASSIC.annotations, ...annotations } });
const proxyConfig = (text) => classicWith({ 'proxy.istio.io/config': text });
const OPT_OUT = { labels: { 'sidecar.istio.io/inject': 'false' } };
const ARRIVES = { ...SUCCEEDS, args: ['--rate=0.1'], exitCode: 0 };

export const scenarios: Scenarios = {
  'a native proxy': {
    experiment: experiment(),
    verdicts: { stock: { ...NEVER_ENDS, trainings: 1, exitCode: 0 }, unmeshed: ARRIVES },
  },

  // Whether training gets its data is a race with the proxy's start.
  'a classic proxy': {
    experiment: experiment({ metadata: CLASSIC }),
    verdicts: { stock: { ...NEVER_ENDS, proxy: 'classic' } },
  },

  ...forEach(MODES, (mode) => ({
    [`a native proxy, collector ${mode}`]: {
      experiment: experiment(),
      config: { collector: { mode } },
      verdicts: { hydrated: { ...ARRIVES, collector: mode } },
    },

    [`a classic proxy, collector ${mode}`]: {
      experiment: experiment({ metadata: CLASSIC }),
      config: { ...WRAP, collector: { mode } },
      verdicts: { hydrated: { ...ARRIVES, collector: mode, proxy: 'classic' } },
    },

    [`a classic proxy and failing training, collector ${mode}`]: {
      experiment: experiment({ metadata: CLASSIC }),
      config: { ...WRAP, collector: { mode } },
      training: `${TRAINING}; exit 3`,
      verdicts: { hydrated: { ...FAILS, exitCode: 3, trainings: 1 } },
    },

    // Katib takes the best value of all reports, so the failed attempt must not make one.
    [`a classic proxy and a restart, collector ${mode}`]: {
      experiment: experiment({ metadata: CLASSIC, pod: ON_FAILURE, job: { backoffLimit: 6 } }),
      config: { ...WRAP, collector: { mode } },
      training: `if [ "$attempt" = 1 ]; then echo accuracy=0.99; pause; exit 3; fi; ${TRAINING}`,
      verdicts: { hydrated: { ...SUCCEEDS, trainings: 2 } },
    },
  })),

  'wrap, where the default is a native proxy': {
    experiment: experiment(),
    config: { ...WRAP, collector: { mode: 'webhook' } },
    verdicts: { hydrated: SUCCEEDS },
  },

  'a template that opts out, and needs the mesh': {
    experiment: experiment({ metadata: OPT_OUT }),
    verdicts: { stock: { ...FAILS, exitCode: 7, trainings: 0, proxy: 'none' } },
  },

  'a template that opts out waits for no proxy': {
    experiment: experiment({ metadata: OPT_OUT }),
    config: WRAP,
    readsData: false,
    verdicts: { hydrated: { ...SUCCEEDS, proxy: 'none' } },
  },

  'overrideOptOut meshes it all the same': {
    experiment: experiment({ metadata: OPT_OUT }),
    config: { istio: { overrideOptOut: true } },
    verdicts: { hydrated: { ...SUCCEEDS, proxy: 'native' } },
  },

  ...forEach(['ambient', 'disabled'], (mode) => ({
    [`istio ${mode} keeps the sidecar out`]: {
      experiment: experiment(),
      config: { istio: { mode } },
      readsData: false,
      verdicts: { hydrated: { ...SUCCEEDS, proxy: 'none' } },
    },
  })),

  // From Istio 1.27 only "false" opts out. Its CNI plugin takes "False" too, and such a stock pod fails.
  'an opt-out spelt "no"': {
    experiment: experiment({
      metadata: { annotations: { 'sidecar.istio.io/inject': 'no' } },
      spec: EARLY_STOPPING,
    }),
    readsData: false,
    verdicts: { stock: { ...NEVER_ENDS, proxy: 'native' }, hydrated: SUCCEEDS },
  },

  'a classic proxy with DNS capture': {
    experiment: experiment({
      metadata: proxyConfig('proxyMetadata:\n  ISTIO_META_DNS_CAPTURE: "true"\n'),
    }),
    config: WRAP,
    verdicts: { hydrated: SUCCEEDS },
  },

  'a status port moved by annotation': {
    experiment: experiment({ metadata: classicWith({ 'status.sidecar.istio.io/port': '15025' }) }),
    config: WRAP,
    verdicts: { hydrated: SUCCEEDS },
  },

  "a status port moved in the proxy's config": {
    experiment: experiment({ metadata: proxyConfig('statusPort: 15025') }),
    config: WRAP,
    verdicts: { hydrated: SUCCEEDS },
  },

  'a proxy that is quit under OnFailure, at a backoffLimit of 0': {
    experiment: experiment({ pod: ON_FAILURE, spec: EARLY_STOPPING }),
    verdicts: { hydrated: { ...SUCCEEDS, proxy: 'classic' } },
  },

  'training that ends at once': {
    experiment: experiment({ container: { command: ['echo', METRIC] } }),
    verdicts: { unmeshed: FAILS, hydrated: { ...SUCCEEDS, trainings: 0 } },
  },
};
