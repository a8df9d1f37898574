import fc from 'fast-check';
import * as assert from 'uvu/assert';
import { render } from '../index';
import { runOnStream } from '../pipeline';
import {
  COMMAND,
  configText,
  deployment,
  experiment,
  namespace,
  operatorJob,
} from '../testing/builders';
import { narrowSidecar, strictDatabase } from '../testing/finding-cases/reports';
import { sweepsIn } from '../testing/laws';
import { EMPTY_LOCK, fromCluster, lockOf } from '../testing/locks';
import { assumeServed, config, manifests } from '../testing/manifests';
import { toYaml } from '../testing/second-reader';
import { holds } from '../testing/seeded';
import { suite } from '../testing/suite';

const test = suite('law 10: a kept Experiment is judged by the pod that it has');

const MESHED = namespace('team', { 'istio-injection': 'enabled' });
const STRICT = {
  apiVersion: 'security.istio.io/v1',
  kind: 'PeerAuthentication',
  metadata: { name: 'default', namespace: 'team' },
  spec: { mtls: { mode: 'STRICT' } },
};
const problems = ({ findings }) => findings.filter(({ severity }) => severity !== 'info');
const codes = (result) => [...new Set(problems(result).map(({ code }) => code))].sort();

/** The input and the options of a later render, for each memory of `live`. */
const remembering = (source, live, context = '') => [
  [source, { context, keep: fromCluster(live) }],
  [source, { context: `${context}---\n${lockOf(live)}` }],
  [live, { context }],
];

test('a setting that a finding advises clears it only once the pod has changed', () => {
  const trialSpec = operatorJob('PyTorchJob', 'pytorchReplicaSpecs', { Master: 1, Worker: 2 });
  const source = toYaml(MESHED, experiment({ template: { trialSpec } }));
  const live = render(source).output;
  assert.is(render(source, { context: toYaml(STRICT) }).ok, false);

  const bypass = { 'istio.workerBypass': '10.0.0.0/8' };
  for (const [input, options] of remembering(source, live, toYaml(STRICT))) {
    for (const set of [{}, bypass, { 'findings.strict': true }]) {
      const result = render(input, { ...options, set });
      assert.equal(codes(result), ['workers-behind-sidecars']);
      assert.match(problems(result)[0].message, 'will fail');
      assert.match(problems(result)[0].remedy, /a new name, or .* rehydrate/);
      assert.equal(sweepsIn(result.output), sweepsIn(live));
    }
    assert.equal(codes(render(input, { ...options, set: { ...bypass, rehydrate: 'tune' } })), []);
  }
});

test('a remedy that works on a live Experiment does not ask for a new name', () => {
  const live = render(toYaml(experiment())).output;
  const context = toYaml(
    namespace('team', { 'katib.kubeflow.org/metrics-collector-injection': 'disabled' }),
  );
  const result = render(live, { context, set: { 'istio.mode': 'wrap' } });
  assert.ok(result.findings.some(({ code }) => code === 'live-experiment-kept'));
  assert.equal(codes(result), ['namespace-unlabelled']);
  assert.not.match(problems(result)[0].remedy, 'a new name');
});

test('one that was never hydrated is said to hang, whatever the settings claim, and is delivered', () => {
  const source = toYaml(MESHED, experiment());
  const context = lockOf(fromCluster(source));
  for (const set of [{}, { 'collector.waitAllProcesses': false }, { 'istio.mode': 'disabled' }]) {
    const result = render(source, { context, set });
    assert.is(codes(result)[0], 'collector-waits-forever');
    assert.equal(sweepsIn(result.output), sweepsIn(source, { all: true }));
  }
  const outside = toYaml(namespace(), experiment());
  assert.equal(codes(render(outside, { context })), []);
});

test("with Katib's own collector it does not hang under the policy, and does once that has left", () => {
  const source = toYaml(MESHED, experiment({ container: { command: undefined, args: COMMAND } }));
  const served = { admissionPolicy: 'v1' };
  const lives = [
    fromCluster(source),
    render(source, { set: served }).output,
    render(source).output,
  ];
  for (const live of lives) {
    const context = lockOf(live);
    for (const mode of ['native', 'wrap'])
      assert.equal(codes(render(source, { context, set: { ...served, 'istio.mode': mode } })), []);
    assert.equal(codes(render(source, { context })), ['collector-waits-forever']);
  }
});

test('a team that the policy serves is not told of a missing memory', () => {
  const checked = (settings, context) => {
    const config = configText({ ...settings, names: { hashSuffix: true } });
    const inputs = [{ name: 'in', text: `${config}---\n${toYaml(experiment())}` }];
    return codes(
      runOnStream(inputs, { isCheck: true, context: [{ name: 'lock', text: context }] }),
    );
  };
  assert.equal(
    [checked({}, ''), checked({}, EMPTY_LOCK)],
    [['memory-missing'], ['lock-incomplete']],
  );
  for (const lock of ['', EMPTY_LOCK]) assert.equal(checked({ admissionPolicy: 'v1' }, lock), []);
});

test('a pod that is merely older draws an info', () => {
  const source = toYaml(MESHED, experiment());
  for (const [input, options] of remembering(source, render(source).output)) {
    const result = render(input, { ...options, set: { 'collector.registry': 'mirror.example' } });
    assert.equal(codes(result), []);
    assert.ok(result.findings.some(({ code }) => code === 'live-experiment-kept'));
  }
});

test("the namespace's admission is asked about the kept pod too", () => {
  const source = toYaml(experiment());
  const restricted = namespace('team', { 'pod-security.kubernetes.io/enforce': 'restricted' });
  const options = { context: lockOf(render(source).output), set: { 'istio.mode': 'wrap' } };
  const result = render(`${toYaml(restricted)}---\n${source}`, options);
  assert.equal([result.ok, codes(result)], [true, ['pod-security-refused']]);
});

test('what the cluster lacks for a kept pod is said, and stops a render only for a new one', () => {
  const labels = { 'katib.kubeflow.org/component': 'controller' };
  const oldKatib = toYaml(
    deployment('katib-controller', 'kubeflow', labels, 'katib-controller:v0.17.0'),
  );
  const source = toYaml(experiment());
  const context = `${oldKatib}---\n${lockOf(render(source).output)}`;
  const result = render(source, { context, set: { 'collector.mode': 'container' } });
  assert.equal([result.ok, codes(result)], [true, ['version-too-old']]);
  assert.is(render(source, { context: oldKatib }).ok, false);
});

/** These are about a setting or katib-config, and not about a pod. */
const OF_SETTINGS = ['setting-has-no-target', 'sidecar-not-promoted', 'own-collector-hangs'];
const surroundings = fc.subarray([STRICT, strictDatabase(), narrowSidecar()]);

test('whatever the two configs, all that is said of a pod while it is new is said once it is kept', () => {
  holds(120, [manifests, config, config, surroundings], (objects, first, second, policies) => {
    assumeServed(objects, first, second);
    // A template in a ConfigMap is never kept.
    fc.pre(objects.some(({ spec }) => spec?.trialTemplate?.trialSpec));
    const source = toYaml(...objects);
    const context = toYaml(...policies);
    const asNew = render(source, { config: configText(first), context });
    fc.pre(asNew.ok);
    // What is done to the Namespace and to katib-config is no part of the pod.
    const collector = { ...second.collector, waitAllProcesses: first.collector.waitAllProcesses };
    const later = configText({ ...second, collector, namespaces: first.namespaces });
    const said = codes(render(source, { config: later, context, keep: asNew.output }));
    // A classic proxy that nothing quits is the same hang, by another name.
    if (said.includes('proxy-never-quits')) said.push('collector-waits-forever');
    const unsaid = codes(asNew).filter((code) => ![...said, ...OF_SETTINGS].includes(code));
    assert.equal(unsaid, [], unsaid.join());
  });
});

test.run();
