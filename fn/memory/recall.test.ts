import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { render } from '../index';
import { configText, experiment, hydrated, katibConfig, podOf, run } from '../testing/builders';
import { cli } from '../testing/cli';
import { filesIn, folderWith } from '../testing/folders';
import { sweepsIn } from '../testing/laws';
import { objectsIn, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('the input and the output folder as memories');

const SOURCE = toYaml(experiment());
const WRAP = { istio: { mode: 'wrap' } };
const collectorImage = (image) =>
  katibConfig({ metricsCollectors: [{ kind: 'StdOut', image, waitAllProcesses: true }] });
const said = ({ findings }) =>
  findings.filter(({ severity, code }) => severity !== 'info' || code === 'live-experiment-kept');
const codes = (result) => said(result).map(({ code }) => code);

test('a new image in katib-config changes no hydrated Experiment, and one finding says so', () => {
  const first = render(toYaml(collectorImage('collector:1'), experiment())).output;
  const bumped = first.replace('image: collector:1', 'image: collector:2');
  const result = render(bumped);
  assert.equal(sweepsIn(result.output), sweepsIn(first));
  assert.equal(codes(result), ['live-experiment-kept']);
  const [{ message, remedy }] = said(result);
  assert.match(message, 'initContainers[0].image');
  assert.match(remedy, 'delete it from the cluster and render with --set rehydrate=NAME');
  const { stderr } = cli(['render'], { input: bumped });
  assert.match(stderr, /initContainers\[0\]\.image.*live-experiment-kept.*fix: .*rehydrate/s);
});

test('if a new hydration gives the same spec, nothing is reported and the Experiment is checked like any other', () => {
  const first = render(SOURCE);
  const named = ({ findings }) => findings.map(({ code }) => code);
  assert.equal(named(render(first.output)), named(first));
});

test('a second run with no config takes nothing away', () => {
  const { output } = run([experiment()], { collector: { registry: 'mirror.example' } });
  const second = render(output);
  assert.equal([second.output, codes(second)], [output, ['live-experiment-kept']]);
});

test('new counts, labels and annotations leave the spec as it is', () => {
  const [stored] = hydrated([experiment()]);
  stored.spec.maxTrialCount = 7;
  stored.metadata.labels = { a: 'b' };
  stored.metadata.annotations['katib-hydrate.dev/istio'] = 'wrap';
  assert.equal(hydrated([stored]), [stored]);
});

test('an edited source, and a copy with a new name, are hydrated anew', () => {
  const { output } = render(SOURCE);
  for (const [from, to] of [
    ['trainer:1', 'trainer:2'],
    ['name: tune', 'name: copy'],
  ])
    assert.equal(
      hydrated(output.replace(from, to), WRAP),
      hydrated(SOURCE.replace(from, to), WRAP),
    );
});

test('an Experiment that needs no change gets an undo record too, and so is remembered', () => {
  const pushing = experiment({ spec: { metricsCollectorSpec: { collector: { kind: 'Push' } } } });
  const [first] = hydrated([pushing], { istio: { mode: 'ignore' } });
  assert.equal(first.spec, objectsIn(toYaml(pushing))[0].spec);
  assert.equal(hydrated([first]), [first]);
});

test('an Experiment whose new hydration would be refused is kept all the same', () => {
  const [stored] = hydrated([experiment({ container: { command: undefined } })]);
  stored.metadata.annotations['katib-hydrate.dev/collector'] = 'native';
  assert.equal(hydrated([stored]), [stored]);
  assert.equal(codes(run([stored], { rehydrate: ['tune'] }))[0], 'mode-unavailable');
});

test('rehydrate takes names and globs, with or without the namespace', () => {
  const sources = [
    ['tune', 'a'],
    ['tune', 'b'],
    ['fit', 'a'],
  ].map(([name, namespace]) => experiment({ metadata: { name, namespace } }));
  const { output } = run(sources);
  const anew = (rehydrate) =>
    objectsIn(render(output, { set: { 'istio.mode': 'disabled', rehydrate } }).output).map(
      (object) => podOf(object).metadata.labels?.['sidecar.istio.io/inject'] === 'false',
    );
  assert.equal(anew('tune'), [true, true, false]);
  assert.equal(anew('a/*'), [true, false, true]);
  assert.equal(anew('b/tune,f*'), [false, true, true]);
});

test('rehydrate lifts the refusal of --keep, and not that of --against', () => {
  const set = { rehydrate: 'tune' };
  assert.fixture(render(SOURCE, { set, keep: SOURCE }).output, render(SOURCE).output);
  assert.equal(codes(render(SOURCE, { set, against: SOURCE })), ['live-experiment-changed']);
});

for (const hashSuffix of [false, true])
  test(`-o keeps what its folder holds until the source changes, with hashSuffix ${hashSuffix}`, () => {
    const cwd = folderWith({ 'in/sweep.yaml': SOURCE });
    const into = (spec) => {
      writeFileSync(join(cwd, 'in/config.yaml'), configText({ ...spec, names: { hashSuffix } }));
      assert.is(cli(['render', 'in', '-o', 'out'], { cwd }).status, 0);
      return filesIn(join(cwd, 'out'));
    };
    const first = into({});
    assert.equal(into(WRAP), first);
    const [{ name }] = sweepsIn(Object.values(first).at(-1));
    assert.match(Object.keys(first).at(-1), `_${name}.yaml`);

    writeFileSync(join(cwd, 'in/sweep.yaml'), SOURCE.replace('trainer:1', 'trainer:2'));
    const edited = into(WRAP);
    rmSync(join(cwd, 'out'), { recursive: true });
    assert.equal(edited, into(WRAP));
  });

test('-o keeps an image that something rewrote in its folder, and says so until the source agrees', () => {
  const cwd = folderWith({ 'in/sweep.yaml': SOURCE });
  const into = () => cli(['render', 'in', '-o', 'out'], { cwd }).stderr;
  into();
  const [name, text] = Object.entries(filesIn(join(cwd, 'out'))).at(-1);
  const mirrored = (yaml) => yaml.replace('trainer:1', 'mirror/trainer:1');
  writeFileSync(join(cwd, 'out', name), mirrored(text));
  assert.match(into(), 'kept-spec-rewritten');
  assert.match(into(), /would change .*containers\[0\]\.image.*live-experiment-kept/);
  assert.equal(sweepsIn(filesIn(join(cwd, 'out'))[name]), sweepsIn(mirrored(text)));
  writeFileSync(join(cwd, 'in/sweep.yaml'), mirrored(SOURCE));
  assert.is(into(), '');
});

test.run();
