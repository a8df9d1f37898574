import { Configs } from 'kpt-functions/dist/src/types';
import * as assert from 'uvu/assert';
import { katibHydrate, revert } from '../index';
import { configMap, experiment, hydrated, podOf, run } from '../testing/builders';
import { EMPTY_LOCK } from '../testing/locks';
import { objectsIn, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('names.hashSuffix');

const HASHED = { names: { hashSuffix: true } };
const nameOf = (parts = {}, spec = {}) =>
  hydrated([experiment(parts)], { ...HASHED, ...spec })[0].metadata.name;

test('the name changes with the source, and with nothing else', () => {
  const name = nameOf();
  assert.match(name, /^tune-[0-9a-z]{7}$/);
  const same = [
    nameOf({ spec: { maxTrialCount: 9, resumePolicy: null } }),
    nameOf({ metadata: { labels: { a: 'b' } } }),
    nameOf({}, { undoRecord: false, order: { syncWaves: true } }),
    nameOf({}, { istio: { mode: 'wrap' } }),
  ];
  assert.equal(same, [name, name, name, name]);
  assert.is.not(nameOf({ container: { image: 'a' } }), name);
});

test("long names stay within Katib's 40 characters, and stay distinct", () => {
  const names = ['a', 'b'].map((end) => `${'x'.repeat(31)}-${'y'.repeat(9)}${end}`);
  const sources = names.map((name) => experiment({ metadata: { name } }));
  const { output, findings } = run(sources, HASHED);
  const [first, second] = objectsIn(output).map(({ metadata }) => metadata.name);
  assert.match(first, /^x{31}-[0-9a-z]{7}$/);
  assert.is.not(first, second);
  assert.equal(
    findings.filter(({ severity }) => severity !== 'info'),
    [],
  );
  assert.fixture(revert(output).output, toYaml(...sources));
});

test('a hydrated Experiment can be renamed, with its suffix or without', () => {
  const { output } = run([experiment()], HASHED);
  for (const renamed of [output.replace('tune-', 'fit-'), output.replace(/tune-\w+/, 'fit')])
    assert.is(
      objectsIn(run(renamed, HASHED).output)[0].metadata.name,
      nameOf({ metadata: { name: 'fit' } }),
    );
});

const LABEL = 'katib.kubeflow.org/experiment';
const referrer = (namespace, name = 'tune') => ({
  apiVersion: 'example.com/v1',
  kind: 'Board',
  metadata: { name: 'tune', namespace },
  spec: {
    selector: {
      matchLabels: { [LABEL]: name, app: 'tune' },
      matchExpressions: [{ key: LABEL, operator: 'In', values: ['other', name] }],
    },
    target: { kind: 'Experiment', name },
    rules: [{ resources: ['experiments'], resourceNames: [name] }],
    volumes: [{ name: 'tune', persistentVolumeClaim: { claimName: `${name}-random` } }],
  },
});
const dependant = (name) =>
  configMap('after', undefined, {
    annotations: {
      'config.kubernetes.io/depends-on': `apps/namespaces/team/Deployment/tune, kubeflow.org/namespaces/team/Experiment/${name}`,
    },
  });
const withoutRecords = (objects) =>
  objects.map(({ metadata, spec }) => [
    metadata.name,
    metadata.annotations?.['config.kubernetes.io/depends-on'],
    spec,
  ]);

test('references follow, within the namespace that they mean, and revert', () => {
  const source = toYaml(dependant('tune'), referrer('team'), referrer('other'), experiment());
  const { output } = run(source, HASHED);
  const name = nameOf();
  assert.equal(
    withoutRecords(objectsIn(output).slice(0, 3)),
    withoutRecords([dependant(name), referrer('team', name), referrer('other')]),
  );
  assert.fixture(run(output, HASHED).output, output);
  assert.fixture(revert(output).output, source);
});

test("the new name reaches the label and the claim that are written in place of Katib's webhook", () => {
  const algorithmSettings = [{ name: 'suggestion_trial_dir', value: '/checkpoints' }];
  const source = experiment({
    spec: { algorithm: { algorithmName: 'pbt', algorithmSettings }, resumePolicy: 'FromVolume' },
  });
  const spec = { ...HASHED, webhooks: { trialPods: 'skip' } };
  const [renamed] = hydrated([source], spec);
  const { name } = renamed.metadata;
  const named = { ...source, metadata: { ...source.metadata, name } };
  const [expected] = hydrated([named], { ...spec, names: {} });
  assert.equal(renamed.spec, expected.spec);
  assert.is(podOf(renamed).metadata.labels[LABEL], name);
  assert.fixture(revert(toYaml(renamed)).output, toYaml(source));
});

test('the KptFunc leaves no object under the old name', async () => {
  const configs = new Configs(
    objectsIn(`${toYaml(experiment())}---\n${EMPTY_LOCK}`),
    configMap('c', { 'names.hashSuffix': 'true' }),
  );
  await katibHydrate(configs);
  assert.equal(
    configs.getAll().flatMap(({ kind, metadata }) => (kind === 'Experiment' ? metadata.name : [])),
    [nameOf()],
  );
});

test("a claim of the user's that has the name of Katib's keeps its references", () => {
  const claim = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'tune-random', namespace: 'team' },
  };
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'tune-random' } }];
  const { spec } = hydrated([claim, experiment({ pod: { volumes } })], HASHED).at(-1);
  assert.equal(spec.trialTemplate.trialSpec.spec.template.spec.volumes[0], volumes[0]);
});

test.run();
