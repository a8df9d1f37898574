import { RE2JS } from 're2js';
import fc from 'fast-check';
import * as assert from 'uvu/assert';
import { NUMBERS_ONLY_FILTER } from '../katib/collector';
import { experiment, hydrated, podOf, podTemplate } from '../testing/builders';
import { collector, filtered } from '../testing/finding-cases/parts';
import { planOf } from '../testing/plans';
import { holds } from '../testing/seeded';
import { suite } from '../testing/suite';

const test = suite('where a hydrated pod could do worse than a stock one');

const podWith = (parts, config = {}) => podOf(hydrated([experiment(parts)], config)[0]);
const NATIVE = 'sidecar.istio.io/nativeSidecar';

const KATIBS_FILTER = String.raw`([\w|-]+)\s*=\s*([+-]?\d*(\.\d+)?([Ee][+-]?\d+)?)`;
function readBy(filter, line) {
  const found = [];
  for (const matcher = RE2JS.compile(filter).matcher(line); matcher.find();)
    found.push([matcher.group(1), matcher.group(2)]);
  return found;
}

test("our filter reads every number that Katib's default does, and nothing else", () => {
  const value = fc.constantFrom(
    ...'1 -0.5 .5 5. +2e-3 1E9 1.2.3 7% 1e nan inf - e5 . x'.split(' '),
    '',
  );
  const pair = fc.tuple(
    fc.constantFrom('loss', 'val-acc', 'a|b'),
    fc.constantFrom('=', ' = '),
    value,
  );
  holds(300, [fc.array(pair, { maxLength: 4 })], (pairs) => {
    const line = pairs.map((parts) => parts.join('')).join(', ');
    const numbers = readBy(KATIBS_FILTER, line).filter(
      ([, text]) => !Number.isNaN(parseFloat(text)),
    );
    assert.equal(readBy(NUMBERS_ONLY_FILTER, line), numbers);
  });
});

test('our collector gets that filter, unless the Experiment has one', () => {
  const filterOf = (objects) =>
    podOf(hydrated(objects)[0]).spec.initContainers[0].args.filter((flag) =>
      flag.startsWith('-f='),
    );
  assert.equal(filterOf([experiment()]), [`-f=${NUMBERS_ONLY_FILTER}`]);
  assert.equal(filterOf(filtered('(loss):(.*)')), ['-f=(loss):(.*)']);
  assert.equal(filterOf([experiment({ spec: collector('TensorFlowEvent') })]), []);
});

test('a command that quits its proxy gets a classic one, where a restart would count', () => {
  const container = { command: ['sh', '-c', 'train && curl -X POST localhost:15020/quitquitquit'] };
  const asked = (restartPolicy) =>
    podWith({ container, pod: { restartPolicy } }).metadata.annotations[NATIVE];
  assert.equal([asked('OnFailure'), asked('Never')], ['false', 'true']);
});

test('a pod with a custom injection template keeps the kind of proxy that the mesh gives it, and quits that', () => {
  const withTemplates = (names, more = {}) =>
    podWith({ podMetadata: { annotations: { 'inject.istio.io/templates': names, ...more } } });
  const { metadata, spec } = withTemplates('sidecar,tuned');
  assert.equal([metadata.annotations[NATIVE], metadata.labels], [undefined, undefined]);
  assert.match(spec.containers[0].command[2], '/quitquitquit');
  assert.not.match(spec.containers[0].command[2], '/healthz/ready');
  for (const pod of [
    withTemplates('sidecar'),
    withTemplates('sidecar,tuned', { [NATIVE]: 'true' }),
  ]) {
    assert.is(pod.metadata.annotations[NATIVE], 'true');
    assert.not.match(pod.spec.containers[0].command[2], '/quitquitquit');
  }
});

test("a collector that runs as root can read the files of the image's own user", () => {
  const capabilitiesOf = (securityContext, ofPod = undefined) =>
    podWith({ container: { securityContext }, pod: { securityContext: ofPod } }).spec
      .initContainers[0].securityContext.capabilities;
  const dropping = { capabilities: { drop: ['ALL'] } };
  assert.equal(capabilitiesOf(dropping), { drop: ['ALL'], add: ['DAC_OVERRIDE'] });
  assert.equal(capabilitiesOf({ ...dropping, runAsUser: 1000 }), { drop: ['ALL'] });
  assert.equal(capabilitiesOf(dropping, { runAsNonRoot: true }), { drop: ['ALL'] });
  assert.equal(capabilitiesOf({ capabilities: { drop: ['NET_RAW'] } }), { drop: ['NET_RAW'] });
});

test("the collector has each variable that a shared mount's folder is made of", () => {
  const env = [
    { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
    { name: 'TOKEN', value: 'secret' },
    { name: 'FOLDER', value: 'runs/$(POD)' },
  ];
  const volumeMounts = [{ name: 'own', mountPath: '/var/log/katib', subPathExpr: '$(FOLDER)' }];
  const pod = { volumes: [{ name: 'own', emptyDir: {} }] };
  const { spec } = podWith({ spec: collector('File'), container: { env, volumeMounts }, pod });
  assert.equal(spec.initContainers[0].env, [env[0], env[2]]);
});

test("the collector asks for none of what the pod's own resources share out", () => {
  const pod = { resources: { limits: { memory: '1Gi' } } };
  const [object] = hydrated([experiment({ pod })], { collector: { mode: 'container' } });
  const { resources } = object.spec.metricsCollectorSpec.collector.customCollector;
  assert.equal(Object.keys(resources.requests), ['cpu', 'ephemeral-storage']);
  assert.equal(podWith({ pod }).spec.initContainers[0].resources, {
    requests: { cpu: '50m' },
    limits: { cpu: '500m' },
  });
});

test("a Job with no retries names its trainer's exit code, and any other keeps its retries", () => {
  const policyOf = (parts, config = {}) =>
    hydrated([experiment(parts)], config).at(-1).spec.trialTemplate.trialSpec.spec.podFailurePolicy;
  const jobSpec = { backoffLimit: 0 };
  const onExitCodes = { containerName: 'trainer', operator: 'NotIn', values: [0] };
  assert.equal(policyOf({ jobSpec }), { rules: [{ action: 'FailJob', onExitCodes }] });
  const own = { rules: [{ action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget' }] }] };
  assert.equal(policyOf({ jobSpec: { ...jobSpec, podFailurePolicy: own } }), own);
  assert.is(policyOf({}), undefined);
  assert.is(policyOf({ jobSpec, pod: { restartPolicy: 'OnFailure' } }), undefined);
  assert.is(policyOf({ jobSpec }, { collector: { mode: 'container' } }), undefined);
  assert.is(policyOf({ jobSpec }, { admissionPolicy: 'v1' }), undefined);
});

test("all tries of a RayJob's submitter have failed before KubeRay calls the job Complete", () => {
  for (const backoffLimit of [undefined, 0, 1, 3]) {
    const spec = { submitterPodTemplate: podTemplate(), submitterConfig: { backoffLimit } };
    const trialSpec = { apiVersion: 'ray.io/v1', kind: 'RayJob', spec };
    const { timeoutSeconds } = planOf([experiment({ template: { trialSpec } })]).pods.find(
      (pod) => pod.collector,
    ).collector.handover;
    const retries = backoffLimit ?? 2;
    assert.ok(timeoutSeconds >= 25);
    assert.ok((retries + 1) * timeoutSeconds + 10 * (2 ** retries - 1) <= 240);
  }
});

test.run();
