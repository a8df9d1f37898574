import * as assert from 'uvu/assert';
import { render, revert } from '../index';
import {
  configMap,
  experiment,
  job,
  katibConfig,
  katibWebhooks,
  namespace,
  run,
} from '../testing/builders';
import { cli } from '../testing/cli';
import { folderWith } from '../testing/folders';
import { objectsIn, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('revert, where Experiments are live');

const inNamespace = (name, parts = {}) =>
  experiment({ metadata: { name, namespace: name }, ...parts });
const fromConfigMap = (configMapName) => ({
  template: {
    trialSpec: undefined,
    configMap: { configMapName, configMapNamespace: 'kubeflow', templatePath: 'job' },
  },
});
const SOURCE = toYaml(
  ...['inline', 'shared', 'gone'].map((name) => namespace(name)),
  katibConfig({ metricsCollectors: [{ kind: 'StdOut', image: 'collector:1' }] }),
  configMap('used', { job: toYaml(job()) }),
  configMap('unused', { job: toYaml(job()) }),
  katibWebhooks(),
  inNamespace('inline'),
  inNamespace('shared', fromConfigMap('used')),
  inNamespace('gone', fromConfigMap('unused')),
);
const SPEC = { collector: { waitAllProcesses: false } };
const HYDRATED = run(SOURCE, SPEC).output;
const liveOf = (text, ...names) =>
  toYaml(
    ...objectsIn(text).filter(
      ({ kind, metadata }) => kind === 'Experiment' && names.includes(metadata.name),
    ),
  );
const stillHydrated = (text) =>
  objectsIn(text).flatMap(({ kind, metadata }) =>
    metadata.annotations ? `${kind} ${metadata.name}` : [],
  );

test('revert leaves live Experiments and what they need, in place or from source, and takes the tool out of all else', () => {
  const keep = liveOf(HYDRATED, 'inline', 'shared');
  const { output } = revert(HYDRATED, { keep });
  assert.equal(stillHydrated(output), [
    'Namespace inline',
    'Namespace shared',
    'ConfigMap katib-config',
    'ConfigMap used',
    'Experiment inline',
    'Experiment shared',
  ]);
  assert.equal(liveOf(output, 'inline', 'shared'), keep);
  const context = cli(['lock'], { input: keep }).stdout;
  const set = { revert: true, 'collector.waitAllProcesses': false };
  assert.equal(objectsIn(render(SOURCE, { set, context }).output), objectsIn(output));
});

test("katib-config stays only for Katib's own collector, and the webhook only for an opt-out", () => {
  const spared = (spec) => {
    const { output } = run(SOURCE, { ...SPEC, ...spec });
    return stillHydrated(revert(output, { keep: liveOf(output, 'inline') }).output);
  };
  assert.equal(spared({}), ['Namespace inline', 'Experiment inline']);
  assert.ok(
    spared({ webhooks: { trialPods: 'skip' } }).includes(
      'MutatingWebhookConfiguration katib.kubeflow.org',
    ),
  );
});

test('a hashed name stays, with what refers to it; so does a marked Experiment', () => {
  const board = configMap('board', undefined, {
    namespace: 'team',
    labels: { 'katib.kubeflow.org/experiment': 'tune' },
  });
  for (const undoRecord of [true, false]) {
    const { output } = run([board, experiment()], { names: { hashSuffix: true }, undoRecord });
    assert.fixture(revert(output, { keep: output }).output, output);
  }
});

test('the command takes --keep, and --against fails a revert that Katib would refuse', () => {
  const live = render(toYaml(experiment())).output;
  const cwd = folderWith({ 'live.yaml': live });
  assert.fixture(cli(['revert', 'live.yaml', '--keep', 'live.yaml'], { cwd }).stdout, live);
  const checked = cli(['check', 'live.yaml', '--set', 'revert=true', '--against', 'live.yaml'], {
    cwd,
  });
  assert.match(checked.stdout, 'live-experiment-changed');
});

test.run();
