import * as assert from 'uvu/assert';
import { render } from '../../index';
import { experiment, run } from '../../testing/builders';
import { runtime, runtimeJob, trainJob } from '../../testing/kinds';
import { toYaml } from '../../testing/second-reader';
import { suite } from '../../testing/suite';

const test = suite('what a pod refers to');

const HASH = '-b5f8g2h6kt';
const object = (kind, name, metadata = {}, apiVersion = 'v1') => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'team', ...metadata },
});
const staleIn = ({ findings }) => findings.filter(({ code }) => code === 'pod-reference-stale');
const severities = (...objects) => staleIn(run(objects)).map(({ severity }) => severity);

const REF = { name: 'data' };
const volume = (source) => ({ pod: { volumes: [{ name: 'a', ...source }] } });
const variable = (valueFrom) => ({ container: { env: [{ name: 'A', valueFrom }] } });
const READS_MAP = { container: { envFrom: [{ configMapRef: REF }] } };
const REFERRERS = {
  ConfigMap: [
    READS_MAP,
    variable({ configMapKeyRef: { ...REF, key: 'a' } }),
    volume({ configMap: REF }),
    volume({ projected: { sources: [{ configMap: REF }] } }),
  ],
  Secret: [
    { container: { envFrom: [{ secretRef: REF }] } },
    variable({ secretKeyRef: { ...REF, key: 'a' } }),
    volume({ secret: { secretName: 'data' } }),
    volume({ projected: { sources: [{ secret: REF }] } }),
    volume({ csi: { driver: 'a', nodePublishSecretRef: REF } }),
    { pod: { imagePullSecrets: [REF] } },
  ],
  PersistentVolumeClaim: [volume({ persistentVolumeClaim: { claimName: 'data' } })],
  ServiceAccount: [{ pod: { serviceAccountName: 'data' } }],
};

for (const [kind, referrers] of Object.entries(REFERRERS))
  test(`each way to name a ${kind} is followed`, () => {
    const elsewhere = object(kind, 'data', { namespace: 'other' });
    for (const source of referrers.map((parts) => experiment(parts))) {
      assert.equal(severities(source, elsewhere), ['warning']);
      assert.equal(severities(source, elsewhere, object(kind, 'data')), []);
      assert.equal(severities(source), []);
    }
  });

test('a name with a hash is an error that gives the field and the new name', () => {
  const [found] = staleIn(run([experiment(READS_MAP), object('ConfigMap', `data${HASH}`)]));
  assert.is(found.severity, 'error');
  assert.match(found.message, `ConfigMap data, which the input has as data${HASH}`);
  assert.match(found.field, /envFrom\[0\]\.configMapRef\.name$/);
});

test('it is a warning where the pod starts all the same, or the Experiment may be running', () => {
  const renamed = object('ConfigMap', `data${HASH}`);
  const optional = volume({ configMap: { ...REF, optional: true } });
  assert.equal(severities(experiment(optional), renamed), ['warning']);
  assert.equal(severities(experiment({ ...optional, ...READS_MAP }), renamed), ['error']);
  const again = render(run([experiment(READS_MAP)]).output, { context: toYaml(renamed) });
  assert.equal([again.ok, staleIn(again).length], [true, 1]);
});

test('a prefix or a suffix counts only if the Experiment has it too', () => {
  const named = (name) => experiment({ ...READS_MAP, metadata: { name } });
  assert.equal(severities(named('prod-tune'), object('ConfigMap', 'prod-data')), ['warning']);
  assert.equal(severities(named('tune-v2'), object('ConfigMap', `data-v2${HASH}`)), ['error']);
  assert.equal(severities(named('tune'), object('ConfigMap', `test-data${HASH}`)), []);
  const priority = object(
    'PriorityClass',
    'prod-low',
    { namespace: undefined },
    'scheduling.k8s.io/v1',
  );
  const parts = { pod: { priorityClassName: 'low' }, metadata: { name: 'prod-tune' } };
  assert.equal(severities(experiment(parts), priority), ['warning']);
});

test("within a build, kustomize's annotations tell", () => {
  const noted = (name, key, value) =>
    object('ConfigMap', name, { annotations: { [`internal.config.kubernetes.io/${key}`]: value } });
  for (const renamed of [
    noted('x-data', 'previousNames', 'data'),
    noted('data', 'needsHashSuffix', 'enabled'),
  ])
    assert.equal(severities(experiment(READS_MAP), renamed), ['warning']);
});

test('nothing is said of what every namespace has, or what an operator will make', () => {
  const account = object('ServiceAccount', 'default', { namespace: 'other' });
  assert.equal(severities(experiment({ pod: { serviceAccountName: 'default' } }), account), []);
  const secrets = [
    object('Secret', 'data', { namespace: 'other' }),
    object('SealedSecret', 'data', {}, 'bitnami.com/v1alpha1'),
  ];
  assert.equal(severities(experiment(REFERRERS.Secret[0]), ...secrets), []);
});

test("a runtime's pod is read too", () => {
  const ours = runtime([runtimeJob('node', 'trainer', volume({ configMap: REF }).pod)]);
  assert.equal(severities(trainJob(), ours, object('ConfigMap', `data${HASH}`)), ['error']);
});

test.run();
