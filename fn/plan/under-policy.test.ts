import { deepStrictEqual } from 'node:assert';
import * as assert from 'uvu/assert';
import { policy, preview, render } from '../index';
import { experiment, katibConfig, namespace, operatorJob, podOf } from '../testing/builders';
import {
  annotated,
  collector,
  LABELLED,
  NO_COMMAND,
  REFERENCE,
  STOPS,
  templates,
  TRAIN_JOB,
} from '../testing/finding-cases/parts';
import { narrowSidecar } from '../testing/finding-cases/reports';
import { assertLaws } from '../testing/laws';
import { objectsIn, readAll, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('templates under the admission policy');

const context = policy().output;
const LR = '${trialParameters.lr}';
const running = (...command) => ({ container: { command } });
const beside = (objects, set = {}, policyText = context) =>
  render(toYaml(...objects), { context: policyText, set });
const experimentIn = ({ output }) => objectsIn(output).find(({ kind }) => kind === 'Experiment');
const troubles = ({ findings }) => findings.filter(({ severity }) => severity !== 'info');
const modeIn = ({ findings }) => findings.find(({ code }) => code === 'modes-chosen').message;
const workflowOf = (command) => ({
  template: {
    primaryContainerName: 'main',
    successCondition: 'status.[@this].#(phase=="Succeeded")#',
    failureCondition: 'status.[@this].#(phase=="Failed")#',
    trialSpec: {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Workflow',
      spec: { entrypoint: 'a', templates: [{ name: 'a', container: { image: 'a:1', command } }] },
    },
  },
});

const AS_WRITTEN = {
  'a Job': {},
  'early stopping': { spec: STOPS },
  'early stopping under OnFailure': { spec: STOPS, pod: { restartPolicy: 'OnFailure' } },
  "an image's ENTRYPOINT": { container: NO_COMMAND },
  'a File': { spec: collector('File') },
  TensorFlowEvent: { spec: collector('TensorFlowEvent') },
  Push: { spec: collector('Push') },
  'a script of two steps': running('sh', '-c', `prepare; train ${LR}`),
  'one string': running(`train --lr=${LR}`),
  'a File, and a script that ends in a copy': {
    ...running('sh', '-c', `train ${LR} && cp a b`),
    spec: collector('File'),
  },
  'a classic proxy': {
    podMetadata: { annotations: { 'sidecar.istio.io/nativeSidecar': 'false' } },
  },
  'an opt-out spelt "no"': { podMetadata: { annotations: { 'sidecar.istio.io/inject': 'no' } } },
  'a step of a Workflow': workflowOf(['train', LR]),
};
for (const [name, parts] of Object.entries(AS_WRITTEN)) {
  test(`the spec stays as it is written, with a record and no warning: ${name}`, () => {
    const source = experiment(parts);
    const result = beside([source]);
    const { spec, metadata } = experimentIn(result);
    deepStrictEqual(spec, readAll(toYaml(source))[0].spec);
    assert.ok(metadata.annotations['katib-hydrate.dev/applied']);
    assert.equal(troubles(result), []);
  });
}

test('a TrainJob, a PyTorchJob and a template in a ConfigMap also stay as they are written', () => {
  const workers = operatorJob('PyTorchJob', 'pytorchReplicaSpecs', { Master: 1, Worker: 2 });
  for (const template of [
    { trialSpec: TRAIN_JOB, primaryContainerName: 'node' },
    { trialSpec: workers },
  ]) {
    const source = toYaml(experiment({ template }));
    deepStrictEqual(experimentIn(render(source, { context })).spec, readAll(source)[0].spec);
  }
  const shared = templates('templates', LABELLED);
  const { output } = beside([shared, experiment({ template: REFERENCE })]);
  assert.equal(objectsIn(output)[0], readAll(toYaml(shared))[0]);
});

const MOUNTED = {
  container: { volumeMounts: [{ name: 'own', mountPath: '/var/log/katib' }] },
  pod: { volumes: [{ name: 'own', emptyDir: {} }] },
};
const otherBuild = katibConfig({
  metricsCollectors: [{ kind: 'StdOut', image: 'own/collector:1' }],
});
const HYDRATED = {
  'a script that Katib takes apart': [
    [experiment(running('/bin/bash', '-ec', `a; train ${LR}`))],
    {},
    /would break/,
  ],
  'a script that ends in a newline': [
    [experiment(running('sh', '-c', `train ${LR}\n`))],
    {},
    /would break/,
  ],
  'a script whose last step is silent': [
    [experiment(running('sh', '-c', `train ${LR}; cp a b`))],
    {},
    /would break/,
  ],
  'a script in a step': [[experiment(workflowOf(['sh', '-c', `train ${LR}`]))], {}, /would break/],
  'a mount at the metrics folder': [[experiment(MOUNTED)], {}, /cannot share a volume/],
  'another build of the collector': [[experiment(), otherBuild], {}, /does not know/],
  'pods that skip the webhook': [[experiment()], { 'webhooks.trialPods': 'skip' }, /skip/],
  'no shell': [
    [experiment({ spec: collector('File') })],
    { 'collector.wrapCommand': false },
    /needs a shell/,
  ],
  'a demand': [[annotated({ 'katib-hydrate.dev/collector': 'native' })], {}, /collector: native$/],
};
for (const [name, [objects, set, reason]] of Object.entries(HYDRATED)) {
  test(`the template gets a hydrated collector, and check says why: ${name}`, () => {
    const result = beside(objects, set);
    assert.match(modeIn(result), reason);
    deepStrictEqual(experimentIn(result).spec, experimentIn(beside(objects, set, '')).spec);
  });
}

test('a policy that is told of another build of the collector serves the template', () => {
  const knowing = policy({ set: { 'collector.images.StdOut': 'own/collector:1' } }).output;
  assert.match(
    modeIn(beside([experiment(), otherBuild], {}, knowing)),
    'under the admission policy',
  );
});

test('a script that Katib would break is rescued, where only its collector applies the stop rules', () => {
  const source = experiment({ ...running('/bin/bash', '-ec', `a; train ${LR}`), spec: STOPS });
  const { metadata, spec } = podOf(experimentIn(beside([source])));
  assert.match(spec.containers[0].command[2], 'katib_hydrate() {');
  assert.not.match(spec.containers[0].command[2], /quitquitquit|await_stop_report/);
  assert.is(metadata, undefined);
});

test("what has to be there before Istio's injector runs is still written", () => {
  const optedOut = experiment({ podMetadata: { labels: { 'sidecar.istio.io/inject': 'false' } } });
  assert.equal(podOf(experimentIn(beside([optedOut], { 'istio.overrideOptOut': true }))).metadata, {
    labels: { 'sidecar.istio.io/inject': 'true' },
  });
  const hidden = [experiment(), narrowSidecar()];
  assert.equal(podOf(experimentIn(beside(hidden))).metadata, {
    annotations: { 'traffic.sidecar.istio.io/excludeOutboundPorts': '6789' },
  });
  const direct = policy({ set: { 'collector.route': 'direct' } }).output;
  const result = beside(hidden, {}, direct);
  assert.equal([podOf(experimentIn(result)).metadata, troubles(result)], [undefined, []]);
});

test('a remembered Experiment stays as it is when the policy comes, and when it goes', () => {
  const hydrated = beside([experiment()], {}, '');
  deepStrictEqual(experimentIn(render(hydrated.output, { context })), experimentIn(hydrated));
  const served = beside([experiment()]);
  deepStrictEqual(experimentIn(render(served.output)), experimentIn(served));
});

test("another release's policy counts, whatever its spec is", () => {
  const [sealed, binding] = readAll(context);
  const written = '{"reportTimeoutSeconds":600,"later":1,"hash":"sm56qo"}';
  sealed.metadata.annotations = { 'policy.katib-hydrate.dev/written': written };
  sealed.spec = { mutations: [] };
  assert.match(
    modeIn(beside([experiment()], {}, toYaml(sealed, binding))),
    'under the admission policy',
  );
});

test("an Experiment's own settings do not change what the policy that this render adds will do", () => {
  const direct = annotated({ 'katib-hydrate.dev/set': 'collector.route=direct' });
  assert.equal(podOf(experimentIn(beside([direct], { admissionPolicy: 'v1' }, ''))).metadata, {
    annotations: { 'traffic.sidecar.istio.io/excludeOutboundPorts': '6789' },
  });
});

test('a pod that the policy has changed can be in the input', () => {
  const metadata = { name: 'a', annotations: { 'katib-hydrate.dev/policy': 'collector' } };
  assert.equal(render(toYaml({ apiVersion: 'v1', kind: 'Pod', metadata })).findings, []);
});

test('the laws hold with the policy in the input', () => {
  assertLaws(`${context}---\n${toYaml(experiment({ spec: STOPS }), namespace())}`);
});

test('preview and check examine the pod that the policy makes', () => {
  const restricted = namespace('team', { 'pod-security.kubernetes.io/enforce': 'restricted' });
  const source = experiment({
    spec: STOPS,
    container: {
      securityContext: {
        runAsNonRoot: true,
        runAsUser: 1000,
        allowPrivilegeEscalation: false,
        capabilities: { drop: ['ALL'] },
        seccompProfile: { type: 'RuntimeDefault' },
      },
    },
  });
  const refusals = (policyText) =>
    beside([restricted, source], {}, policyText).findings.filter(({ message }) =>
      message.includes("In the trial's pod"),
    );
  assert.equal([refusals('').length, refusals(context).length], [1, 0]);
  const [job] = readAll(preview(toYaml(restricted, source), { context }).output);
  const [{ name, restartPolicy, securityContext }] = job.spec.template.spec.initContainers;
  assert.equal(
    [name, restartPolicy, securityContext.runAsUser],
    ['metrics-logger-and-collector', 'Always', 1000],
  );
});

test.run();
