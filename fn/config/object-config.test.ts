import * as assert from 'uvu/assert';
import { render } from '../index';
import {
  configMap,
  configText,
  experiment,
  hydrated,
  namespace,
  podOf,
  run,
} from '../testing/builders';
import { toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite("one object's config");

const setting = (text, parts = {}) =>
  experiment({ ...parts, metadata: { annotations: { 'katib-hydrate.dev/set': text } } });

for (const [config, words] of [
  [configText({ generation: 2 }), 'unknown key "generation"'],
  [configText().replace('v1beta1', 'v2'), 'apiVersion must be "katib-hydrate.dev/v1beta1"'],
]) {
  test(`a config is refused with: ${words}`, () => {
    assert.match(render(toYaml(experiment()), { config }).findings[0].message, words);
  });
}

test('settings reach their own object alone, on top of the config', () => {
  const own = setting('# why\nistio.mode=disabled\n\ncollector.images.StdOut=own:1\n');
  const other = experiment({ metadata: { name: 'other' } });
  const pods = hydrated([own, other], { collector: { dbManager: 'db.katib:1' } }).map(podOf);
  const facts = pods.map(({ metadata, spec }) => [
    metadata.labels?.['sidecar.istio.io/inject'],
    spec.initContainers[0].image === 'own:1',
    spec.initContainers[0].args.join().includes('db.katib:1'),
  ]);
  assert.equal(facts, [
    ['false', true, true],
    [undefined, false, true],
  ]);
});

test('an object suppresses findings of its own, besides those of the config', () => {
  const objects = [
    setting('findings.suppress=modes-chosen'),
    experiment({ metadata: { name: 'b' } }),
  ];
  const { findings } = run(objects, { findings: { suppress: ['default-assumed'] } });
  const told = findings.filter(({ code }) => ['modes-chosen', 'default-assumed'].includes(code));
  assert.equal(
    told.map(({ code, object }) => [code, object.name]),
    [['modes-chosen', 'b']],
  );
});

const referring = { template: { trialSpec: undefined, configMap: { configMapName: 'c' } } };
const annotated = (object, text) => ({
  ...object,
  metadata: { ...object.metadata, annotations: { 'katib-hydrate.dev/set': text } },
});
const REFUSED = [
  [setting('istio.mode wrap'), 'must be KEY=VALUE'],
  [setting({ 'istio.mode': 'wrap' }), 'a string of KEY=VALUE lines'],
  [setting('istio.mod=wrap'), 'did you mean "istio.mode"?'],
  [setting('istio.mode=3'), 'must be one of native'],
  [setting('order.syncWaves=true'), 'it belongs in the config'],
  [setting('collector.waitAllProcesses=false'), 'it belongs in the config'],
  [setting('istio.mode=wrap', referring), 'that holds the trial template'],
  [annotated(namespace(), 'istio.mode=wrap'), 'that holds the trial template'],
  [annotated(configMap('c', {}), 'names.hashSuffix=true'), 'it belongs on an Experiment'],
  [setting('collector.mode=native', { spec: { earlyStopping: {} } }), 'early-stopping rules'],
];
for (const [object, words] of REFUSED) {
  test(`refuses ${JSON.stringify(object.metadata.annotations)} on a ${object.kind}`, () => {
    const { ok, findings } = run([object]);
    assert.not.ok(ok);
    assert.match(findings[0].message, words);
    assert.match(findings[0].field, 'katib-hydrate.dev/set');
  });
}

for (const dbManager of ['katib-db-manager:6789', '10.0.0.7:6789', 'db.example.com:6789']) {
  test(`Katib's usual namespace is not locked out with the database at ${dbManager}`, () => {
    const objects = [namespace('kubeflow'), experiment({ metadata: { namespace: 'kubeflow' } })];
    assert.is(hydrated(objects, { collector: { dbManager } })[0].metadata.labels, undefined);
  });
}

test.run();
