import * as assert from 'uvu/assert';
import { configMap, experiment, hydrated, katibConfig, podOf, run } from '../testing/builders';
import { STOPS, WRAP } from '../testing/finding-cases/parts';
import { injector } from '../testing/finding-cases/pods';
import { suite } from '../testing/suite';

const test = suite('well-known helpers');

const asking = (annotations, parts = {}) => experiment({ podMetadata: { annotations }, ...parts });
const team = (annotations) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name: 'team', annotations, labels: { 'istio-injection': 'enabled' } },
});
const podIn = (objects, config = {}) =>
  podOf(hydrated(objects, config).find(({ kind }) => kind === 'Experiment'));
const errors = (objects, config = {}) =>
  run(objects, config).findings.flatMap(({ severity, message }) =>
    severity === 'error' ? [message] : [],
  );

const VAULT = { 'vault.hashicorp.com/agent-inject': 'true' };
const LINKERD = { 'linkerd.io/inject': 'enabled' };
const BUCKET = { 'gke-gcsfuse/volumes': 'true' };
const native = (stage) => `config.${stage}linkerd.io/proxy-enable-native-sidecar`;

test("Vault's agent is refused, unless it only fetches once or can be quit", () => {
  assert.match(errors([asking(VAULT)])[0], 'vault.hashicorp.com/agent-pre-populate-only: "true"');
  for (const way of ['agent-pre-populate-only', 'agent-enable-quit'])
    assert.equal(errors([asking({ ...VAULT, [`vault.hashicorp.com/${way}`]: 'true' })]), []);
  assert.equal(errors([asking({ 'vault.hashicorp.com/agent-inject': 'false' })]), []);
  assert.equal(errors([experiment(), team(VAULT)]), []);
});

test("Linkerd's proxy is made native, by the annotation that would otherwise decide", () => {
  const added = (...objects) =>
    Object.entries(podIn(objects).metadata.annotations).filter(([key]) => key.includes('native-'));
  assert.equal(added(asking(LINKERD)), [[native('alpha.'), 'true']]);
  const classic = { [native('beta.')]: 'false', [native('alpha.')]: 'true' };
  assert.equal(added(experiment(), team({ ...LINKERD, ...classic })), [[native('beta.'), 'true']]);
  assert.equal(added(experiment(), team({ ...LINKERD, [native('')]: 'true' })), []);
  assert.equal(added(asking({ 'linkerd.io/inject': 'disabled' }), team(LINKERD)), []);
});

test('a pod with Linkerd is refused only where the input shows a classic proxy that hydration may not make native', () => {
  const classic = { ...LINKERD, [native('')]: 'false' };
  assert.match(errors([asking(classic)])[0], `${native('')}: "true"`);
  const inContainerMode = (...objects) => errors(objects, { collector: { mode: 'container' } });
  const installed = (proxy) => configMap('linkerd-config', { values: JSON.stringify({ proxy }) });
  assert.equal(inContainerMode(asking(LINKERD)), []);
  assert.equal(inContainerMode(asking(LINKERD), installed({ nativeSidecar: true })), []);
  assert.match(inContainerMode(experiment(), team(classic))[0], 'Linkerd');
  for (const proxy of [{ nativeSidecar: false }, {}])
    assert.match(inContainerMode(asking(LINKERD), installed(proxy))[0], 'Linkerd');
});

test("a native helper is refused beside Katib's own collector, while that waits for all", () => {
  for (const annotations of [LINKERD, BUCKET]) {
    const stopping = [asking(annotations, { spec: STOPS })];
    assert.equal(errors([asking(annotations)]), []);
    assert.match(errors(stopping)[0], /may wait forever for (?:Linkerd|the GCS)/);
    const notWaiting = { collector: { waitAllProcesses: false } };
    const install = katibConfig({ metricsCollectors: [{ kind: 'StdOut' }] });
    assert.equal(errors([...stopping, install], notWaiting), []);
    assert.equal(errors(stopping, notWaiting), errors(stopping));
  }
});

test('the Cloud SQL proxy becomes a native sidecar, unless something quits it', () => {
  const isPromoted = (image, args = ['project:region:instance']) => {
    const source = experiment();
    podOf(source).spec.containers.push({ name: 'sql', image, args });
    return podIn([source]).spec.initContainers.some(({ name }) => name === 'sql');
  };
  assert.ok(isPromoted('gcr.io/cloud-sql-connectors/cloud-sql-proxy:2'));
  assert.ok(isPromoted('mirror.example/cloudsql-docker/gce-proxy@sha256:0'));
  assert.not(isPromoted('cloud-sql-proxy:2', ['--quitquitquit']));
  assert.not(isPromoted('cloud-sql-proxy:2', ['/bin/bash', '-c', 'proxy & wait-for-trainer']));
  assert.ok(isPromoted('cloud-sql-proxy:2', ['-credential_file=key.json']));
  assert.not(isPromoted('not-cloud-sql-proxy:2'));
});

test("an injected helper starts early, so it keeps Istio's proxy native", () => {
  const once = { ...VAULT, 'vault.hashicorp.com/agent-pre-populate-only': 'true' };
  const isNative = (annotations) =>
    podIn([asking(annotations, { spec: STOPS, pod: { restartPolicy: 'OnFailure' } })]).metadata
      .annotations['sidecar.istio.io/nativeSidecar'];
  assert.equal([isNative({}), isNative(once)], ['false', 'true']);
});

test('before a classic proxy, init containers are offline only under the CNI plugin', () => {
  const source = experiment({ pod: { initContainers: [{ name: 'fetch', image: 'a:1' }] } });
  const said = (...objects) =>
    run([source, ...objects], WRAP).findings.find(({ code }) => code === 'starts-before-proxy')
      ?.severity;
  assert.equal(
    [said(injector(true)), said(), said(injector(false))],
    ['warning', 'info', undefined],
  );
});

test.run();
