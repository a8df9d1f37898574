import * as assert from 'uvu/assert';
import {
  experiment,
  hydrated,
  job,
  operatorJob,
  podOf,
  podTemplate,
  run,
} from '../testing/builders';
import { peerAuthentication, rayJob, trainJob } from '../testing/kinds';
import { planOf } from '../testing/plans';
import { suite } from '../testing/suite';

const test = suite("a trial's other pods");

const INBOUND = 'traffic.sidecar.istio.io/includeInboundPorts';
const RANGES = 'traffic.sidecar.istio.io/excludeOutboundIPRanges';
const bypassing = (istio = {}) => ({
  istio: { workerBypass: ['10.4.0.0/14', 'fd00:10::/56'], ...istio },
});
const of = (trialSpec, primaryContainerName = 'trainer') =>
  experiment({ template: { trialSpec, primaryContainerName } });
const parallel = (annotations = undefined) =>
  experiment({ jobSpec: { parallelism: 2 }, podMetadata: { annotations } });
const pytorch = (roles) => of(operatorJob('PyTorchJob', 'pytorchReplicaSpecs', roles));
const jobSet = (replicas) =>
  of({
    apiVersion: 'jobset.x-k8s.io/v1alpha2',
    kind: 'JobSet',
    spec: { replicatedJobs: [{ name: 'a', replicas, template: { spec: job().spec } }] },
  });
const workflow = (daemon) =>
  of({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Workflow',
    spec: {
      templates: [
        { name: 'a', container: {}, daemon },
        { name: 'b', container: {} },
      ],
    },
  });
const rayCluster = (workerGroupSpecs) =>
  rayJob({ rayClusterSpec: { headGroupSpec: { template: podTemplate() }, workerGroupSpecs } });

for (const [name, [several, single]] of Object.entries({
  'a parallel Job': [parallel(), experiment({ jobSpec: { parallelism: 2, completions: 1 } })],
  'an Indexed Job': [2, 1].map((parallelism) =>
    experiment({ jobSpec: { completionMode: 'Indexed', completions: 2, parallelism } }),
  ),
  'a PyTorchJob': [pytorch({ Master: 1, Worker: 1 }), pytorch({ Master: 1, Worker: 0 })],
  'a count that is a parameter': [
    pytorch({ Worker: '${trialParameters.lr}' }),
    pytorch({ Worker: 1 }),
  ],
  'a JobSet': [jobSet(2), jobSet(undefined)],
  'a TrainJob': [2, 1].map((numNodes) => trainJob({ trainer: { numNodes } })),
  'a RayJob that scales from nothing': [
    rayCluster([{ replicas: 0, template: podTemplate() }]),
    rayCluster([]),
  ],
  'a Workflow with a daemon': [workflow(true), workflow(undefined)],
})) {
  test(`workerBypass reaches every pod of ${name}, unless one runs alone`, () => {
    for (const { peerMetadata } of planOf([several], bypassing()).pods)
      assert.equal(peerMetadata.annotations, {
        [INBOUND]: '',
        [RANGES]: '10.4.0.0/14,fd00:10::/56',
      });
    assert.is(run([single], bypassing()).output, run([single]).output);
  });
}

test("workerBypass adds to the user's own annotations", () => {
  const after = (own) => {
    const { annotations } = podOf(hydrated([parallel(own)], bypassing())[0]).metadata;
    return [annotations[INBOUND], annotations[RANGES]];
  };
  assert.equal(after({ [INBOUND]: '8080', [RANGES]: '192.0.2.0/24,10.4.0.0/14' }), [
    '8080',
    '192.0.2.0/24,10.4.0.0/14,fd00:10::/56',
  ]);
  assert.equal(after({ [INBOUND]: '*', [RANGES]: '' }), ['', '10.4.0.0/14,fd00:10::/56']);
});

test('workerBypass leaves alone a pod whose proxy hydration does not manage', () => {
  for (const mode of ['ambient', 'disabled', 'ignore'])
    assert.not.match(run([parallel()], bypassing({ mode })).output, INBOUND);
  assert.not.match(
    run([parallel({ 'sidecar.istio.io/inject': 'false' })], bypassing()).output,
    INBOUND,
  );
});

test('a value that is not an address range is refused, with its position', () => {
  const texts = [
    '10.0.0.1',
    '10.0.0/8',
    '10.0.0.256/8',
    '010.0.0.0/8',
    '10.0.0.0/33',
    '10.0.0.0/08',
    '*',
    '',
  ];
  const more = [
    'fd00::/129',
    'fd00:::/8',
    'fe80::%eth0/64',
    '0.0.0.0/0',
    '::/0',
    '10.0.0.0/8,11.0.0.0/8',
  ];
  for (const text of [...texts, ...more]) {
    const { findings } = run([parallel()], { istio: { workerBypass: ['10.0.0.0/8', text] } });
    assert.equal(
      findings.map(({ code, field }) => [code, field]),
      [['invalid-config', 'spec.istio.workerBypass[1]']],
      text,
    );
  }
});

test('workers-behind-sidecars says whether the trial will fail or only may', () => {
  const STRICT = peerAuthentication('STRICT', undefined, 'istio-system');
  const REGISTRY_ONLY = {
    apiVersion: 'networking.istio.io/v1',
    kind: 'Sidecar',
    metadata: { name: 'default', namespace: 'team' },
    spec: { outboundTrafficPolicy: { mode: 'REGISTRY_ONLY' } },
  };
  const outlook = (annotations, ...policies) => {
    const workers = pytorch({ Worker: 2 });
    workers.spec.trialTemplate.trialSpec.spec.pytorchReplicaSpecs.Worker.template.metadata = {
      annotations,
    };
    return said([workers, ...policies]);
  };
  const said = (objects) => {
    const found = run(objects).findings.find(({ code }) => code === 'workers-behind-sidecars');
    return found && `${found.severity}: ${/(will|may) fail/.exec(found.message)[1]}`;
  };
  const outward = { 'traffic.sidecar.istio.io/excludeOutboundPorts': '23456' };
  const pinned = { ...outward, 'traffic.sidecar.istio.io/excludeInboundPorts': '23456' };

  assert.is(outlook({}), 'warning: may');
  assert.is(outlook({}, STRICT), 'error: will');
  assert.is(outlook({}, STRICT, peerAuthentication('PERMISSIVE')), 'warning: may');
  assert.is(outlook({}, REGISTRY_ONLY), 'error: will');
  assert.is(outlook({ [INBOUND]: '', ...outward }, STRICT), undefined);
  assert.is(outlook({ [INBOUND]: '', ...outward }, STRICT, REGISTRY_ONLY), 'error: will');
  assert.is(outlook({ [INBOUND]: '', [RANGES]: '10.0.0.0/8' }, STRICT, REGISTRY_ONLY), undefined);
  assert.is(outlook(pinned), undefined);
  assert.is(outlook(pinned, STRICT), 'warning: may');
  assert.equal([said([parallel()]), said([parallel(), STRICT])], [undefined, 'info: may']);
});

test("where trials skip the pod webhook, so does the suggestion's pod", () => {
  const labelsOf = (config, labels = undefined) =>
    hydrated([experiment({ metadata: { labels } })], config)[0].metadata.labels;
  const SKIP = { webhooks: { trialPods: 'skip' } };
  const OPTS_OUT = { 'katib.kubeflow.org/webhooks': 'disabled' };
  assert.equal(labelsOf(SKIP), { 'katib.kubeflow.org/metrics-collector-injection': 'disabled' });
  assert.equal(labelsOf(SKIP, OPTS_OUT), OPTS_OUT);
  assert.equal(labelsOf({}), undefined);
});

test('a Workflow whose every step opts out has no proxy to wait for', () => {
  const optedOut = {
    name: 'a',
    container: {},
    metadata: { labels: { 'sidecar.istio.io/inject': 'false' } },
  };
  const waits = (...more) =>
    run([
      of(
        {
          apiVersion: 'argoproj.io/v1alpha1',
          kind: 'Workflow',
          spec: { templates: [optedOut, ...more] },
        },
        'main',
      ),
    ]).findings.some(({ code }) => code === 'collector-waits-forever');
  assert.not(waits({ name: 'main', steps: [[{ template: 'a' }]] }));
  assert.ok(waits({ name: 'main', dag: { tasks: [{ templateRef: { name: 'elsewhere' } }] } }));
  assert.ok(waits({ name: 'b', container: {} }));
});

test.run();
