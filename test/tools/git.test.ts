/** What runs in a user's Git repository: the CI example, the pre-commit hook, and `--diff`. */
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { render } from '../../fn/index';
import { configText, experiment, namespace } from '../../fn/testing/builders';
import { committed } from '../checkout';
import { cli, execute, outputOf } from '../../fn/testing/cli';
import { DIFFED_FILES } from '../../fn/testing/diffed-files';
import {
  copyOfExample,
  edit,
  installedEnvironment,
  runExample,
  SAVED_COLLECTOR,
  SAVED_KATIB_CONFIG,
} from '../examples';
import { filesIn, folderWith } from '../../fn/testing/folders';
import { EMPTY_LOCK, lockOf } from '../../fn/testing/locks';
import { ROOT } from '../../fn/testing/paths';
import { readAll, toYaml } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';

const test = suite('in a Git repository');

const env = installedEnvironment();

test('the CI example passes as it is', () => {
  assert.match(
    runExample('ci').stdout,
    /overlays\/dev[^]*margin-dev[^]*overlays\/prod[^]*margin-prod/,
  );
});

test('it fails an edit to a deployed Experiment, but no new trial count or overlay', () => {
  const cwd = committed(runExample('ci').folder);
  const check = () => execute('./check-overlays', ['HEAD', '--format', 'github'], { cwd, env });
  edit(join(cwd, 'overlays/prod/kustomization.yaml'), 'value: 6', 'value: 9');
  cpSync(join(cwd, 'overlays/dev'), join(cwd, 'overlays/new'), { recursive: true });
  rmSync(join(cwd, 'overlays/new/lock.yaml'));
  assert.is(check().status, 0);

  edit(join(cwd, 'base/experiment.yaml'), 'busybox:1.37', 'busybox:1.38');
  const { status, stdout } = check();
  assert.equal([status, stdout.match(/^::error .*live-experiment-changed/gm).length], [1, 2]);
});

test("both scripts pass once a team's last sweep is removed, and after that", () => {
  const cwd = committed(runExample('ci').folder);
  writeFileSync(join(cwd, 'base/kustomization.yaml'), 'resources: []\n');
  const locks = () => ['dev', 'prod'].map((name) => filesIn(cwd)[`overlays/${name}/lock.yaml`]);
  const before = locks();
  outputOf('./lock-overlays', [], { cwd, env });
  outputOf('./check-overlays', ['HEAD'], { cwd, env });
  outputOf('./check-overlays', ['HEAD'], { cwd: committed(cwd), env });
  assert.equal(locks(), before);
});

test('both scripts read a katib-config that is saved beside an overlay', () => {
  const cwd = copyOfExample('ci');
  writeFileSync(join(cwd, 'overlays/dev/katib-config.yaml'), SAVED_KATIB_CONFIG);
  edit(join(cwd, 'overlays/dev/kustomization.yaml'), 'resources:', '$&\n  - katib-config.yaml');
  outputOf('./lock-overlays', [], { cwd, env });
  assert.match(filesIn(cwd)['overlays/dev/lock.yaml'], SAVED_COLLECTOR);
  assert.not.match(outputOf('./check-overlays', [], { cwd, env }), 'live-experiment-kept');
});

test('two branches that each add a sweep seldom conflict in the lock, and lose neither', () => {
  const hydrated = (name) => render(toYaml(experiment({ metadata: { name } }))).output;
  let conflicts = 0;
  for (let index = 0; index < 40; index++) {
    const base = index % 2 ? EMPTY_LOCK : lockOf(hydrated('base'));
    const [ours, theirs] = [`sweep-${index}`, index % 3 ? `sweep-${index + 1}` : 'other'].map(
      hydrated,
    );
    const locks = [ours, theirs].map((live) => lockOf(live, { replaced: base }));
    const cwd = folderWith({ base, 'lock.yaml': locks[0], theirs: locks[1] });
    if (execute('git', ['merge-file', 'lock.yaml', 'base', 'theirs'], { cwd }).status !== 0) {
      conflicts++;
      assert.is(cli(['lock', 'lock.yaml', '-o', 'lock.yaml'], { cwd }).status, 0);
    }
    assert.fixture(filesIn(cwd)['lock.yaml'], lockOf(theirs, { replaced: locks[0] }));
  }
  assert.ok(conflicts <= 4, `${conflicts} of 40 merges conflict`);
});

test('a merge with a branch that hydrated a sweep anew has the new spec, or stops', () => {
  const hydrated = (name, set = {}) =>
    render(toYaml(experiment({ metadata: { name } })), { set }).output;
  const base = lockOf(hydrated('x'));
  const anew = hydrated('x', { 'istio.mode': 'wrap' });
  const ours = lockOf(anew, { replaced: base });
  for (let index = 0; index < 40; index++) {
    const theirs = lockOf(hydrated(`y${index}`), { replaced: base });
    const cwd = folderWith({ base, 'lock.yaml': ours, theirs });
    const isClean =
      execute('git', ['merge-file', 'lock.yaml', 'base', 'theirs'], { cwd }).status === 0;
    const mended = isClean || cli(['lock', 'lock.yaml', '-o', 'lock.yaml'], { cwd });
    if (mended.status === 1) assert.match(mended.stderr, 'lock-conflict');
    else
      assert.fixture(filesIn(cwd)['lock.yaml'], lockOf(hydrated(`y${index}`), { replaced: ours }));
  }
});

test('it fails an Experiment that the lock lacks', () => {
  const { status, stdout } = execute('./check-overlays', [], { cwd: copyOfExample('ci'), env });
  assert.equal([status, stdout.match(/lock-incomplete/g).length], [1, 2]);
});

test('it fails an overlay that does not build, and checks the rest', () => {
  const cwd = copyOfExample('ci');
  edit(join(cwd, 'overlays/dev/kustomization.yaml'), '../../base', '../../gone');
  const { status, stdout } = execute('./check-overlays', [], { cwd, env });
  assert.is(status, 1);
  assert.match(stdout, 'margin-prod');
});

test('it builds an overlay that has the function as its transformer', () => {
  const cwd = runExample('ci').folder;
  const annotations = {
    'config.kubernetes.io/local-config': 'true',
    'config.kubernetes.io/function': 'exec: {path: katib-hydrate}',
  };
  const [config] = readAll(filesIn(cwd)['overlays/dev/hydrate.yaml']);
  writeFileSync(
    join(cwd, 'overlays/dev/hydrate.yaml'),
    toYaml({ ...config, metadata: { ...config.metadata, annotations } }),
  );
  edit(
    join(cwd, 'overlays/dev/kustomization.yaml'),
    'resources:',
    'transformers: [hydrate.yaml]\nresources:\n  - lock.yaml',
  );
  assert.match(outputOf('./check-overlays', [], { cwd, env }), 'margin-dev');
});

const filesOfTeam = (name) => [
  [`${name}/hydrate.yaml`, configText()],
  [`${name}/sweep.yaml`, toYaml(experiment({ metadata: { name } }))],
];

test("pre-commit runs the hook on the whole repository, with each team's config", () => {
  const repo = folderWith();
  cpSync(join(ROOT, '.pre-commit-hooks.yaml'), join(repo, '.pre-commit-hooks.yaml'));
  const rev = outputOf('git', ['rev-parse', 'HEAD'], { cwd: committed(repo) }).trim();
  // With its own language it would install the package from Git, which package.test.ts covers.
  const hooks = [{ id: 'katib-hydrate', language: 'system' }];
  const cwd = committed(
    folderWith({
      '.pre-commit-config.yaml': toYaml({ repos: [{ repo, rev, hooks }] }),
      'sweep.yaml': toYaml(experiment({ spec: { maxTrialCount: 0 } })),
      'team.yaml': toYaml(namespace()),
      ...Object.fromEntries(['a', 'b'].flatMap(filesOfTeam)),
    }),
  );
  const options = { cwd, env: { ...env, PRE_COMMIT_HOME: folderWith() } };
  const run = () => execute('pre-commit', ['run', '--files', 'team.yaml'], options);
  assert.match(run().stdout, /Failed[^]*sweep.yaml.*trial-counts/);
  writeFileSync(join(cwd, 'sweep.yaml'), toYaml(experiment()));
  assert.match(run().stdout, 'Passed');
});

for (const [program, ...args] of [
  ['git', 'apply', '-p0'],
  ['patch', '-p0', '--binary', '--fuzz=0'],
]) {
  test(`${program} applies --diff, which hydrates the files in place`, () => {
    const cwd = folderWith(DIFFED_FILES);
    const rendered = cli(['render', '.'], { cwd }).stdout;
    outputOf(program, args, { cwd, input: cli(['render', '.', '--diff'], { cwd }).stdout });
    assert.equal(Object.keys(filesIn(cwd)), Object.keys(DIFFED_FILES).sort());
    assert.is(cli(['render', '.', '--diff'], { cwd }).stdout, '');
    assert.fixture(cli(['render', '.'], { cwd }).stdout, rendered);
  });
}

test.run();
