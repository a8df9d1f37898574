import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { hydrateResourceList, render } from '../index';
import { experiment, namespace, NOTHING_LIVE, resourceList } from '../testing/builders';
import { cli } from '../testing/cli';
import { filesIn, folderWith } from '../testing/folders';
import { sweepsIn } from '../testing/laws';
import { objectsIn, readAll, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('the lock');

const named = (name, parts = {}) => experiment({ metadata: { name }, ...parts });
const SOURCE = toYaml(experiment());
const LIVE = render(SOURCE).output;
const WRAP = { 'istio.mode': 'wrap' };

function lockOf(input) {
  const { status, stdout, stderr } = cli(['lock'], { input });
  assert.is(status, 0, stderr);
  return stdout;
}

test('it serves in the input, the context, --keep and a ResourceList, and is never printed', () => {
  const lock = lockOf(LIVE);
  assert.fixture(render(`${lock}---\n${SOURCE}`, { set: WRAP }).output.replace(/^---\n/, ''), LIVE);
  assert.fixture(render(SOURCE, { set: WRAP, context: lock }).output, LIVE);
  assert.fixture(render(SOURCE, { set: WRAP, keep: lock }).output, LIVE);
  const config = { apiVersion: 'v1', kind: 'ConfigMap', data: WRAP };
  const { output } = hydrateResourceList(resourceList([...objectsIn(lock), experiment()], config));
  assert.equal(readAll(output)[0].items, [...objectsIn(lock), ...objectsIn(LIVE)]);
});

test('it holds any text, and depends on neither the order nor the counts', () => {
  const odd = named('odd', {
    container: { env: [{ name: 'A', value: "it's \u0085 \u2028 é 😀 #" }] },
  });
  const live = render(toYaml(odd, named('plain'))).output;
  const again = render(toYaml(named('plain', { spec: { maxTrialCount: 3 } }), odd)).output;
  assert.fixture(lockOf(again), lockOf(live));
  const kept = render(toYaml(odd, named('plain')), { set: WRAP, context: lockOf(live) });
  assert.fixture(kept.output, live);
});

test('an edit of a source that it holds is an error', () => {
  const { findings } = render(SOURCE.replace('trainer:1', 'trainer:2'), { context: lockOf(LIVE) });
  assert.match(findings[0].field, /containers\[0\]\.image$/);
  assert.is(findings[0].code, 'live-experiment-changed');
});

test('it takes Experiments from a cluster, hydrated or not, and refuses plain source', () => {
  const context = lockOf(toYaml(experiment({ metadata: { uid: '1' } })));
  assert.equal(sweepsIn(render(SOURCE, { context }).output), sweepsIn(SOURCE, { all: true }));
  assert.match(cli(['lock'], { input: SOURCE }).stderr, 'neither hydrated nor from a cluster');
});

test('after a render that failed, -o leaves the lock as it was', () => {
  const files = { 'lock.yaml': lockOf(LIVE) };
  const cwd = folderWith(files);
  assert.is(cli(['lock', '-o', 'lock.yaml'], { cwd }).status, 1);
  assert.equal(filesIn(cwd), files);
  assert.is(cli(['lock', '-o', 'lock.yaml', '--allow-empty'], { cwd }).status, 0);
  assert.equal(filesIn(cwd), { 'lock.yaml': lockOf(NOTHING_LIVE) });
  assert.fixture(lockOf(toYaml(namespace())), lockOf(NOTHING_LIVE));
});

test('one command mends a conflict, and keeps the Experiments of both branches', () => {
  const lives = ['a', 'b'].map((name) => render(toYaml(named(name))).output);
  const [ours, theirs] = lives.map((live) => lockOf(live).match(/^ {2}- .*\n/m)[0]);
  const cwd = folderWith();
  for (const base of ['', "||||||| base\n  - 'gone'\n"]) {
    const conflict = `<<<<<<< HEAD\n${ours}${base}=======\n${theirs}>>>>>>> other\n`;
    writeFileSync(join(cwd, 'lock.yaml'), lockOf(NOTHING_LIVE) + conflict);
    assert.is(cli(['render', 'lock.yaml', '-'], { cwd, input: SOURCE }).status, 1);
    assert.is(cli(['lock', 'lock.yaml', '-o', 'lock.yaml'], { cwd }).status, 0);
    assert.fixture(readFileSync(join(cwd, 'lock.yaml'), 'utf8'), lockOf(lives.join('---\n')));
  }
});

test('a later suffix is not taken for a hash, though it is as long as one', () => {
  const context = lockOf(LIVE.replace('name: tune', 'name: tune-staging'));
  assert.fixture(render(SOURCE, { context }).output, LIVE);
});

test('the lock gets no wider mode than its source, or than it had', () => {
  const cwd = folderWith({ 'live.yaml': LIVE });
  chmodSync(join(cwd, 'live.yaml'), 0o600);
  for (const path of ['live.yaml', '-']) {
    assert.is(cli(['lock', path, '-o', 'lock.yaml'], { cwd, input: LIVE }).status, 0);
    assert.is(statSync(join(cwd, 'lock.yaml')).mode & 0o777, 0o600);
  }
});

test('check warns of a lock that was taken after a later prefix, on the source and on the build', () => {
  const prefixed = LIVE.replace('name: tune', 'name: prod-tune');
  const cwd = folderWith({ 'lock.yaml': lockOf(prefixed) });
  for (const input of [SOURCE, prefixed])
    assert.match(
      cli(['check', '--context', 'lock.yaml'], { cwd, input }).stdout,
      'lock-incomplete',
    );
});

test('an edit that the lock forbids names the way out for an Experiment that was never applied', () => {
  const source = toYaml(experiment());
  const lock = cli(['lock'], { input: render(source).output }).stdout;
  const edited = source.replace('train.py', 'other.py');
  assert.match(
    render(edited, { context: lock }).findings[0].message,
    'delete its line in the lock',
  );
  assert.ok(render(edited, { context: lock.replace(/^ {2}- .*\n/m, '') }).ok);
});

test.run();
