import * as assert from 'uvu/assert';
import { preview } from '../index';
import { configMap, experiment, namespace, operatorJob } from '../testing/builders';
import { cli } from '../testing/cli';
import { NO_COMMAND, REFERENCE } from '../testing/finding-cases/parts';
import { runtime, runtimeJob, trainJob } from '../testing/kinds';
import { readAll, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('preview');

const STOCK = { 'collector.mode': 'webhook', 'istio.mode': 'ignore' };
const shown = (objects, options = {}) => preview(toYaml(...objects), { set: STOCK, ...options });
const names = ({ spec }) => spec.containers.map(({ name }) => name);

test("a Job gets the trial's name, the values, and all that the webhook adds", () => {
  const [job, ...others] = readAll(
    shown([namespace(), experiment()], { params: { lr: 0.05 } }).output,
  );
  assert.equal([job.metadata, others], [{ name: 'tune-preview', namespace: 'team' }, []]);
  const { template } = job.spec;
  assert.equal(names(template), ['trainer', 'metrics-logger-and-collector']);
  assert.match(template.spec.containers[0].args[0], /^python train.py --lr=0.05 1>/);
  assert.is(template.metadata.labels['katib.kubeflow.org/trial'], 'tune-preview');
});

test('with a collector of ours, no placeholder is left and the webhook adds no container', () => {
  const { output } = shown([experiment()], { set: {} });
  assert.not.match(output, 'trialParameters');
  assert.equal(names(readAll(output)[0].spec.template), ['trainer']);
});

test('only primary pods get a collector, and a pod that the webhook refuses is said to be', () => {
  const trialSpec = operatorJob('PyTorchJob', 'pytorchReplicaSpecs', { Master: 1, Worker: 2 });
  const { Master, Worker } = readAll(shown([experiment({ template: { trialSpec } })]).output)[0]
    .spec.pytorchReplicaSpecs;
  assert.equal([names(Master.template).length, names(Worker.template).length], [2, 1]);
  const metadata = { annotations: { 'katib-hydrate.dev/skip': 'true' } };
  assert.match(
    shown([experiment({ metadata, template: { primaryContainerName: 'other' } })]).output,
    "# Katib's webhook refuses the pod of spec.template",
  );
});

test('a value goes into a ConfigMap as text, and each Experiment has its own', () => {
  const text = 'apiVersion: example.org/v1\nkind: Other\nspec:\n  size: ${trialParameters.lr}\n';
  const users = ['a', 'b'].map((name) => experiment({ metadata: { name }, template: REFERENCE }));
  const { output } = shown([...users, configMap('templates', { job: text })]);
  assert.equal(
    readAll(output).map(({ metadata, spec }) => [metadata.name, spec.size]),
    [
      ['a-preview', 0.01],
      ['b-preview', 0.01],
    ],
  );
  assert.match(output, '# The pods of this Other are not known');
});

test('a TrainJob is followed by its pod, if its runtime is in the input', () => {
  const sweep = trainJob();
  assert.equal(readAll(shown([sweep]).output).length, 1);
  const [, pod] = readAll(shown([sweep, runtime([runtimeJob('node', 'trainer')])]).output);
  assert.equal([pod.kind, names(pod)], ['Pod', ['node', 'metrics-logger-and-collector']]);
  assert.match(pod.spec.containers[0].args[0], /^python train.py --lr=0.01 /);
});

test('an entrypoint that is not known is marked', () => {
  assert.match(shown([experiment({ container: NO_COMMAND })]).output, '- ENTRYPOINT --lr=0.01 ');
});

test('the command prints what the library does, and nothing for input without Experiments', () => {
  const input = toYaml(experiment());
  assert.is(
    cli(['preview', '--param', 'lr=1e-05'], { input }).stdout,
    preview(input, { params: { lr: '1e-05' } }).output,
  );
  assert.is(cli(['preview', '--param', 'lr'], { input }).status, 2);
  const { ok, output } = shown([namespace()]);
  assert.equal([ok, output], [false, '']);
});

test('a collector kind that is a word of JavaScript is refused like any other', () => {
  const spec = { metricsCollectorSpec: { collector: { kind: 'constructor' } } };
  const codes = preview(toYaml(experiment({ spec }))).findings.map(({ code }) => code);
  assert.equal(
    [codes.includes('invalid-collector'), codes.includes('internal-error')],
    [true, false],
  );
});

test.run();
