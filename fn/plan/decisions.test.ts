import * as assert from 'uvu/assert';
import {
  configMap,
  deployment,
  experiment,
  hydrated,
  job,
  katibConfig,
  namespace,
  operatorJob,
  podOf,
} from '../testing/builders';
import { collector, STOPS } from '../testing/finding-cases/parts';
import { narrowSidecar, strictDatabase } from '../testing/finding-cases/reports';
import { toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('what a plan decides');

const experimentIn = (objects) => objects.find(({ kind }) => kind === 'Experiment');
const podIn = (objects, config = {}) => podOf(experimentIn(hydrated(objects, config)));

/** The ports that bypass the proxy, the kind of proxy, and the port on which it is quit. */
function endingOf({ metadata: { annotations = {} }, spec }) {
  const native = annotations['sidecar.istio.io/nativeSidecar'];
  return [
    annotations['traffic.sidecar.istio.io/excludeOutboundPorts'] ?? 'none',
    { true: 'native', false: 'classic' }[native] ?? 'either',
    /(\d+) \/quitquitquit/.exec(spec.containers[0].command.join(' '))?.[1] ?? 'no quit',
  ].join(' ');
}

const proxyConfig = (text, parts = {}) =>
  experiment({ podMetadata: { annotations: { 'proxy.istio.io/config': text } }, ...parts });
const meshConfig = (defaultConfig) =>
  configMap('istio', { mesh: toYaml({ defaultConfig }) }, { namespace: 'istio-system' });
const database = (labels = {}) => [
  namespace('kubeflow', { 'istio-injection': 'enabled' }),
  deployment('db', 'kubeflow', { 'katib.kubeflow.org/component': 'db-manager', ...labels }),
];
const SHIPPED = database({ 'sidecar.istio.io/inject': 'false' });
const DNS = 'proxyMetadata: {ISTIO_META_DNS_CAPTURE: "true"}';
const WRAP = { istio: { mode: 'wrap' } };
const RESTARTS = { pod: { restartPolicy: 'OnFailure' } };
const [plain, stopping, pushing] = [{}, STOPS, collector('Push')].map((spec) =>
  experiment({ spec }),
);

const ENDINGS = [
  ['our sidecar', [plain], {}, '6789 native no quit'],
  ['our container', [plain], { collector: { mode: 'container' } }, '6789 native no quit'],
  ['route mesh', [plain], { collector: { route: 'mesh' } }, 'none native no quit'],
  ['a database in the mesh', [plain, ...database()], WRAP, 'none either 15020'],
  ['the shipped database', [plain, ...SHIPPED, strictDatabase()], {}, '6789 native no quit'],
  ["the webhook's collector", [stopping], {}, '6789,6788 native 15020'],
  ['that, to a strict database', [stopping, strictDatabase()], {}, '6788 native no quit'],
  ['that, to a permissive one', [stopping, ...database()], {}, '6789,6788 native 15020'],
  [
    'that, with restarts',
    [experiment({ spec: STOPS, ...RESTARTS })],
    {},
    '6789,6788 classic 15020',
  ],
  [
    'that, with restarts and an init container',
    [
      experiment({
        spec: STOPS,
        pod: { ...RESTARTS.pod, initContainers: [{ name: 'a', image: 'a' }] },
      }),
    ],
    {},
    '6789,6788 native 15020',
  ],
  [
    'that, beside katib-config',
    [stopping, katibConfig({ metricsCollectors: [{ kind: 'StdOut', waitAllProcesses: false }] })],
    {},
    '6789,6788 native 15020',
  ],
  ['that, with DNS capture', [proxyConfig(DNS, { spec: STOPS })], {}, '6789,6788,53 native 15020'],
  ['wrap with restarts', [experiment(RESTARTS)], WRAP, '6789 classic 15020'],
  ['wrap with DNS capture', [proxyConfig(DNS)], WRAP, '6789 either 15020'],
  [
    "the pod's status port",
    [proxyConfig('statusPort: 15025'), meshConfig({ statusPort: 1 })],
    WRAP,
    '6789 either 15025',
  ],
  ["the mesh's status port", [plain, meshConfig({ statusPort: 15026 })], WRAP, '6789 either 15026'],
  ['Push', [pushing], {}, 'none native no quit'],
  ['Push behind a narrow Sidecar', [pushing, narrowSidecar()], {}, '6789 native no quit'],
];
for (const [name, objects, config, expected] of ENDINGS) {
  test(`the proxy and ${name}`, () => {
    assert.is(endingOf(podIn(objects, config)), expected);
  });
}

const evaluated = {
  trialSpec: operatorJob('TFJob', 'tfReplicaSpecs', { Worker: 1, Evaluator: 1 }),
  primaryPodLabels: { 'training.kubeflow.org/replica-type': 'evaluator' },
};
const BATCH = { trialSpec: { ...job(), apiVersion: 'batch.example/v1' } };
const KINDS = {
  jobKinds: [{ group: 'batch.example', kind: 'Job', podTemplates: ['spec.template'] }],
};

const FILTER = { filter: { metricsFormat: ['(loss)(${trialParameters.b})'] } };
const EARLY = { successCondition: 'status.[@this].#(active==1)#' };
const NOT_AWAITED = [
  ['a filter with a stray placeholder', { spec: collector('File', FILTER) }, {}],
  ["a TFJob's evaluator", { template: evaluated }, {}],
  ['a kind from jobKinds', { template: BATCH }, KINDS],
  ['a success condition that may come early', { template: EARLY }, {}],
];
for (const [name, parts, config] of NOT_AWAITED) {
  test(`${name} gets our collector as a Custom one`, () => {
    const [{ spec }] = hydrated([experiment(parts)], config);
    assert.is(spec.metricsCollectorSpec.collector.kind, 'Custom');
  });
}

test('an opt-out that only an older Istio honours gets the label that all do', () => {
  const objects = [
    experiment({ podMetadata: { annotations: { 'sidecar.istio.io/inject': 'no' } } }),
  ];
  assert.equal(podIn(objects).metadata.labels, { 'sidecar.istio.io/inject': 'false' });
});

test("the pod shares its processes, unless it has the node's", () => {
  assert.is(podIn([plain]).spec.shareProcessNamespace, true);
  assert.is(podIn([experiment({ pod: { hostPID: true } })]).spec.shareProcessNamespace, undefined);
});

test('only a collector with no wrapper needs a grace period', () => {
  const hasty = [
    experiment({ spec: collector('File'), pod: { terminationGracePeriodSeconds: 1 } }),
  ];
  const graceWith = (wrapCommand) =>
    podIn(hasty, { collector: { wrapCommand } }).spec.terminationGracePeriodSeconds;
  assert.equal([graceWith(true), graceWith(false)], [1, 30]);
});

const VARIABLES = [
  [
    'TensorFlow with a read-only root',
    'TensorFlowEvent',
    { securityContext: { readOnlyRootFilesystem: true } },
    'TMPDIR',
  ],
  [
    "a mount under the trial's name",
    'File',
    {
      volumeMounts: [
        { name: 'v', mountPath: '/var/log/katib', subPathExpr: '$(KATIB_TRIAL_NAME)' },
      ],
    },
    'KATIB_TRIAL_NAME',
  ],
];
for (const [name, kind, container, variable] of VARIABLES) {
  test(`${name} gives the collector ${variable}`, () => {
    const objects = [
      experiment({ spec: collector(kind), container, pod: { volumes: [{ name: 'v' }] } }),
    ];
    assert.equal(podIn(objects).spec.initContainers[0].env[0].name, variable);
  });
}

test("the wrapper writes to the container's own termination message", () => {
  const { containers } = podIn([
    experiment({ container: { terminationMessagePath: '/tmp/why' } }),
  ]).spec;
  assert.match(containers[0].command[2], '| tee /tmp/why\n');
});

test.run();
