import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { render } from '../index';
import { experiment } from '../testing/builders';
import { cli } from '../testing/cli';
import { filesIn, folderWith } from '../testing/folders';
import { EMPTY_LOCK, lockOf } from '../testing/locks';
import { toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('the lock command');

const SOURCE = toYaml(experiment());
const LIVE = render(SOURCE).output;
const liveAs = (name) => render(toYaml(experiment({ metadata: { name } }))).output;
const lockInto = (cwd, file, ...flags) => cli(['lock', '-o', file, ...flags], { cwd, input: LIVE });

test('after a render that failed or is empty, -o leaves the lock as it was', () => {
  const files = { 'lock.yaml': lockOf(LIVE) };
  const cwd = folderWith(files);
  assert.is(cli(['lock', '-o', 'lock.yaml'], { cwd }).status, 1);
  assert.is(cli(['lock', '-o', 'lock.yaml', '--allow-empty'], { cwd }).status, 0);
  assert.equal(filesIn(cwd), files);
  assert.fixture(cli(['lock', '--allow-empty']).stdout, EMPTY_LOCK);
});

test('-o adds to the lock that is there, and names what that supersedes', () => {
  const earlier = render(SOURCE.replace('trainer:1', 'trainer:0')).output;
  const cwd = folderWith({ 'lock.yaml': lockOf(earlier) });
  const { status, stderr } = lockInto(cwd, 'lock.yaml');
  assert.equal([status, filesIn(cwd)], [0, { 'lock.yaml': lockOf(`${earlier}---\n${LIVE}`) }]);
  assert.match(stderr, /team\/tune .*is superseded/);
});

test('-o replaces nothing but a lock, or an empty file', () => {
  const files = {
    'experiment.yaml': SOURCE,
    'both.yaml': `${EMPTY_LOCK}---\n${SOURCE}`,
    'notes.md': '# Notes\n',
    'broken.yaml': 'a: [\n',
    'folder/a.yaml': '',
  };
  const cwd = folderWith(files);
  for (const file of ['experiment.yaml', 'both.yaml', 'notes.md', 'broken.yaml', 'folder'])
    assert.match(lockInto(cwd, file).stderr, new RegExp(`^${file}: error: .*unwritable-output`));
  assert.equal(filesIn(cwd), files);
  assert.is(lockInto(cwd, 'folder/a.yaml').status, 0);
});

test("-o writes a link's target, whether or not that is there yet", () => {
  const cwd = folderWith({ 'shared/old.yaml': EMPTY_LOCK });
  for (const name of ['old.yaml', 'new.yaml']) {
    symlinkSync(`shared/${name}`, join(cwd, name));
    assert.is(lockInto(cwd, name).status, 0);
    assert.ok(lstatSync(join(cwd, name)).isSymbolicLink());
    assert.fixture(readFileSync(join(cwd, 'shared', name), 'utf8'), lockOf(LIVE));
  }
});

test('a lock that a redirect has emptied is an error, in the input or the context', () => {
  const cwd = folderWith({ 'm/sweep.yaml': SOURCE, 'm/lock.yaml': '', 'm/clock.yaml': '' });
  for (const args of [['m'], ['m/sweep.yaml', '--context', 'm/lock.yaml']]) {
    const { status, stderr } = cli(['render', ...args], { cwd });
    assert.is(status, 1);
    assert.match(stderr, /^m\/lock.yaml: error: .*invalid-lock/);
  }
  assert.is(cli(['render', 'm', '--exclude', 'lock.yaml'], { cwd }).status, 0);
});

test('one command mends a conflict, and keeps the Experiments of both branches', () => {
  const lives = ['a', 'b'].map(liveAs);
  const [ours, theirs] = lives.map(
    (live) => lockOf(live).match(/^ {2}- name: [^]*?checksum.*\n/m)[0],
  );
  for (const base of ['', '||||||| base\n  - gone\n']) {
    const conflict = `<<<<<<< HEAD\n${ours}${base}=======\n${theirs}>>>>>>> other\n`;
    const cwd = folderWith({ 'lock.yaml': lockOf(lives[0]).replace(ours, () => conflict) });
    assert.is(cli(['render', 'lock.yaml', '-'], { cwd, input: SOURCE }).status, 1);
    assert.is(cli(['lock', 'lock.yaml', '-o', 'lock.yaml'], { cwd }).status, 0);
    assert.equal(filesIn(cwd), { 'lock.yaml': lockOf(lives.join('---\n')) });
  }
});

test('the source of an Experiment that cannot be undone is in --context, or beside the lock', () => {
  const input = render(SOURCE, { set: { undoRecord: false } }).output;
  const cwd = folderWith({
    'm/sweep.yaml': SOURCE,
    'm/chart.yaml': 'kind: {{ .a }} b\napiVersion: v1\n',
  });
  assert.match(cli(['lock'], { input }).stderr, 'cannot-lock');
  const { stdout } = cli(['lock', '--context', 'm/sweep.yaml'], { cwd, input });
  assert.is(cli(['lock', '-o', 'm/lock.yaml'], { cwd, input }).status, 0);
  assert.fixture(filesIn(cwd)['m/lock.yaml'], stdout);
  assert.fixture(render(SOURCE, { context: stdout, set: { 'istio.mode': 'wrap' } }).output, input);
});

test('the lock gets no wider mode than its source, or than it had', () => {
  const cwd = folderWith({ 'live.yaml': LIVE });
  chmodSync(join(cwd, 'live.yaml'), 0o600);
  for (const path of ['live.yaml', '-']) {
    assert.is(lockInto(cwd, 'lock.yaml', path).status, 0);
    assert.is(statSync(join(cwd, 'lock.yaml')).mode & 0o777, 0o600);
  }
});

test('a lock of 1,400 Experiments opens', () => {
  const lock = lockOf(LIVE);
  const [entry] = lock.match(/^ {2}- name: [^]*?checksum.*\n/m);
  const others = Array.from({ length: 1400 }, (_, index) => entry.replace('tune', `tune${index}`));
  const { status, stdout } = cli(['lock'], {
    input: lock.replace(entry, () => entry + others.join('')),
  });
  assert.is(status, 0);
  assert.fixture(render(SOURCE, { context: stdout, set: { 'istio.mode': 'wrap' } }).output, LIVE);
});

test.run();
