import * as assert from 'uvu/assert';
import { configMap, configText } from '../testing/builders';
import { toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';
import { loadConfig, readConfigFile } from './load';
import { childSchema, knownKeys, SCHEMA } from './schema';

const test = suite('config');

const settings = (pairs) =>
  Object.entries(pairs).map(([key, value]) => ({ key, value, place: { file: '--set' } }));
const load = (text, pairs = {}) =>
  loadConfig(readConfigFile({ name: 'c.yaml', text }), settings(pairs));

function failureOf(work) {
  try {
    work();
  } catch (error) {
    return error.finding;
  }
  return assert.unreachable('it was accepted');
}

function fieldsOf(schema, path = []) {
  const inner = [schema.items, schema.additionalProperties].filter(
    (part) => typeof part === 'object',
  );
  return [
    ...knownKeys(schema).flatMap((key) => [
      { path: [...path, key], schema: childSchema(schema, key) },
      ...fieldsOf(childSchema(schema, key), [...path, key]),
    ]),
    ...inner.flatMap((part) => fieldsOf(part, [...path, '*'])),
  ];
}

test('every field has a description', () => {
  assert.equal(
    fieldsOf(SCHEMA).filter(({ schema }) => !schema.description),
    [],
  );
});

test('an empty section takes its defaults', () => {
  assert.equal(load(configText({ istio: null }, 'v1beta1')), loadConfig());
  assert.is(loadConfig().istio.waitTimeoutSeconds, 120);
});

test('a ConfigMap and --set reach fields of every type, and --set wins', () => {
  const data = {
    'istio.mode': 'wrap',
    'istio.waitTimeoutSeconds': 7,
    'collector.waitAllProcesses': 'false',
    'collector.images.File': 'f:1',
    'collector.resources.File.limits.example.com/gpu': '1',
    'collector.securityContext.runAsUser': '1000',
    'entrypoints.registry.example/a:1.2.entrypoint': 'python,t.py',
    'namespaces.0.name': '123',
    'namespaces.0.labels.app.kubernetes.io/part-of': 'true',
    'findings.suppress': 'modes-chosen, default-assumed',
  };
  const config = load(toYaml(configMap('c', data)), {
    'istio.mode': 'ambient',
    'namespaces[0].katib': 'true',
  });
  assert.equal(
    [config.istio.mode, config.istio.waitTimeoutSeconds, config.collector.waitAllProcesses],
    ['ambient', 7, false],
  );
  assert.equal(config.collector.images, { File: 'f:1' });
  assert.equal(config.collector.resources, { File: { limits: { 'example.com/gpu': '1' } } });
  assert.equal(config.collector.securityContext, { runAsUser: 1000 });
  assert.equal(config.entrypoints, {
    'registry.example/a:1.2': { entrypoint: ['python', 't.py'] },
  });
  assert.equal(config.namespaces, [
    { name: '123', katib: true, labels: { 'app.kubernetes.io/part-of': 'true' } },
  ]);
  assert.equal(config.findings.suppress, ['modes-chosen', 'default-assumed']);
});

const BAD_SPECS = [
  [{ istio: { mod: 'wrap' } }, 'spec.istio.mod', 'did you mean "mode"?'],
  [
    { istio: { mode: 'sidecar' } },
    'spec.istio.mode',
    'must be one of native, wrap, ambient, disabled, ignore, not "sidecar"',
  ],
  [
    { collector: { resources: { File: { limits: { memory: 'lots' } } } } },
    'spec.collector.resources.File.limits.memory',
    'cannot be "lots"',
  ],
  [{ revert: 'maybe' }, 'spec.revert', 'must be true or false'],
  [{ namespaces: [{ istio: 'enabled' }] }, 'spec.namespaces[0]', "'name'"],
  [
    { namespaces: [{ name: 'a', labels: { 'a b': 'c' } }] },
    'spec.namespaces[0].labels',
    'not a label name',
  ],
  [
    { namespaces: [{ name: 'a', istio: 'disabled', revision: 'b' }] },
    'spec.namespaces[0].revision',
    'no sense',
  ],
  [{ collector: { dbManager: 'no-port' } }, 'spec.collector.dbManager', 'cannot be "no-port"'],
  [
    { findings: { suppress: ['mode-chosen'] } },
    'spec.findings.suppress[0]',
    'did you mean "modes-chosen"?',
  ],
  [
    { findings: { suppress: ['invalid-yaml'] } },
    'spec.findings.suppress[0]',
    'cannot be suppressed',
  ],
];
for (const [spec, field, words] of BAD_SPECS) {
  test(`refuses ${JSON.stringify(spec)}`, () => {
    const found = failureOf(() => load(configText(spec)));
    assert.equal([found.code, found.file, found.field], ['invalid-config', 'c.yaml', field]);
    assert.ok(found.line > 5);
    assert.match(found.message, words);
  });
}

test('a bad setting is blamed on where it was given', () => {
  assert.match(
    failureOf(() => load(configText(), { 'istio.mod': 'wrap' })).message,
    'did you mean "istio.mode"?',
  );
  assert.is(failureOf(() => load(configText(), { 'istio.mode': 'x' })).file, '--set');
  assert.match(
    failureOf(() => load(configText(), { 'namespaces.3.name': 'x' })).message,
    'skips item 0',
  );
  assert.is(failureOf(() => load(toYaml(configMap('c', { revert: '2' })))).field, 'data.revert');
});

test('__proto__ in a key pollutes nothing', () => {
  load(configText(), { 'collector.securityContext.__proto__.polluted': 'true' });
  assert.is({}.polluted, undefined);
});

test.run();
