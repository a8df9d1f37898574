import * as assert from 'uvu/assert';
import { configMap, experiment, run } from '../../testing/builders';
import { PROFILE, STOPS, WEBHOOK } from '../../testing/finding-cases/parts';
import { CONFINED, enforcing, inTeam, limitRange } from '../../testing/finding-cases/pods';
import { toYaml } from '../../testing/second-reader';
import { suite } from '../../testing/suite';

const test = suite('checks of previewed pods');

const problems = (code, objects, config = {}) =>
  run(objects, { ...config }).findings.flatMap((found) =>
    found.code === code ? [found.message.replace(/^.*? run\. /, '')] : [],
  );
const insecure = (level, objects, config = {}) =>
  problems('pod-security-refused', [enforcing(level), ...objects], config);
const overQuota = (hard, parts = {}, spec = {}) =>
  problems('quota-refused', [inTeam('ResourceQuota', { hard, ...spec }), experiment(parts)]);
const katibConfig = (suggestion, controller = {}) =>
  configMap('katib-config', {
    'katib-config.yaml': toYaml({
      init: { controller },
      runtime: { suggestions: [{ algorithmName: 'random', image: 'a', ...suggestion }] },
    }),
  });
const confined = (parts = {}) => experiment({ container: { securityContext: CONFINED }, ...parts });

test('baseline takes a plain pod, and names what it refuses', () => {
  assert.equal(insecure('baseline', [experiment(), katibConfig({})]), []);
  const parts = {
    pod: { volumes: [{ name: 'a', hostPath: { path: '/' } }] },
    container: { securityContext: { capabilities: { add: ['SYS_PTRACE'] } } },
  };
  assert.equal(insecure('baseline', [experiment(parts)]), [
    "In the trial's pod, the pod needs no hostPath volumes; trainer needs no unusual capabilities",
  ]);
  assert.equal(insecure('privileged', [experiment(parts)]), []);
});

test("restricted takes our collector, and Katib's only if it copies the trainer's context", () => {
  assert.equal(insecure('restricted', [confined()]), []);
  assert.match(
    insecure('restricted', [confined()], WEBHOOK)[0],
    /^In the trial's pod, metrics-logger-and-collector needs/,
  );
  const copying = katibConfig({ securityContext: CONFINED }, { injectSecurityContext: true });
  assert.equal(insecure('restricted', [confined(), copying], WEBHOOK), []);
});

test("the suggestion's pod is judged too, with its early-stopping container", () => {
  assert.match(
    insecure('restricted', [confined(), katibConfig({})])[0],
    /^In the suggestion's pod, suggestion needs/,
  );
  const copying = katibConfig({ securityContext: CONFINED }, { injectSecurityContext: true });
  assert.match(
    insecure('restricted', [confined({ spec: STOPS }), copying])[0],
    /^In the suggestion's pod, early-stopping needs/,
  );
  const unlimited = katibConfig({ resources: { limits: { cpu: '-1' } } });
  const limited = experiment({ container: { resources: { limits: { cpu: '1' } } } });
  assert.equal(
    problems('quota-refused', [
      inTeam('ResourceQuota', { hard: { 'limits.cpu': 8 } }),
      limited,
      unlimited,
    ]),
    ["In the suggestion's pod, suggestion needs limits.cpu"],
  );
});

test('a quota counts the collector, takes a limit for a request, and is passed over if it has scopes', () => {
  const parts = { container: { resources: { limits: { cpu: '1' } } } };
  assert.equal(overQuota({ cpu: '1050m' }, parts), []);
  assert.equal(overQuota({ cpu: '1' }, parts), [
    "In the trial's pod, the pod needs more cpu than the quota of 1",
  ]);
  assert.equal(overQuota({ cpu: '1' }, {}, { scopes: ['Terminating'] }), []);
  assert.equal(overQuota({ 'requests.nvidia.com/gpu': '1', pods: '5' }), []);
});

test("a Profile's quota counts", () => {
  const profile = { ...PROFILE, spec: { resourceQuotaSpec: { hard: { memory: '8Gi' } } } };
  assert.equal(problems('quota-refused', [profile, experiment()]), [
    "In the trial's pod, trainer needs requests.memory",
  ]);
});

test("a LimitRange judges each container, the suggestion's too, and the sum of a pod", () => {
  const outside = (range, ...objects) => problems('quota-refused', [range, ...objects]);
  assert.equal(outside(limitRange({ min: { memory: '64Mi' } }), experiment(), katibConfig({})), [
    "In the suggestion's pod, suggestion needs a request of at least 64Mi for memory",
  ]);
  const sized = experiment({ container: { resources: { limits: { cpu: '2' } } } });
  assert.equal(outside(limitRange({ max: { cpu: '2' } }), sized), []);
  assert.equal(outside(limitRange({ max: { cpu: '2' } }, 'Pod'), sized), [
    "In the trial's pod, the pod needs a limit of at most 2 for cpu",
  ]);
  assert.equal(outside(limitRange({ maxLimitRequestRatio: { cpu: 2 } }), sized), []);
  assert.equal(outside(limitRange({ maxLimitRequestRatio: { cpu: 2 } }), experiment()), [
    "In the trial's pod, trainer needs a ratio of limit to request of at most 2 for cpu",
  ]);
});

test("a refusal of Katib's own collector is an error only where katib-config is shown", () => {
  const severity = (...objects) =>
    run([limitRange({ min: { cpu: '1' } }), experiment(), ...objects], WEBHOOK).findings.find(
      ({ code }) => code === 'quota-refused',
    ).severity;
  assert.equal([severity(), severity(katibConfig({}))], ['warning', 'error']);
});

test('OpenShift fills in what restricted asks for', () => {
  const project = enforcing('restricted');
  project.metadata.annotations = { 'openshift.io/sa.scc.uid-range': '1000/10' };
  assert.equal(problems('pod-security-refused', [project, experiment()]), []);
});

test("a Profile's namespace has the labels that its controller is given", () => {
  const labels = configMap('namespace-labels-data-2k29b64d74', {
    'namespace-labels.yaml': 'pod-security.kubernetes.io/enforce: baseline',
  });
  const source = experiment({ pod: { hostIPC: true } });
  assert.equal(problems('pod-security-refused', [PROFILE, source]), []);
  assert.is(problems('pod-security-refused', [PROFILE, source, labels]).length, 1);
});

test.run();
