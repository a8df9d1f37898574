import * as assert from 'uvu/assert';
import { configMap, experiment, run } from '../../testing/builders';
import { PROFILE, STOPS, WEBHOOK } from '../../testing/finding-cases/parts';
import { CONFINED, enforcing, inTeam } from '../../testing/finding-cases/pods';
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
    "In the trial's pod, the pod needs more than the 1 of cpu that there is",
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

test.run();
