import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { configText, deployment, experiment, namespace } from '../../testing/builders';
import { cli } from '../../testing/cli';
import { filesIn, folderWith } from '../../testing/folders';
import { objectsIn, toYaml } from '../../testing/second-reader';
import { suite } from '../../testing/suite';
import { readPaths } from './inputs';

const test = suite('searching folders');

const SWEEP = toYaml(experiment(), namespace());
const CHART = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: chart\n',
  'chart/templates/sweep.yaml': '{{- if .Values.on }}\napiVersion: v1\nkind: Pod\n{{- end }}\n',
  'chart/templates/static.yaml': toYaml(namespace('static')),
};
const kindsIn = (text) => objectsIn(text).map(({ kind }) => kind);

/** The files that a search reads, and the messages about built folders, with no temporary path. */
function search(files, paths, exclude = []) {
  const cwd = folderWith(files);
  const short = (text) => text.replaceAll(`${cwd}/`, '');
  const built = [];
  const onNeedsBuild = ({ message }) => built.push(short(message));
  const inputs = readPaths(
    paths.map((path) => `${cwd}/${path}`),
    { exclude, onNeedsBuild },
  );
  return { read: inputs.map(({ name }) => short(name)), built: built.join('\n') };
}

const app = (kustomization, name = 'kustomization.yaml') => ({
  [`app/${name}`]: kustomization,
  'app/sweep.yaml': SWEEP,
  'app/hydrate.yaml': configText(),
  'app/more/role.yaml': toYaml(namespace('more')),
  'app/odd.txt': SWEEP,
  'app/.hidden/a.yaml': SWEEP,
  'base/a.yaml': SWEEP,
});

test('a kustomization that only lists its own files, or runs our config, is plain', () => {
  for (const text of [
    'resources: [sweep.yaml, ./more]',
    'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nbases: [more/]',
    'resources: [sweep.yaml]\ntransformers: [hydrate.yaml]',
    'resources: [sweep.yaml]\npatches: []\nnamespace:\nsortOptions: {order: fifo}',
    'apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec: {path: ./a}',
    '# nothing yet',
  ]) {
    const { read, built } = search(app(text), ['app']);
    assert.equal([built, read.length], ['', 4], text);
  }
});

test('one that changes objects, or lists what the search does not find, needs a build', () => {
  for (const [text, reason, name] of [
    ['namespace: a', 'changes objects with namespace'],
    ['images: [{name: a, newTag: b}]', 'changes objects with images', 'kustomization.yml'],
    ['components: [more]', 'changes objects with components', 'Kustomization'],
    ['transformers: [sweep.yaml]', 'changes objects with transformers'],
    ['resources: [../base]', 'lists ../base,'],
    ['resources: [https://example.invalid/base]', 'lists https:'],
    ['resources: [odd.txt]', 'lists odd.txt,'],
    ['resources: [.hidden]', 'lists .hidden,'],
    ['resources: [', 'may change objects (Invalid YAML: '],
  ]) {
    const { read, built } = search(app(text, name), ['app']);
    assert.equal(read, [], text);
    assert.match(built, `This kustomization ${reason}`);
    assert.match(built, '`kustomize build app`');
  }
  assert.is(search(app('resources: [../base]'), ['app', 'base']).built, '');
});

test('a chart needs a build, whichever part of it is named', () => {
  for (const path of ['chart', 'chart/templates', 'chart/templates/sweep.yaml'])
    assert.match(search(CHART, [path]).built, '`helm template chart`');
  assert.is(search(CHART, ['chart/templates/static.yaml']).built, '');
  const umbrella = { "it's/Chart.yaml": 'dependencies: [{name: a}]' };
  assert.match(search(umbrella, ["it's"]).built, String.raw`helm template 'it'\''s'`);
});

test('--exclude takes a name, or a path from the searched folder', () => {
  const files = { 'a/one.yaml': '', 'a/b/two.yaml': '', 'a/b/c/two.json': '' };
  const read = (...globs) => search(files, ['a'], globs).read;
  assert.equal(read('b/'), ['a/one.yaml']);
  assert.equal(read('*.yaml'), ['a/b/c/two.json']);
  assert.equal(read('./b/*.yaml', '**/c/**'), ['a/one.yaml']);
  assert.equal(search(files, ['a/one.yaml'], ['one.*']).read, []);
  assert.is(search(app('namespace: a'), ['app'], ['kustomization.yaml']).read.length, 3);
});

test('render refuses a built folder anywhere in its input; check says so and goes on', () => {
  const swagger = JSON.stringify({ definitions: { Pod: { apiVersion: {}, kind: {} } } });
  const cwd = folderWith({ ...CHART, 'plain/sweep.yaml': SWEEP, 'swagger.json': swagger });
  const refused = cli(['render', '.'], { cwd });
  assert.equal([refused.status, refused.stdout], [1, '']);
  assert.match(refused.stderr, /^chart\/Chart.yaml: error: .*`helm template .\/chart`/);
  assert.equal(kindsIn(cli(['render', '.', '--exclude', 'chart'], { cwd }).stdout), [
    'Namespace',
    'Experiment',
  ]);
  const checked = cli(['check', '.'], { cwd });
  assert.is(checked.status, 0);
  assert.match(checked.stdout, /^Experiment team\/tune +istio: [^]*info: .*\[built-folder\]/);
  const { status, stdout } = cli(['check', 'chart', '--format', 'json'], { cwd });
  assert.equal(
    [status, JSON.parse(stdout).findings.map(({ code }) => code)],
    [1, ['built-folder']],
  );
});

test('a broken object in a folder is an error, and nothing is written or removed', () => {
  const object = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n';
  for (const broken of [
    `${object.replace(/^(?=.)/gm, '  ')}data: {}\n`,
    `${object}---\ndata: {a: b}\n`,
    `- ${object.replace(/\n(?=.)/g, '\n  ')}`,
    'apiVersion:v1\nkind:ConfigMap\n',
  ]) {
    const cwd = folderWith({ 'in/a.yaml': object, 'in/sweep.yaml': SWEEP });
    cli(['render', 'in', '-o', 'out'], { cwd });
    const before = filesIn(join(cwd, 'out'));
    writeFileSync(join(cwd, 'in/a.yaml'), broken);
    const { status, stderr } = cli(['render', 'in', '-o', 'out'], { cwd });
    assert.equal([status, filesIn(join(cwd, 'out'))], [1, before], broken);
    assert.match(stderr, /^in\/a.yaml:\d+: error/);
  }
});

test('YAML of another sort is left out, even if it is broken or holds an object deep down', () => {
  const cwd = folderWith({
    'sweep.yaml': SWEEP,
    'values.yaml': 'a: [\n',
    'patch.yaml': '- {op: add, path: /a, value: {apiVersion: v1, kind: Pod}}\n',
  });
  assert.equal(kindsIn(cli(['render', '.'], { cwd }).stdout), ['Namespace', 'Experiment']);
});

test('bytes that are not UTF-8 are refused, and never replaced', () => {
  const input = Buffer.from(`# café\n${SWEEP}`, 'latin1');
  assert.match(cli(['render'], { input }).stderr, /^stdin: error: .*save the file as UTF-8/);
});

test('revert reads the files of an overlay as they are', () => {
  const cwd = folderWith(app('namespace: a'));
  for (const command of [['revert'], ['render', '--set', 'revert=true']])
    assert.is(kindsIn(cli([...command, 'app'], { cwd }).stdout).length, 3);
});

test('an earlier render is left out beside its source, and read beside anything else', () => {
  const cwd = folderWith({
    'source/sweep.yaml': SWEEP,
    'deploy/app.yaml': toYaml(deployment('app', 'team', { a: 'b' })),
  });
  cli(['render', 'source', '-o', 'deploy/out', '--layout', 'config-sync'], { cwd });
  const { stdout, stderr } = cli(['render', '.'], { cwd });
  assert.equal(kindsIn(stdout), ['Namespace', 'Deployment', 'Experiment']);
  assert.match(stderr, /^deploy\/out: warning: /);
  assert.match(stderr, 'earlier-render-ignored');
  assert.is(cli(['check', '.'], { cwd }).status, 0);
  const alone = cli(['render', 'deploy'], { cwd });
  assert.equal([kindsIn(alone.stdout).length, alone.stderr], [4, '']);
});

test('so is one whose Experiment has a hashed name', () => {
  const cwd = folderWith({ 'sweep.yaml': toYaml(experiment()) });
  cli(['render', '.', '-o', 'out', '--set', 'names.hashSuffix=true'], { cwd });
  assert.equal(kindsIn(cli(['render', '.'], { cwd }).stdout), ['Experiment']);
});

test('one that is named loses no object for sharing another, nor does one beside context', () => {
  const annotations = { 'config.kubernetes.io/local-config': 'true' };
  const local = { ...namespace(), metadata: { ...namespace().metadata, annotations } };
  const cwd = folderWith({
    'source/sweep.yaml': SWEEP,
    'shared/team.yaml': toYaml(namespace()),
    'deploy/team.yaml': toYaml(local),
  });
  cli(['render', 'source', '-o', 'deploy/out'], { cwd });
  const kinds = (...paths) => kindsIn(cli(['render', ...paths], { cwd }).stdout);
  assert.equal(kinds('shared', 'deploy/out/'), ['Namespace', 'Namespace', 'Experiment']);
  assert.equal(kinds('source', 'deploy/out'), ['Namespace', 'Experiment']);
  assert.equal(kinds('deploy'), ['Namespace', 'Experiment']);
});

test('--allow-empty accepts no objects, but no bad config, and empties a folder', () => {
  const cwd = folderWith();
  const { status, stdout } = cli(['render', '--allow-empty'], { input: '---\n# off\n' });
  assert.equal([status, stdout], [0, '']);
  assert.is(cli(['check', '--allow-empty', '--set', 'istio.mode=x']).status, 1);
  cli(['render', '-o', '.'], { cwd, input: SWEEP });
  cli(['render', '-o', '.', '--allow-empty'], { cwd });
  assert.equal(Object.keys(filesIn(cwd)), ['.katib-hydrate-files']);
});

test.run();
