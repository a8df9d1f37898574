/** What else a cluster has: queues, LimitRanges, policies and other injectors. */
import { katibConfig } from '../../fn/testing/builders';
import {
  EARLY_STOPPING,
  experiment,
  forEach,
  IMAGE,
  job,
  NAMESPACE,
  NEVER_ENDS,
  RATE,
  type Scenarios,
  SERVICES,
  SUCCEEDS,
  TRAIN,
} from '../player/scenario';

const ofKueue = (kind, spec) => ({
  apiVersion: 'kueue.x-k8s.io/v1beta2',
  kind,
  metadata: { name: NAMESPACE },
  spec,
});

/** A Job that asks for `requests`, and a queue that covers those resources alone. */
function queued(requests, quotas) {
  const resources = Object.entries(quotas).map(([name, nominalQuota]) => ({ name, nominalQuota }));
  const group = {
    coveredResources: Object.keys(quotas),
    flavors: [{ name: NAMESPACE, resources }],
  };
  const trialSpec = {
    ...job({ container: { resources: { requests } }, job: { suspend: true } }),
    metadata: { labels: { 'kueue.x-k8s.io/queue-name': NAMESPACE } },
  };
  return {
    experiment: experiment({ trialSpec }),
    companions: [
      ofKueue('ResourceFlavor', {}),
      ofKueue('ClusterQueue', { namespaceSelector: {}, resourceGroups: [group] }),
      ofKueue('LocalQueue', { clusterQueue: NAMESPACE }),
    ],
  };
}

const SMALL = { cpu: '10m', memory: '16Mi' };

/** Katib's suggestion has to pass it too, so the minimum is low, and the collector's request lower. */
const UNDER_MINIMUM = [
  katibConfig({ metricsCollectors: [{ kind: 'StdOut', resources: { requests: { cpu: '1m' } } }] }),
  {
    apiVersion: 'v1',
    kind: 'LimitRange',
    metadata: { name: 'floor' },
    spec: { limits: [{ type: 'Container', min: { cpu: '5m', memory: '10Mi' } }] },
  },
];

const FETCH = {
  name: 'fetch',
  image: IMAGE,
  command: ['sh', '-c', `[ "$(echo read | nc data.${SERVICES} 8000)" = data ]`],
};

/** Flux's substitution: it halves `$$`, fills in variables, and stops at any other `${`. */
function substitute(object) {
  const text = JSON.stringify(object).replace(/\$\$|\$\{[^}]*\}?/g, (found) => {
    if (found !== '$$' && found !== '${DATASET}') throw new Error(`Flux would stop at ${found}`);
    return found === '$$' ? '$' : 'digits';
  });
  Object.assign(object, JSON.parse(text));
}

const FOR_FLUX = JSON.parse(
  JSON.stringify(experiment({ container: { command: [TRAIN, RATE, '${DATASET}'] } })).replaceAll(
    '${trial',
    () => '$${trial',
  ),
);

export const scenarios: Scenarios = {
  'a queue that the trainer fills': {
    ...queued(SMALL, SMALL),
    verdicts: { hydrated: { ...SUCCEEDS, collector: 'container' } },
  },

  'a queue that covers only cpu and memory, and the collector in the template': {
    ...queued(SMALL, { cpu: '1', memory: '1Gi' }),
    config: { webhooks: { trialPods: 'skip' } },
    verdicts: { hydrated: { ...SUCCEEDS, collector: 'native' } },
  },

  ...forEach(['native', 'container'], (mode) => ({
    [`a LimitRange with minimums, collector ${mode}`]: {
      experiment: experiment({ metadata: { annotations: { 'sidecar.istio.io/proxyCPU': '10m' } } }),
      companions: UNDER_MINIMUM,
      config: { collector: { mode } },
      verdicts: { hydrated: { ...SUCCEEDS, collector: mode } },
    },
  })),

  'an init container reads the data': {
    experiment: experiment({ pod: { initContainers: [FETCH] } }),
    verdicts: { hydrated: SUCCEEDS },
  },

  'an init container reads the data, under early stopping and OnFailure': {
    experiment: experiment({
      pod: { initContainers: [FETCH], restartPolicy: 'OnFailure' },
      job: { backoffLimit: 2 },
      spec: EARLY_STOPPING,
    }),
    verdicts: { hydrated: { ...SUCCEEDS, proxy: 'native' } },
  },

  ...forEach(['native', 'container', 'webhook'], (mode) => ({
    [`Flux's substitution, collector ${mode}`]: {
      experiment: FOR_FLUX,
      config: { collector: { mode } },
      afterHydration: substitute,
      verdicts: { hydrated: { ...SUCCEEDS, collector: mode, args: ['--rate=0.1', 'digits'] } },
    },
  })),

  "Linkerd's proxy": {
    experiment: experiment({ metadata: { annotations: { 'linkerd.io/inject': 'enabled' } } }),
    namespaceLabels: { 'stand-in': 'linkerd' },
    beyondPolicy: 'sidecars',
    mesh: false,
    only: 'stand-ins',
    verdicts: { hydrated: SUCCEEDS, stock: NEVER_ENDS },
  },
};
