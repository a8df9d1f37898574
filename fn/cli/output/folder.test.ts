import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { configMap, deployment, experiment, namespace } from '../../testing/builders';
import { cli, execute } from '../../testing/cli';
import { filesIn, folderWith } from '../../testing/folders';
import { EXECUTABLE } from '../../testing/paths';
import { readAll, toYaml } from '../../testing/second-reader';
import { suite } from '../../testing/suite';

const test = suite('render -o');

const OBJECTS = [experiment(), deployment('app', 'team', { a: 'b' }), namespace()];
const INDEX = '.katib-hydrate-files';
const write = (folder, objects, ...args) =>
  cli(['render', '-o', folder, ...args], { input: toYaml(...objects) });
const codeOf = ({ stderr }) => /error: .*\[(.*)\]/.exec(stderr)?.[1];

test('flat names sort in apply order, and stay when an object is added', () => {
  const folder = folderWith();
  write(folder, OBJECTS);
  const before = filesIn(folder);
  assert.equal(Object.keys(before), [
    INDEX,
    '00_namespace_team.yaml',
    '50_team_deployment_app.yaml',
    '80_team_experiment.kubeflow.org_tune.yaml',
  ]);
  write(folder, [namespace('a'), ...OBJECTS]);
  const { '00_namespace_a.yaml': added, ...rest } = filesIn(folder);
  assert.equal(
    [added, { ...rest, [INDEX]: '' }],
    [toYaml(namespace('a')), { ...before, [INDEX]: '' }],
  );
});

test('only files of an earlier render are removed', () => {
  const folder = folderWith({ 'mine.yaml': 'a', 'namespaces/team/mine.yaml': 'b' });
  write(folder, [...OBJECTS, namespace('old')], '--layout', 'config-sync');
  write(folder, [namespace()]);
  assert.equal(Object.keys(filesIn(folder)), [
    INDEX,
    '00_namespace_team.yaml',
    'mine.yaml',
    'namespaces/team/mine.yaml',
  ]);
  assert.equal(readdirSync(join(folder, 'namespaces')), ['team']);
});

test("someone else's file in the way stops the whole write", () => {
  const files = { '50_team_deployment_app.yaml': 'mine' };
  const folder = folderWith(files);
  assert.equal([codeOf(write(folder, OBJECTS)), filesIn(folder)], ['unwritable-output', files]);
});

test('no name, link or index leads outside the folder', () => {
  const parent = folderWith({ 'outside/keep.yaml': 'a', 'out/.keep': '' });
  const folder = join(parent, 'out');
  const names = ['../../outside/keep', '/abs', 'A', 'a', 'a/b', 'a-b', 'x'.repeat(300), '\n'];
  assert.is(
    write(
      folder,
      names.map((name) => configMap(name, {}, { namespace: '..' })),
    ).status,
    0,
  );
  assert.is(readdirSync(folder).length, names.length + 2);
  assert.is(
    codeOf(write(folder, [namespace('../outside')], '--layout', 'config-sync')),
    'layout-impossible',
  );
  symlinkSync(join(parent, 'outside'), join(folder, 'namespaces'));
  assert.is(codeOf(write(folder, OBJECTS, '--layout', 'config-sync')), 'unwritable-output');
  writeFileSync(join(folder, INDEX), '../outside/keep.yaml\n');
  assert.is(codeOf(write(folder, OBJECTS)), 'unwritable-output');
  assert.equal(filesIn(join(parent, 'outside')), { 'keep.yaml': 'a' });
});

test('a List is taken apart, comments and all', () => {
  const folder = folderWith();
  const input =
    'apiVersion: v1\nkind: List\nitems:\n  # first\n  - apiVersion: v1\n    kind: Secret # s\n    metadata: {name: a}\n  # second\n  - apiVersion: v1\n    kind: Secret\n    metadata: {name: c}\n  - {apiVersion: v1, kind: Namespace, metadata: {name: b}}\n';
  cli(['render', '-o', folder], { input });
  const files = filesIn(folder);
  assert.is(
    files['40_secret_a.yaml'],
    '# first\napiVersion: v1\nkind: Secret # s\nmetadata: {name: a}\n',
  );
  assert.match(files['40_secret_c.yaml'], /^# second\napiVersion/);
  assert.is(readAll(files['00_namespace_b.yaml'])[0].kind, 'Namespace');
});

test("a List's comments go with the item that they stand by, or else with the first", () => {
  const item = (name) =>
    `- {apiVersion: v1, kind: Secret, # ${name}\n   metadata: {name: ${name}}}\n`;
  const input = `# before\n---\n# top\nkind: List # beside\nitems:\n${item('a')}# apart\n\n${item('b')}# foot\n---\n# after\n`;
  const folder = folderWith();
  cli(['render', '-o', folder], { input });
  const files = filesIn(folder);
  assert.equal(
    ['a', 'b'].map((name) => files[`40_secret_${name}.yaml`].match(/(?<=# )\w+/g)),
    [
      ['before', 'top', 'beside', 'after', 'a'],
      ['apart', 'b', 'foot'],
    ],
  );
});

test('what a layout cannot hold is an error', () => {
  const folder = folderWith();
  assert.is(codeOf(write(folder, [namespace(), namespace()])), 'layout-impossible');
  assert.match(
    write(folder, [experiment()], '--layout', 'config-sync').stderr,
    'the Namespace team is not in the input',
  );
  assert.equal(filesIn(folder), {});
});

test('the config-sync layout refuses the Namespaces that Config Sync keeps for itself', () => {
  for (const name of [
    'config-management-system',
    'config-management-monitoring',
    'resource-group-system',
  ])
    assert.match(
      write(folderWith(), [namespace(name)], '--layout', 'config-sync').stderr,
      `Config Sync reserves the Namespace ${name}`,
    );
});

test('a replaced file keeps its mode', () => {
  const folder = folderWith();
  write(folder, OBJECTS);
  const modes = { [INDEX]: 0o666, '00_namespace_team.yaml': 0o600 };
  for (const [name, mode] of Object.entries(modes)) chmodSync(join(folder, name), mode);
  write(folder, [namespace('team', { a: 'b' })]);
  assert.match(filesIn(folder)['00_namespace_team.yaml'], 'a: b');
  for (const [name, mode] of Object.entries(modes))
    assert.is(statSync(join(folder, name)).mode & 0o777, mode);
});

test('an output folder inside the input is not read back', () => {
  const cwd = folderWith({ 'a.yaml': toYaml(...OBJECTS) });
  assert.equal(
    [1, 2].map(() => cli(['render', '.', '-o', 'out'], { cwd }).status),
    [0, 0],
  );
});

/** Renders with the nth call of an fs function replaced by a fault. */
function writeWithFault(folder, objects, method, nth, fault) {
  const preload = `const fs = require('fs'), real = fs.${method}; let n = 0; fs.${method} = (...a) => { if (++n === ${nth}) { ${fault} } return real(...a); };`;
  const script = join(folderWith({ 'fault.js': preload }), 'fault.js');
  return execute(process.execPath, ['-r', script, EXECUTABLE, 'render', '-o', folder], {
    input: toYaml(...objects),
  });
}

const NEXT = [experiment({ container: { image: 'trainer:2' } }), namespace(), namespace('new')];

test('a full disk changes nothing', () => {
  const folder = folderWith();
  write(folder, OBJECTS);
  const before = filesIn(folder);
  for (const nth of [1, 2, 3, 4]) {
    const result = writeWithFault(
      folder,
      NEXT,
      'writeFileSync',
      nth,
      `throw new Error('ENOSPC: no space left on device, write');`,
    );
    assert.match(result.stderr, 'no space left on device');
    assert.equal(filesIn(folder), before);
  }
});

test('a kill at any step leaves whole files, and the next render finishes the job', () => {
  const clean = folderWith();
  write(clean, NEXT);
  for (const nth of [1, 2, 3, 4]) {
    const folder = folderWith();
    write(folder, OBJECTS);
    const whole = [...Object.values(filesIn(folder)), ...Object.values(filesIn(clean))];
    assert.is(
      writeWithFault(folder, NEXT, 'renameSync', nth, `process.kill(process.pid, 'SIGKILL');`)
        .status === 0,
      false,
    );
    for (const [name, text] of Object.entries(filesIn(folder)))
      assert.ok(!name.endsWith('.yaml') || whole.includes(text), name);
    write(folder, NEXT);
    assert.equal(filesIn(folder), filesIn(clean));
  }
});

test('a second render waits until the first has written all its files', async () => {
  const folder = folderWith();
  write(folder, OBJECTS);
  // The first stops for a while once it has prepared its files, and says so.
  const pause = `
    const fs = require('node:fs');
    const rename = fs.renameSync;
    fs.renameSync = (...paths) => {
      fs.renameSync = rename;
      fs.writeSync(1, 'paused');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3000);
      rename(...paths);
    };`;
  const script = join(folderWith({ 'pause.js': pause }), 'pause.js');
  const first = spawn(process.execPath, ['-r', script, EXECUTABLE, 'render', '-o', folder]);
  first.stdin.end(toYaml(namespace('first'), configMap('first', {})));
  const signal = AbortSignal.timeout(120_000);
  const ended = once(first, 'exit', { signal });
  await once(first.stdout, 'data', { signal });

  assert.equal([write(folder, NEXT).status, (await ended)[0]], [0, 0]);
  const clean = folderWith();
  write(clean, NEXT);
  assert.equal(filesIn(folder), filesIn(clean));
});

test.run();
