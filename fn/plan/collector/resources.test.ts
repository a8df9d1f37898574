import * as assert from 'uvu/assert';
import { experiment, hydrated, job, namespace, podOf, run } from '../../testing/builders';
import { annotated } from '../../testing/finding-cases/parts';
import { inTeam, limitRange } from '../../testing/finding-cases/pods';
import { suite } from '../../testing/suite';

const test = suite("our collector beside queues, LimitRanges and OpenShift's users");

const experimentIn = (objects, config = {}) =>
  hydrated(objects, config).find(({ kind }) => kind === 'Experiment');
function collectorOf(objects, config = {}) {
  const found = experimentIn(objects, config);
  return (
    found.spec.metricsCollectorSpec.collector.customCollector ?? podOf(found).spec.initContainers[0]
  );
}
const resourcesUnder = (bounds, config = {}) =>
  collectorOf([experiment(), limitRange(bounds)], config).resources;

const QUEUED = {
  template: { trialSpec: { ...job(), metadata: { labels: { 'kueue.x-k8s.io/queue-name': 'a' } } } },
};
const localQueue = (name) => ({
  ...inTeam('LocalQueue', {}),
  apiVersion: 'kueue.x-k8s.io/v1beta2',
  metadata: { name, namespace: 'team' },
});

test('a queued job gains no container, so its queue counts what it did before', () => {
  for (const objects of [[experiment(QUEUED)], [experiment(), localQueue('default')]]) {
    const found = experimentIn(objects);
    assert.is(found.spec.metricsCollectorSpec.collector.kind, 'Custom');
    assert.is(podOf(found).spec.initContainers, undefined);
  }
  assert.is(collectorOf([experiment(), localQueue('other')]).restartPolicy, 'Always');
});

test('a queued job keeps its sidecar where the user asks for one', () => {
  const asked = annotated({ 'katib-hydrate.dev/collector': 'native' }, QUEUED);
  assert.is(collectorOf([asked]).restartPolicy, 'Always');
  const skipping = { webhooks: { trialPods: 'skip' } };
  assert.is(collectorOf([experiment(QUEUED)], skipping).restartPolicy, 'Always');
});

test('a sidecar asks for storage only where the pod, a LimitRange or the config does', () => {
  const storageOf = (...args) => collectorOf(...args).resources.limits['ephemeral-storage'];
  const limits = { 'ephemeral-storage': '1Gi' };
  assert.is(storageOf([experiment()]), undefined);
  assert.is(storageOf([experiment({ container: { resources: { limits } } })]), '5Gi');
  assert.is(storageOf([experiment(), limitRange({ default: limits })]), '5Gi');
  assert.is(storageOf([experiment()], { collector: { resources: { StdOut: { limits } } } }), '1Gi');
});

test('an amount is raised to the minimum of a LimitRange, in canonical form, in either mode', () => {
  for (const mode of ['native', 'container']) {
    const min = { cpu: 0.1, memory: '0.25Gi' };
    const { requests, limits } = resourcesUnder({ min }, { collector: { mode } });
    assert.equal(
      [requests.cpu, limits.cpu, requests.memory, limits.memory],
      ['100m', '500m', '256Mi', '256Mi'],
    );
  }
});

test('an amount is lowered to the maximum of a LimitRange, and the request is raised to meet its ratio', () => {
  assert.equal(resourcesUnder({ max: { cpu: '40m', 'ephemeral-storage': '1Gi' } }), {
    requests: { cpu: '40m', memory: '10Mi', 'ephemeral-storage': '500Mi' },
    limits: { cpu: '40m', memory: '100Mi', 'ephemeral-storage': '1Gi' },
  });
  const even = { cpu: '1', memory: '1Gi' };
  const ratios = { maxLimitRequestRatio: { cpu: 3, memory: '1.5' }, default: even };
  assert.equal(resourcesUnder(ratios).requests, { cpu: '167m', memory: '67Mi' });
});

test('less memory, and a change to what the config says, are left to the user', () => {
  const refusal = (bounds, config = {}) => {
    const { ok, findings } = run([experiment(), limitRange(bounds)], config);
    assert.not(ok);
    assert.match(findings[0].remedy, 'collector.resources');
    return findings[0].message.replace(/.*collector needs /, '');
  };
  assert.is(refusal({ max: { memory: '64Mi' } }), 'a limit of at most 64Mi for memory');
  const resources = { StdOut: { requests: { cpu: '20m' } } };
  assert.is(
    refusal({ min: { cpu: '100m' } }, { collector: { resources } }),
    'a request of at least 100m for cpu',
  );
});

test('the user is in the range of OpenShift or is left to OpenShift, and elsewhere is reported as assumed', () => {
  const source = experiment({ pod: { securityContext: { runAsNonRoot: true } } });
  const outcome = (...objects) => [
    collectorOf([source, ...objects]).securityContext?.runAsUser,
    run([source, ...objects]).findings.some(({ message }) => message.includes('OpenShift')),
  ];
  const project = (annotations) => ({ ...namespace(), metadata: { name: 'team', annotations } });
  for (const range of ['1000650000/10000', '1000650000-1000659999'])
    assert.equal(outcome(project({ 'openshift.io/sa.scc.uid-range': range })), [1000650000, false]);
  assert.equal(outcome(project({ 'openshift.io/display-name': 'Team' })), [undefined, false]);
  const route = { ...inTeam('Route', {}), apiVersion: 'route.openshift.io/v1' };
  assert.equal(outcome(route), [undefined, false]);
  assert.equal(outcome(namespace()), [65534, true]);
});

test.run();
