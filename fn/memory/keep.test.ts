import * as assert from 'uvu/assert';
import { render, revert } from '../index';
import { configText, experiment, namespace, NOTHING_LIVE, podOf } from '../testing/builders';
import { cli } from '../testing/cli';
import { filesIn, folderWith } from '../testing/folders';
import { fromCluster } from '../testing/locks';
import { assumeServed, config, manifests } from '../testing/manifests';
import { holds } from '../testing/seeded';
import { objectsIn, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('--keep');

const SOURCE = toYaml(experiment({ spec: { maxTrialCount: 4 } })).replace('train.py', '$& # mine');
const WRAP = { istio: { mode: 'wrap' } };
const HASHED = { names: { hashSuffix: true } };

const rendered = (text, spec = {}, options = {}) =>
  render(text, { config: configText(spec), keep: NOTHING_LIVE, ...options });
const experimentIn = (text) => objectsIn(text).find(({ kind }) => kind === 'Experiment');
const problems = ({ findings }) =>
  findings.flatMap(({ severity, code, field }) => (severity === 'info' ? [] : [[code, field]]));

test('a kept Experiment comes out byte for byte as it did before, from its source or in place', () => {
  const skipping = { webhooks: { trialPods: 'skip' } };
  const marked = { ...skipping, undoRecord: false };
  for (const spec of [{}, WRAP, HASHED, skipping, marked, { ...marked, ...HASHED }]) {
    const keep = rendered(SOURCE, spec).output;
    for (const other of [spec, { collector: { mode: 'webhook' } }])
      for (const input of [SOURCE, keep])
        assert.fixture(rendered(input, other, { keep }).output, keep);
  }
});

test('under any change of config, a kept Experiment has the earlier spec, and reverts to its source', () => {
  holds(40, [manifests, config, config], (objects, first, second) => {
    assumeServed(objects, first, second);
    const source = toYaml(...objects);
    const keep = rendered(source, first).output;
    const { output } = rendered(source, { ...second }, { keep });
    assert.equal(experimentIn(output).spec, experimentIn(keep).spec);
    assert.equal(experimentIn(revert(output).output), experimentIn(source));
  });
});

test('under undoRecord: false, a null stays in a container that was moved', () => {
  const source = experiment();
  podOf(source).spec.containers.push({ name: 'helper', image: 'helper:1', env: null });
  const keep = rendered(toYaml(source), {
    undoRecord: false,
    sidecars: { promote: ['helper'] },
  }).output;
  assert.equal(
    experimentIn(rendered(toYaml(source), {}, { keep }).output).spec,
    experimentIn(keep).spec,
  );
});

test('a live Experiment that was never hydrated stays so, and its Namespace is labelled all the same', () => {
  const { output } = rendered(`${toYaml(namespace())}---\n${SOURCE}`, WRAP, { keep: SOURCE });
  assert.equal(experimentIn(output).spec, experimentIn(SOURCE).spec);
  assert.match(output, 'metrics-collector-injection: enabled');
});

test('the trial counts and metadata of a kept Experiment come from the source and the config', () => {
  const keep = rendered(SOURCE).output;
  const source = SOURCE.replace('maxTrialCount: 4', 'maxTrialCount: 8');
  const order = { syncWaves: true };
  assert.fixture(
    rendered(source, { ...WRAP, order }, { keep }).output,
    rendered(source, { order }).output,
  );
});

test('skip on the source does not lose the hydration that is live', () => {
  const keep = rendered(SOURCE).output;
  const skipped = experimentIn(SOURCE);
  skipped.metadata.annotations = { 'katib-hydrate.dev/skip': 'true' };
  const { output } = rendered(toYaml(skipped), {}, { keep });
  assert.equal(experimentIn(output).spec, experimentIn(keep).spec);
  assert.equal(experimentIn(revert(output).output), skipped);
});

const EDITED = SOURCE.replace('train.py', 'other.py');

test('an edit of a live Experiment is an error at the edited field, and not at the generated text', () => {
  const FIELD = 'spec.trialTemplate.trialSpec.spec.template.spec.containers[0].command[1]';
  for (const live of [SOURCE, rendered(SOURCE).output]) {
    const result = rendered(EDITED, WRAP, { keep: fromCluster(live) });
    assert.equal([result.output, problems(result)], ['', [['live-experiment-changed', FIELD]]]);
  }
  const keep = fromCluster(rendered(SOURCE, { undoRecord: false }).output);
  assert.is(problems(rendered(EDITED, {}, { keep }))[0][0], 'live-experiment-changed');
});

test('an edited Experiment that only an earlier render has is hydrated anew, and fails --against', () => {
  for (const spec of [{}, { undoRecord: false }]) {
    const earlier = rendered(SOURCE, spec).output;
    assert.equal(rendered(EDITED, WRAP, { keep: earlier }), rendered(EDITED, WRAP));
    const [[code]] = problems(rendered(EDITED, WRAP, { against: earlier }));
    assert.is(code, 'live-experiment-changed');
  }
});

test('a default that is written out in the source of a kept Experiment stays, and reverts', () => {
  const file = { collector: { kind: 'File' } };
  const defaultFile = {
    ...file,
    source: { fileSystemPath: { path: '/var/log/katib/metrics.log' } },
  };
  for (const [first, later] of [
    [undefined, { collector: { kind: 'StdOut' } }],
    [{ collector: { kind: 'StdOut' } }, undefined],
    [file, defaultFile],
  ]) {
    const [source, respelled] = [first, later].map((metricsCollectorSpec) =>
      toYaml(experiment({ spec: { metricsCollectorSpec } })),
    );
    const keep = rendered(source).output;
    const { output } = rendered(respelled, WRAP, { keep, against: keep });
    assert.equal(podOf(experimentIn(output)), podOf(experimentIn(keep)));
    assert.fixture(rendered(output, WRAP).output, output);
    assert.equal(experimentIn(revert(output).output), experimentIn(respelled));
  }
});

test('a field that was rewritten after hydration is kept and reported, and the source still reverts', () => {
  const POD = 'spec.trialTemplate.trialSpec.spec.template.spec.containers[0]';
  for (const [from, to, field] of [
    ['trainer:1', 'mirror/trainer:1', `${POD}.image`],
    ['train.py', 'other.py', `${POD}.command[1]`],
  ]) {
    const rewritten = rendered(SOURCE).output.replace(from, to);
    for (const keep of [rewritten, fromCluster(rewritten)]) {
      const result = rendered(SOURCE, {}, { keep });
      assert.equal(problems(result), [['kept-spec-rewritten', field]]);
      assert.equal(experimentIn(result.output).spec, experimentIn(rewritten).spec);
      assert.equal(experimentIn(revert(result.output).output), experimentIn(SOURCE));
    }
    const [refusal] = rendered(SOURCE, {}, { against: fromCluster(rewritten) }).findings;
    assert.is(refusal.field, field);
    assert.match(refusal.message, 'something rewrote this after hydration');
  }
});

test('under names.hashSuffix the live name stays, and an edited source is a new Experiment', () => {
  const long = SOURCE.replace('name: tune', `name: ${'long-'.repeat(7)}name`);
  for (const source of [SOURCE, long]) {
    const edited = source.replace('trainer:1', 'trainer:2');
    for (const spec of [{}, HASHED, { ...HASHED, undoRecord: false }]) {
      const first = rendered(source, spec).output;
      const second = rendered(edited, HASHED, { keep: first }).output;
      assert.fixture(second, rendered(edited, HASHED).output);
      const keep = `${first}---\n${second}`;
      assert.fixture(rendered(source, { ...WRAP, ...HASHED }, { keep }).output, first);
      assert.fixture(rendered(edited, { ...WRAP, ...HASHED }, { keep }).output, second);
    }
  }
});

test('of two live Experiments from one source, the newer is kept', () => {
  const [newer, older] = [{}, WRAP].map((spec) =>
    experimentIn(rendered(SOURCE, { ...spec, ...HASHED }).output),
  );
  older.metadata.name = 'tune-0000000';
  newer.metadata.creationTimestamp = '2030-02-01T00:00:00Z';
  older.metadata.creationTimestamp = '2030-01-01T00:00:00Z';
  const { output } = rendered(SOURCE, { ...WRAP, ...HASHED }, { keep: toYaml(newer, older) });
  assert.is(experimentIn(output).metadata.name, newer.metadata.name);
});

test('without a namespace a unique name matches, and --namespace chooses among several', () => {
  const inNamespace = (name) =>
    SOURCE.replace('  namespace: team\n', name ? `  namespace: ${name}\n` : '');
  const isKept = (input, keep, options = {}) => {
    const result = rendered(input, { istio: { mode: 'ignore' } }, { keep, ...options });
    return [!result.output.includes('katib_hydrate'), ...problems(result).map(([code]) => code)];
  };
  const [nowhere, both] = [inNamespace(''), `${SOURCE}---\n${inNamespace('other')}`];
  const AMBIGUOUS = 'live-experiment-ambiguous';
  assert.equal(isKept(nowhere, SOURCE), [true]);
  assert.equal(isKept(SOURCE, nowhere), [true]);
  assert.equal(isKept(SOURCE, inNamespace('other')), [false]);
  assert.equal(isKept(nowhere, both), [false, AMBIGUOUS]);
  assert.equal(isKept(both, nowhere).filter((code) => code === AMBIGUOUS).length, 2);
  assert.equal(isKept(nowhere, both, { namespace: 'other' }), [true]);
  assert.equal(isKept(nowhere, both, { namespace: 'third' }), [false]);
});

test('--keep can name the output folder, even on the first render, and can read stdin', () => {
  const cwd = folderWith({ 'sweep.yaml': SOURCE });
  const into = (...flags) => {
    assert.is(cli(['render', '.', '-o', 'out', '--keep', './out/', ...flags], { cwd }).status, 0);
    return filesIn(`${cwd}/out`);
  };
  assert.equal(into(), into('--set', 'istio.mode=wrap'));
  const piped = cli(['render', 'sweep.yaml', '--keep', '-'], { cwd, input: SOURCE }).stdout;
  assert.equal(experimentIn(piped).spec, experimentIn(SOURCE).spec);
  assert.is(cli(['render', '--keep', '-'], { input: SOURCE }).status, 2);
});

test('of a plain and a hashed live name, the one that the config asks for is kept', () => {
  const source = toYaml(experiment());
  const hashing = { 'names.hashSuffix': 'true' };
  const hashed = render(source, { set: hashing, keep: NOTHING_LIVE }).output;
  const nameIn = (text) => objectsIn(text)[0].metadata.name;
  for (const keep of [`${source}---\n${hashed}`, `${hashed}---\n${source}`]) {
    assert.is(nameIn(render(source, { keep }).output), 'tune');
    assert.is(nameIn(render(source, { keep, set: hashing }).output), nameIn(hashed));
  }
});

test('a path that is empty, or has no objects, is an error that names it', () => {
  const cwd = folderWith({
    'sweep.yaml': SOURCE,
    'live.yaml': SOURCE,
    'empty.yaml': '',
    'said.txt': 'No resources found\n',
    'notes/a.yaml': 'a: b\n',
  });
  for (const path of ['empty.yaml', 'said.txt', 'notes'])
    for (const flag of ['--keep', '--against']) {
      const { status, stdout } = cli(['check', 'sweep.yaml', '--keep', 'live.yaml', flag, path], {
        cwd,
      });
      assert.is(status, 1);
      assert.match(stdout, new RegExp(`^${path}.*: error: `));
    }
});

test('what --keep takes out of a hydrated file is not blamed on a missing config', () => {
  const [[code], ...others] = problems(render(render(SOURCE).output, { keep: SOURCE }));
  assert.equal([code, others], ['collector-waits-forever', []]);
});

test.run();
