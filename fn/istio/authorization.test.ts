import * as assert from 'uvu/assert';
import {
  configMap,
  deployment,
  experiment,
  namespace,
  operatorJob,
  podOf,
  run,
} from '../testing/builders';
import { PROFILE, STOPS } from '../testing/finding-cases/parts';
import { authorization, peerAuthentication, trainJob } from '../testing/kinds';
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

const problemCodes = (objects, config = {}) =>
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
const meshWith = (fields) => configMap('istio', { mesh: JSON.stringify(fields) });
const CORPORATE = meshWith({ trustDomain: 'corp.example', trustDomainAliases: ['old.example'] });
const ofDomain = (domain) => from({ principals: [`${domain}/ns/team/sa/default`] });

const PASSES = {
  'no policy': [],
  'an empty rule': [allow({})],
  'its namespace, beside a mesh-wide deny-all': [DENY_ALL, allow(from({ namespaces: ['te*'] }))],
  'its principal': [allow(from({ principals: ['corp.example/ns/team/sa/default'] }))],
  'any principal': [allow(from({ principals: ['*'] }))],
  'its account': [allow(from({ serviceAccounts: ['team/default'] }))],
  "a denial of a bare account, which is of the policy's namespace": [
    deny(from({ serviceAccounts: ['default'] })),
  ],
  'stars within its namespace': [allow(from({ namespaces: ['t*a*'] }))],
  'cluster.local, under another trust domain': [CORPORATE, allow(ofDomain('cluster.local'))],
  'an alias of its trust domain': [CORPORATE, allow(ofDomain('old.example'))],
  'a denial of a trust domain that may be foreign': [deny(ofDomain('partner.example'))],
  'an HTTP rule, at a sidecar': [allow(to({ methods: ['POST'] }))],
  'a condition': [allow({ when: [{ key: 'source.namespace', notValues: ['guests'] }] })],
  'its port': [allow(to({ ports: ['6789'] }))],
  'an allowance that depends on run-time values': [allow(from({ ipBlocks: ['10.0.0.0/8'] }))],
  'a denial that depends on run-time values': [deny(from({ ipBlocks: ['10.0.0.0/8'] }))],
  'a denial of other trust domains': [deny(from({ notPrincipals: ['cluster.local/*'] }))],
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
const STOPS_THE_REPORT = {
  'a mesh-wide deny-all': [DENY_ALL],
  'a mesh-wide policy that selects it': [
    authorization('istio-system', { selector: { matchLabels: MANAGER } }),
  ],
  'another namespace': [allow(from({ namespaces: ['kubeflow'] }))],
  'another account': [allow(from({ principals: ['*/ns/team/sa/trainer'] }))],
  "a bare account, which is of the policy's namespace": [
    allow(from({ serviceAccounts: ['default'] })),
  ],
  'a star in an account': [allow(from({ serviceAccounts: ['team/*'] }))],
  'a star within a principal': [allow(from({ principals: ['cluster.local/ns/*/sa/default'] }))],
  'stars whose parts overlap in its namespace': [allow(from({ namespaces: ['tea*am'] }))],
  'a foreign trust domain': [CORPORATE, allow(ofDomain('partner.example'))],
  'a prefix of cluster.local, under another trust domain': [
    CORPORATE,
    allow(from({ principals: ['cluster.local/*'] })),
  ],
  'another port': [allow({ ...from({ namespaces: ['team'] }), ...to({ notPorts: ['6789'] }) })],
  'a token': [allow(from({ requestPrincipals: ['*'] }))],
  'a denial, whatever allows it': [allow({}), deny(from({ notNamespaces: ['kubeflow'] }))],
};

for (const [policies, expected] of [
  [PASSES, []],
  [STOPS_THE_REPORT, ['error traffic-denied']],
])
  for (const [name, objects] of Object.entries(policies))
    test(`a report ${expected.length ? 'is stopped by' : 'passes'} ${name}`, () => {
      const team = [experiment(), namespace('team', INJECTED)];
      assert.equal(problemCodes([...team, ...MESHED_KATIB, ...objects]), expected);
    });

test('the error names the policy, and a rule that clears it', () => {
  const objects = [experiment(), ...MESHED_KATIB, DENY_ALL];
  const [{ message }] = run(objects).findings;
  assert.match(message, 'AuthorizationPolicy istio-system/access');
  const [rule] = objectsIn(/such as (.*)/.exec(message)[1]);
  assert.equal(problemCodes([...objects, allow(rule)]), []);
});

test('ztunnel drops an ALLOW rule that has an HTTP field, and denies without such fields', () => {
  const under = (policy) => [experiment(), namespace('team', AMBIENT), AMBIENT_KATIB[0], policy];
  const ours = from({ namespaces: ['team'] });
  const stopping = [
    allow({ ...ours, ...to({ methods: ['POST'] }) }),
    allow({ to: [{ operation: { ports: ['6789'] } }, { operation: { notPaths: ['/admin'] } }] }),
    allow({ when: [{ key: 'request.headers[team]', notValues: ['guests'] }] }),
    allow(from({ namespaces: ['t*m'] })),
    deny(to({ ports: ['6789'], methods: ['DELETE'] })),
  ];
  for (const policy of stopping)
    assert.equal(problemCodes(under(policy)), ['error traffic-denied']);
  assert.match(run(under(stopping[0])).findings[0].message, 'ztunnel drops an ALLOW rule');
  const passing = [
    allow(to({ methods: ['GET'] }), ours),
    deny(to({ ports: ['80'], methods: ['DELETE'] })),
    deny(to({ methods: ['DELETE'] })),
  ];
  for (const policy of passing) assert.equal(problemCodes(under(policy)), []);
});

test('a caller whose account is not known is still matched by its namespace', () => {
  const under = (source) => problemCodes([trainJob(), ...MESHED_KATIB, allow(from(source))]);
  assert.equal(under({ principals: ['cluster.local/ns/team/sa/any'] }), []);
  assert.equal(under({ serviceAccounts: ['team/any'] }), []);
  assert.equal(under({ principals: ['cluster.local/ns/other/sa/any'] }), ['error traffic-denied']);
  assert.equal(under({ serviceAccounts: ['any'] }), ['error traffic-denied']);
});

test('no policy reaches a database manager that has no proxy', () => {
  const labels = { ...MANAGER, 'sidecar.istio.io/inject': 'false' };
  const katib = [MESHED_KATIB[0], deployment('manager', 'kubeflow', labels), DENY_ALL];
  assert.equal(problemCodes([experiment(), ...katib]), []);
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
  assert.equal(problemCodes([optedOut, namespace('team', AMBIENT), ...AMBIENT_KATIB]), []);
  assert.equal(problemCodes([optedOut, ...AMBIENT_KATIB]), []);
  assert.equal(problemCodes([optedOut, namespace('team', INJECTED), ...AMBIENT_KATIB]), refused);
  const bare = [experiment(), namespace('team'), ...AMBIENT_KATIB];
  for (const mode of ['native', 'ignore', 'disabled'])
    assert.equal(problemCodes(bare, { istio: { mode } }), refused, mode);
  for (const mode of ['wrap', 'ambient'])
    assert.equal(problemCodes(bare, { istio: { mode } }), [], mode);
});

function workers(labels = undefined) {
  const trialSpec = operatorJob('PyTorchJob', 'pytorchReplicaSpecs', { Worker: 2 });
  trialSpec.spec.pytorchReplicaSpecs.Worker.template.metadata = { labels };
  return experiment({ template: { trialSpec } });
}

test("a pod's revision asks for a proxy, unless the Namespace or the pod says no", () => {
  const under = (ofPod, ofNamespace = undefined) =>
    problemCodes([workers(ofPod), namespace('team', ofNamespace), peerAuthentication('STRICT')]);
  const revision = { 'istio.io/rev': 'next' };
  assert.equal(under(undefined), []);
  assert.equal(under(revision), ['error workers-behind-sidecars']);
  assert.equal(under({ ...revision, 'sidecar.istio.io/inject': 'false' }), []);
  assert.equal(under(revision, { 'istio-injection': 'off' }), []);
});

test("a Profile admits its own pods by their identity, which workers' plain text lacks", () => {
  const objects = [workers(), PROFILE, DENY_ALL];
  assert.equal(problemCodes(objects), ['error workers-behind-sidecars']);
  assert.match(run(objects).findings[0].message, 'team/ns-owner-access-istio');
  assert.equal(problemCodes(objects, { istio: { workerBypass: ['10.0.0.0/8'] } }), []);
  assert.equal(problemCodes(objects, { istio: { mode: 'ambient' } }), []);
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

test('a mesh-wide denial is only a warning for a Namespace that is not in the input', () => {
  const config = { istio: { mode: 'ambient' } };
  assert.equal(problemCodes([workers(), DENY_ALL], config), ['warning traffic-denied']);
  assert.equal(problemCodes([workers(), namespace(), DENY_ALL], config), ['error traffic-denied']);
});

test.run();
