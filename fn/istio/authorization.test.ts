import * as assert from 'uvu/assert';
import { deployment, experiment, namespace, operatorJob, podOf, run } from '../testing/builders';
import { PROFILE, STOPS } from '../testing/finding-cases/parts';
import { authorization, peerAuthentication } from '../testing/kinds';
import { objectsIn } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite("calls against the mesh's policies");

const MANAGER = { 'katib.kubeflow.org/component': 'db-manager' };
const INJECTED = { 'istio-injection': 'enabled' };
const AMBIENT = { 'istio.io/dataplane-mode': 'ambient' };
const DENY_ALL = authorization('istio-system', {});
const MESHED_KATIB = [namespace('kubeflow', INJECTED), deployment('manager', 'kubeflow', MANAGER)];
const AMBIENT_KATIB = [
  namespace('kubeflow', AMBIENT),
  peerAuthentication('STRICT', undefined, 'kubeflow'),
];

const troubles = (objects, config = {}) =>
  run(objects, config)
    .findings.filter(({ severity }) => severity !== 'info')
    .map(({ severity, code }) => `${severity} ${code}`);
const bypassedBy = (objects, config = {}) =>
  podOf(objectsIn(run(objects, config).output).find(({ kind }) => kind === 'Experiment')).metadata
    .annotations['traffic.sidecar.istio.io/excludeOutboundPorts'];

const allow = (...rules) => authorization('kubeflow', { rules });
const deny = (...rules) => authorization('kubeflow', { action: 'DENY', rules }, 'deny');
const from = (source) => ({ from: [{ source }] });
const to = (operation) => ({ to: [{ operation }] });

const PASSES = {
  'no policy': [],
  'an empty rule': [allow({})],
  'its namespace, beside a mesh-wide deny-all': [DENY_ALL, allow(from({ namespaces: ['te*'] }))],
  'its principal': [allow(from({ principals: ['corp.example/ns/team/sa/default'] }))],
  'any principal': [allow(from({ principals: ['*'] }))],
  'its account': [allow(from({ serviceAccounts: ['team/default'] }))],
  'a condition': [allow({ when: [{ key: 'source.namespace', notValues: ['guests'] }] })],
  'its port': [allow(to({ ports: ['6789'] }))],
  'an allowance that only the run can judge': [allow(from({ ipBlocks: ['10.0.0.0/8'] }))],
  'a denial that only the run can judge': [deny(from({ ipBlocks: ['10.0.0.0/8'] }))],
  'a denial of strangers': [deny(from({ notPrincipals: ['cluster.local/*'] }))],
  'a policy for other pods': [authorization('kubeflow', { selector: { matchLabels: { a: 'b' } } })],
  "a gateway's policy": [authorization('kubeflow', { targetRefs: [{ kind: 'Gateway' }] })],
  'an audit': [authorization('kubeflow', { action: 'AUDIT', rules: [{}] })],
  'a dry run': [
    {
      ...DENY_ALL,
      metadata: { ...DENY_ALL.metadata, annotations: { 'istio.io/dry-run': 'true' } },
    },
  ],
};
const STOPS_IT = {
  'a mesh-wide deny-all': [DENY_ALL],
  'a mesh-wide policy that selects it': [
    authorization('istio-system', { selector: { matchLabels: MANAGER } }),
  ],
  'another namespace': [allow(from({ namespaces: ['kubeflow'] }))],
  'another account': [allow(from({ principals: ['*/ns/team/sa/trainer'] }))],
  'another port': [allow({ ...from({ namespaces: ['team'] }), ...to({ notPorts: ['6789'] }) })],
  'a token': [allow(from({ requestPrincipals: ['*'] }))],
  'a denial, whatever allows it': [allow({}), deny(from({ notNamespaces: ['kubeflow'] }))],
};

for (const [policies, expected] of [
  [PASSES, []],
  [STOPS_IT, ['error traffic-denied']],
])
  for (const [name, objects] of Object.entries(policies))
    test(`a report ${expected.length ? 'is stopped by' : 'passes'} ${name}`, () => {
      const team = [experiment(), namespace('team', INJECTED)];
      assert.equal(troubles([...team, ...MESHED_KATIB, ...objects]), expected);
    });

test('the error names the policy, and a rule that clears it', () => {
  const objects = [experiment(), ...MESHED_KATIB, DENY_ALL];
  const [{ message }] = run(objects).findings;
  assert.match(message, 'AuthorizationPolicy istio-system/access');
  const [rule] = objectsIn(/such as (.*)/.exec(message)[1]);
  assert.equal(troubles([...objects, allow(rule)]), []);
});

test('no policy reaches a database manager that has no proxy', () => {
  const labels = { ...MANAGER, 'sidecar.istio.io/inject': 'false' };
  const katib = [MESHED_KATIB[0], deployment('manager', 'kubeflow', labels), DENY_ALL];
  assert.equal(troubles([experiment(), ...katib]), []);
  assert.is(bypassedBy([experiment(), ...katib]), '6789');
});

test('a policy that asks for an identity keeps the report in the mesh', () => {
  const objects = [experiment({ spec: STOPS }), ...MESHED_KATIB];
  assert.is(bypassedBy(objects), '6789,6788');
  assert.is(bypassedBy([...objects, allow(from({ namespaces: ['team'] }))]), '6788');
});

test('Katib is in the mesh if its Namespace is ambient, or the config makes it so', () => {
  assert.is(bypassedBy([experiment(), ...AMBIENT_KATIB]), undefined);
  const config = { namespaces: [{ name: 'kube*', istio: 'ambient' }] };
  assert.is(bypassedBy([experiment(), namespace('kubeflow'), AMBIENT_KATIB[1]], config), undefined);
  assert.is(bypassedBy([experiment(), namespace('kubeflow', INJECTED), AMBIENT_KATIB[1]]), '6789');
});

test('under strict mTLS a report needs a sidecar or ambient, whatever the mode', () => {
  const optedOut = experiment({ podMetadata: { labels: { 'sidecar.istio.io/inject': 'false' } } });
  const refused = ['error report-cannot-arrive'];
  assert.equal(troubles([optedOut, namespace('team', AMBIENT), ...AMBIENT_KATIB]), []);
  assert.equal(troubles([optedOut, ...AMBIENT_KATIB]), []);
  assert.equal(troubles([optedOut, namespace('team', INJECTED), ...AMBIENT_KATIB]), refused);
  const bare = [experiment(), namespace('team'), ...AMBIENT_KATIB];
  for (const mode of ['native', 'ignore', 'disabled'])
    assert.equal(troubles(bare, { istio: { mode } }), refused, mode);
  for (const mode of ['wrap', 'ambient'])
    assert.equal(troubles(bare, { istio: { mode } }), [], mode);
});

function workers(labels = undefined) {
  const trialSpec = operatorJob('PyTorchJob', 'pytorchReplicaSpecs', { Worker: 2 });
  trialSpec.spec.pytorchReplicaSpecs.Worker.template.metadata = { labels };
  return experiment({ template: { trialSpec } });
}

test("a pod's revision asks for a proxy, unless the Namespace or the pod says no", () => {
  const under = (ofPod, ofNamespace = undefined) =>
    troubles([workers(ofPod), namespace('team', ofNamespace), peerAuthentication('STRICT')]);
  const revision = { 'istio.io/rev': 'next' };
  assert.equal(under(undefined), []);
  assert.equal(under(revision), ['error workers-behind-sidecars']);
  assert.equal(under({ ...revision, 'sidecar.istio.io/inject': 'false' }), []);
  assert.equal(under(revision, { 'istio-injection': 'off' }), []);
});

test("a Profile admits its own pods by their identity, which workers' plain text lacks", () => {
  const objects = [workers(), PROFILE, DENY_ALL];
  assert.equal(troubles(objects), ['error workers-behind-sidecars']);
  assert.match(run(objects).findings[0].message, 'team/ns-owner-access-istio');
  assert.equal(troubles(objects, { istio: { workerBypass: ['10.0.0.0/8'] } }), []);
  assert.equal(troubles(objects, { istio: { mode: 'ambient' } }), []);
});

test('ambient workers and their suggestion need a policy that admits them', () => {
  const objects = [workers(), namespace('team', AMBIENT), AMBIENT_KATIB[0]];
  const admitting = (...namespaces) =>
    run([...objects, authorization('team', { rules: [from({ namespaces })] })])
      .findings.filter(({ severity }) => severity !== 'info')
      .map(({ message }) => /keeps (.*) from/.exec(message)[1]);
  assert.equal(admitting('team', 'kubeflow'), []);
  assert.equal(admitting('team'), ["Katib's controller"]);
  assert.equal(admitting('kubeflow'), ["this trial's other pods"]);
});

test('a mesh-wide denial is only a warning for a Namespace that is kept elsewhere', () => {
  const config = { istio: { mode: 'ambient' } };
  assert.equal(troubles([workers(), DENY_ALL], config), ['warning traffic-denied']);
  assert.equal(troubles([workers(), namespace(), DENY_ALL], config), ['error traffic-denied']);
});

test.run();
