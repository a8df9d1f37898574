import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { hydrateResourceList, render } from '../index';
import {
  configMap,
  configText,
  deployment,
  experiment,
  job,
  katibConfig,
  katibWebhooks,
  namespace,
  podOf,
  resourceList,
} from '../testing/builders';
import { cli } from '../testing/cli';
import { filesIn, folderWith } from '../testing/folders';
import { ROOT } from '../testing/paths';
import { objectsIn, readAll, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('context, and --namespace');

const withImage = (image) => katibConfig({ metricsCollectors: [{ kind: 'StdOut', image }] });
const local = (object) => ({
  ...object,
  metadata: { ...object.metadata, annotations: { 'config.kubernetes.io/local-config': 'true' } },
});
const rendered = (objects, context = [], spec = {}, options = {}) =>
  render(toYaml(...objects), {
    config: configText(spec, 'v1beta1'),
    context: toYaml(...context),
    ...options,
  });
const imageIn = (objects) => podOf(objects.at(-1)).spec.initContainers[0].image;
const kindsIn = (text) => objectsIn(text).map(({ kind }) => kind);
const codes = ({ findings }) =>
  findings.flatMap(({ severity, code }) => (severity === 'info' ? [] : code));

test('context is read and not printed, and so is local-config', () => {
  for (const { output } of [
    rendered([experiment()], [withImage('mine')]),
    rendered([experiment(), local(withImage('mine'))]),
  ])
    assert.equal([kindsIn(output), imageIn(objectsIn(output))], [['Experiment'], 'mine']);
});

test('in a ResourceList, local-config comes back as it was', () => {
  const [config] = readAll(configText());
  const items = [local(withImage('mine')), local(namespace()), experiment()];
  const result = readAll(hydrateResourceList(resourceList(items, config)).output)[0].items;
  assert.is(imageIn(result), 'mine');
  assert.equal(result.slice(0, 2), objectsIn(toYaml(items[1], items[0])));
});

test('the input comes before local-config, and that before --context', () => {
  const imageOf = (...objects) =>
    imageIn(objectsIn(rendered([...objects, experiment()], [withImage('context')]).output));
  assert.is(imageOf(local(withImage('local')), withImage('input')), 'input');
  assert.is(imageOf(local(withImage('local'))), 'local');
});

test('nothing is made to wait for context, and its Experiments label no Namespace', () => {
  const controller = deployment('katib-controller', 'kubeflow', {
    'katib.kubeflow.org/component': 'controller',
  });
  controller.metadata.annotations = { 'argocd.argoproj.io/sync-wave': '7' };
  const context = [
    controller,
    katibWebhooks(),
    experiment({ metadata: { name: 'a', namespace: 'b' } }),
  ];
  const input = [namespace('b'), experiment()];
  const order = { dependsOn: true, syncWaves: true };
  assert.fixture(rendered(input, context, { order }).output, rendered(input, [], { order }).output);
});

test('a Namespace in the context is checked', () => {
  assert.equal(codes(rendered([experiment()], [namespace()])), ['namespace-unlabelled']);
});

test('a few lines of katib-config say that the collectors do not wait', () => {
  const said = local(
    katibConfig({ metricsCollectors: [{ kind: 'StdOut', waitAllProcesses: false }] }),
  );
  const unwrappable = experiment({
    container: { command: undefined, args: ['${trialParameters.lr}'] },
  });
  const spec = { collector: { mode: 'webhook' } };
  assert.equal(codes(rendered([unwrappable], [], spec)), ['collector-waits-forever']);
  assert.equal(codes(rendered([unwrappable, said], [], spec)), []);

  const demand = { collector: { waitAllProcesses: false } };
  assert.equal(codes(rendered([unwrappable], [], demand)), [
    'collector-waits-forever',
    'setting-has-no-target',
  ]);
  assert.equal(codes(rendered([experiment(), said], [], demand)), []);
  assert.equal(codes(rendered([experiment()], [withImage('a')], demand)), ['katib-config-differs']);
});

test("the manual's lines draw no finding, and leave each collector what Katib ships", () => {
  const page = readFileSync(join(ROOT, 'docs', 'commands.md'), 'utf8');
  const lines = readAll(/## Context.*?```yaml\n(.*?)```/s.exec(page)[1]);
  for (const kind of ['StdOut', 'TensorFlowEvent']) {
    const source = experiment({ spec: { metricsCollectorSpec: { collector: { kind } } } });
    const result = rendered([source, ...lines]);
    assert.equal([codes(result), result.output], [[], rendered([source]).output]);
  }
});

test('a template in the context has to be hydrated where it is kept', () => {
  const configMapRef = { configMapName: 't', configMapNamespace: 'kubeflow', templatePath: 'a' };
  const user = experiment({ template: { trialSpec: undefined, configMap: configMapRef } });
  const templates = configMap('t', { a: toYaml(job()) });
  const isMissing = (context) => codes(rendered([user], context)).includes('template-missing');
  assert.ok(isMissing([templates]));
  assert.not.ok(isMissing(objectsIn(rendered([templates, user]).output)));
});

test('--namespace finds the Namespace to label, and is written nowhere', () => {
  const nowhere = experiment({ metadata: { namespace: undefined } });
  const cwd = folderWith({
    'a.yaml': toYaml(namespace(), nowhere),
    'katib/config.yaml': toYaml(withImage('mine')),
  });
  const flags = ['--namespace', 'team', '--context', 'katib', '--set', 'order.dependsOn=true'];
  assert.is(cli(['render', '.', '-o', 'out', ...flags], { cwd }).stderr, '');
  const files = Object.entries(filesIn(`${cwd}/out`)).filter(([name]) => name.endsWith('.yaml'));
  const [[, first], [name, second], ...rest] = files;
  assert.match(first, 'metrics-collector-injection: enabled');
  assert.not.match(name + second, 'team');
  assert.equal([imageIn(objectsIn(second)), rest], ['mine', []]);
});

test.run();
