/** Decisions that only an unusual template shows, tested by the output. */
import * as assert from 'uvu/assert';
import {
  COMMAND,
  configMap,
  experiment,
  hydrated,
  job,
  katibConfig,
  podOf,
  run,
} from '../testing/builders';
import {
  collector,
  LABELLED,
  REFERENCE,
  templates,
  TRAIN_JOB,
  WEBHOOK,
  WRAP,
} from '../testing/finding-cases/parts';
import { readAll } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('plans for unusual templates');

const EXCLUDED_PORTS = 'traffic.sidecar.istio.io/excludeOutboundPorts';
const podFor = (parts, config = {}) => podOf(hydrated([experiment(parts)], config)[0]);
const scriptOf = (pod) => pod.spec.containers[0].command[2];
const collectorOf = (pod) => pod.spec.initContainers.at(-1);
const sharedPod = (objects, config) => {
  const { data } = hydrated(objects, config).find(({ metadata }) => metadata.name === 'templates');
  return readAll(data.job)[0].spec.template;
};
const withMetricsVolume = (source, mount = {}, env = undefined) => ({
  spec: collector('File', { fileSystemPath: { kind: 'File', path: '/metrics/log' } }),
  container: { env, volumeMounts: [{ name: 'own', mountPath: '/metrics', ...mount }] },
  pod: { volumes: [{ name: 'own', ...source }] },
});
const CLAIM = { persistentVolumeClaim: { claimName: 'results' } };

test("output is kept off a volume that the user has at Katib's folder", () => {
  const pod = podFor({ ...withMetricsVolume(CLAIM, { mountPath: '/var/log/katib' }), spec: {} });
  assert.ok(collectorOf(pod).args.includes('-path=/katib-hydrate/metrics.log'));
  assert.not.match(JSON.stringify([scriptOf(pod), collectorOf(pod)]), '/var/log/katib');
});

test("a Custom collector of ours shares the user's volume, and has Katib mount its own elsewhere", () => {
  const parts = withMetricsVolume({ emptyDir: {} });
  const [{ spec }] = hydrated([experiment(parts)], { collector: { mode: 'container' } });
  const { collector, source } = spec.metricsCollectorSpec;
  assert.equal(source.fileSystemPath, { kind: 'Directory', path: '/katib-hydrate' });
  assert.equal(collector.customCollector.volumeMounts[0], { name: 'own', mountPath: '/metrics' });
});

test('the collector gets the variables in a shared subPathExpr, and no others', () => {
  const pod = { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } };
  const env = [{ name: 'PO', value: 'secret' }, pod];
  const { env: given, volumeMounts } = collectorOf(
    podFor(withMetricsVolume(CLAIM, { subPathExpr: 'runs/$(POD)' }, env)),
  );
  assert.equal([given, volumeMounts[1].subPathExpr], [[pod], 'runs/$(POD)']);
});

test("a TrainJob's pods have the restart policy and the opt-out of their runtime", () => {
  const jobUnder = (template) => {
    const node = { name: 'node', template: { spec: { template } } };
    const runtime = {
      apiVersion: TRAIN_JOB.apiVersion,
      kind: 'ClusterTrainingRuntime',
      metadata: { name: 'torch' },
      spec: { template: { spec: { replicatedJobs: [node] } } },
    };
    const trialSpec = { ...TRAIN_JOB, spec: { ...TRAIN_JOB.spec, runtimeRef: { name: 'torch' } } };
    const parts = { template: { trialSpec, primaryContainerName: 'node' } };
    return hydrated([runtime, experiment(parts)], WRAP)[1].spec.trialTemplate.trialSpec.spec;
  };
  const commandUnder = (restartPolicy) => jobUnder({ spec: { restartPolicy } }).trainer.command;
  assert.not.equal(commandUnder('Never'), commandUnder('OnFailure'));
  assert.equal(commandUnder(undefined), commandUnder('OnFailure'));
  const optedOut = jobUnder({ metadata: { labels: { 'sidecar.istio.io/inject': 'false' } } });
  assert.not.match(optedOut.trainer.command[2], 'proxy');
  assert.is(optedOut.runtimePatches, undefined);
});

test('a shared template quits its proxy, whichever stock collector would wait for it', () => {
  const kinds = ['StdOut', 'File', 'TensorFlowEvent'];
  for (const waiting of [...kinds, undefined]) {
    const metricsCollectors = kinds.map((kind) => ({ kind, waitAllProcesses: kind === waiting }));
    const pod = sharedPod([
      templates('templates', LABELLED),
      katibConfig({ metricsCollectors }),
      experiment({ template: REFERENCE }),
    ]);
    assert.match(scriptOf(pod), 'quitquitquit', waiting);
  }
});

test('a mode that an Experiment asks of its shared template is refused, not ignored', () => {
  const metadata = { annotations: { 'katib-hydrate.dev/collector': 'native' } };
  const { findings } = run([templates(), experiment({ template: REFERENCE, metadata })]);
  assert.equal(
    findings.map(({ code, object }) => [code, object.kind]),
    [['mode-unavailable', 'Experiment']],
  );
});

test('no volume is mounted over the root folder', () => {
  const spec = collector('File', { fileSystemPath: { kind: 'File', path: '/metrics.log' } });
  const errors = run([experiment({ spec })]).findings.filter(
    ({ severity }) => severity === 'error',
  );
  assert.match(errors[0].message, 'the metrics volume would be mounted at /');
});

test('a Trial that has no name yet gets a collector that asks its pod', () => {
  const kindFor = (metadata) => {
    const { objective } = experiment().spec;
    const runSpec = job({ container: { command: ['train'] } });
    const metricsCollector = { collector: { kind: 'StdOut' } };
    const spec = { objective, primaryContainerName: 'trainer', metricsCollector, runSpec };
    const [trial] = hydrated([
      { apiVersion: 'kubeflow.org/v1beta1', kind: 'Trial', metadata, spec },
    ]);
    return trial.spec.metricsCollector.collector.kind;
  };
  assert.equal([kindFor({ name: 'a' }), kindFor({ generateName: 'a-' })], ['Push', 'Custom']);
});

test('a port that the user has excluded is not excluded twice', () => {
  const podMetadata = { annotations: { [EXCLUDED_PORTS]: '5432, 6789' } };
  assert.is(podFor({ podMetadata }, WRAP).metadata.annotations[EXCLUDED_PORTS], '5432, 6789');
});

test("the mesh's own excluded ports are repeated, unless the pod has a list of its own", () => {
  const values = JSON.stringify({ global: { proxy: { excludeOutboundPorts: '5432' } } });
  const injector = configMap('istio-sidecar-injector', { values }, { namespace: 'istio-system' });
  const portsOf = (annotations) =>
    podOf(hydrated([injector, experiment({ podMetadata: { annotations } })])[1]).metadata
      .annotations[EXCLUDED_PORTS];
  assert.equal([portsOf({}), portsOf({ [EXCLUDED_PORTS]: '' })], ['5432,6789', '6789']);
});

test('a helper is promoted unasked only if its command never ends', () => {
  const isPromoted = (command) => {
    const source = experiment();
    podOf(source).spec.containers.push({ name: 'helper', image: 'h:1', command });
    return podOf(hydrated([source])[0]).spec.containers.length === 1;
  };
  const endless = [
    ['/bin/sleep', 'infinity'],
    ['sh', '-c', 'exec tail -f /dev/null'],
    ['bash', '-c', 'while true; do\n  upload; sleep 9\ndone\n'],
  ];
  const others = [
    ['sleep', '60'],
    ['sh', '-c', 'tail -f log | grep -m 1 done'],
    ['sh', '-c', 'while true; do [ -e done ] && break; done'],
    undefined,
  ];
  assert.equal([endless.filter(isPromoted), others.filter(isPromoted)], [endless, []]);
});

test('our text adds nothing for Flux to substitute, where the source escapes its own placeholders', () => {
  const command = ['train', '$${trialParameters.lr}'];
  const configs = [{}, WRAP, { ...WRAP, ...WEBHOOK }, { collector: { mode: 'container' } }];
  for (const config of [...configs, { webhooks: { trialPods: 'skip' } }]) {
    const { output } = run([experiment({ container: { command } })], config);
    assert.not.match(output.replace(/\$\$\{trial(?:Parameters|Spec)\.\w+\}/g, ''), /\$[{$]/);
    assert.match(output, '$${trialParameters.lr}');
  }
});

test('the trainer is never promoted to a sidecar', () => {
  const { spec } = podFor({}, { sidecars: { promote: ['trainer'] } });
  assert.equal(
    spec.containers.map(({ name }) => name),
    ['trainer'],
  );
});

test("the collector runs as the pod's user, and as nobody only where there is none", () => {
  const userUnder = (securityContext) =>
    collectorOf(podFor({ pod: { securityContext } })).securityContext?.runAsUser;
  assert.is(userUnder({ runAsNonRoot: true, runAsUser: 1000 }), undefined);
  assert.is(userUnder({ runAsNonRoot: true }), 65534);
});

test('a finding about the command names the right argument where the entrypoint is unknown', () => {
  const { findings } = run([
    experiment({ container: { command: undefined, args: [COMMAND[2], 'f(x)', '--last'] } }),
  ]);
  assert.match(findings.find(({ code }) => code === 'ambiguous-command').field, /args\[1\]$/);
});

test('under the webhook, `sh -c` is wrapped only if Katib would join more items to its script', () => {
  const config = { ...WEBHOOK, istio: { mode: 'disabled' }, arguments: 'exact' };
  const commandFor = (command) =>
    podFor({ container: { command } }, config).spec.containers[0].command;
  assert.equal(commandFor(['sh', '-c', 'train']), ['sh', '-c', 'train']);
  assert.not.equal(commandFor(['sh', '-c', 'train', 'name']), ['sh', '-c', 'train', 'name']);
});

test.run();
