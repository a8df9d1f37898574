import * as assert from 'uvu/assert';
import { configMap, experiment, hydrated, podOf, run } from '../../testing/builders';
import { WRAP } from '../../testing/finding-cases/parts';
import { CONFINED, enforcing, injector, vaultFirst } from '../../testing/finding-cases/pods';
import { runtime, runtimeJob, trainJob } from '../../testing/kinds';
import { planOf } from '../../testing/plans';
import { suite } from '../../testing/suite';

const test = suite('a pod and its proxy');

const OVERRIDE = { name: 'istio-proxy', image: 'auto', resources: { requests: { cpu: '50m' } } };
const troubles = (objects, config = {}) =>
  run(objects, config)
    .findings.filter(({ severity }) => severity !== 'info')
    .map(({ code }) => code);
function tuned(parts = {}) {
  const source = experiment(parts);
  podOf(source).spec.containers.unshift(OVERRIDE);
  return source;
}

test("a container that tunes Istio's proxy is no helper, and stays where it is", () => {
  for (const config of [{}, WRAP]) assert.equal(troubles([tuned()], config), []);
  const [first, trainer] = podOf(hydrated([tuned()])[0]).spec.containers;
  assert.equal([first, trainer.command.slice(0, 2)], [OVERRIDE, ['sh', '-c']]);
  const containers = [{ name: 'node', image: 'a:1' }, OVERRIDE];
  assert.equal(
    troubles([trainJob(), runtime([runtimeJob('node', 'trainer', { containers })])]),
    [],
  );
});

test('it changes nothing of the plan, as an init container either', () => {
  const decided = (source) => {
    const [{ mesh, sidecars, collector }] = planOf([source]).pods;
    return { mesh, sidecars, handover: collector.handover };
  };
  const initContainers = [{ ...OVERRIDE, restartPolicy: 'Always' }];
  assert.equal(decided(tuned()), decided(experiment()));
  assert.equal(decided(experiment({ pod: { initContainers } })), decided(experiment()));
});

test('Istio gives it its security context, so it is not held to Pod Security', () => {
  const source = tuned({ container: { securityContext: CONFINED } });
  assert.equal(troubles([source, enforcing('restricted')]), []);
});

test('in a pod that was injected beforehand it is a container like any other', () => {
  const podMetadata = { annotations: { 'sidecar.istio.io/status': '{}' } };
  assert.equal(troubles([tuned({ podMetadata })]), ['helper-may-not-end']);
});

test('without a proxy, nothing fills in its image', () => {
  for (const mode of ['ambient', 'disabled'])
    assert.equal(troubles([tuned()], { istio: { mode } }), ['pod-cannot-start']);
});

const said = (objects, config = {}) =>
  run(objects, config).findings.find(({ code }) => code === 'helper-starts-first')?.severity;

test("Vault's agent, ahead of a native proxy, is offline only under the CNI plugin", () => {
  const contexts = [[injector(true)], [], [injector(false)]];
  assert.equal(
    contexts.map((context) => said([vaultFirst(), ...context])),
    ['warning', 'info', undefined],
  );
  assert.is(said([vaultFirst(), injector(true)], { istio: { mode: 'ambient' } }), undefined);
  assert.equal(troubles([vaultFirst(), injector(true)], WRAP), ['starts-before-proxy']);
});

test("it is not, if it has no init container or Vault's own port passes the proxy by", () => {
  const under = (annotations) => said([vaultFirst(annotations), injector(true)]);
  const excluding = (port) => ({ 'traffic.sidecar.istio.io/excludeOutboundPorts': port });
  const elsewhere = { 'vault.hashicorp.com/service': 'https://vault.example' };
  assert.is(under({ 'vault.hashicorp.com/agent-pre-populate': 'false' }), undefined);
  assert.is(under({ ...elsewhere, ...excluding('8200') }), 'warning');
  assert.is(under({ ...elsewhere, ...excluding('443') }), undefined);
  const values = {
    pilot: { cni: { enabled: true } },
    global: { proxy: { excludeOutboundPorts: '8200' } },
  };
  const meshWide = configMap('istio-sidecar-injector', { values: JSON.stringify(values) });
  assert.is(said([vaultFirst(), meshWide]), undefined);
});

test.run();
