import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { render } from '../../fn/index';
import {
  configMap,
  configText,
  deployment,
  experiment,
  job,
  namespace,
  podOf,
} from '../../fn/testing/builders';
import { freshCheckout } from '../checkout';
import { execute, outputOf } from '../../fn/testing/cli';
import {
  assertMatchesExpectedFolder,
  assertPrintsExpected,
  commandsOf,
  copyOfExample,
  edit,
  EXAMPLES,
  installedEnvironment,
  runExample,
} from '../examples';
import { filesIn, folderWith } from '../../fn/testing/folders';
import { EXECUTABLE, ROOT } from '../../fn/testing/paths';
import { commentsIn, objectsIn, readAll, toYaml } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';

const test = suite('under kpt and kustomize');

const env = installedEnvironment();
const KPT_RENDER = ['fn', 'render', '--allow-exec'];
const KUSTOMIZE_BUILD = ['build', '--enable-alpha-plugins', '--enable-exec', '.'];

function kptPackage(files, configMapData = undefined) {
  const kptfile = {
    apiVersion: 'kpt.dev/v1',
    kind: 'Kptfile',
    metadata: { name: 'p' },
    pipeline: { mutators: [{ exec: 'katib-hydrate', configMap: configMapData }] },
  };
  return folderWith({ ...files, Kptfile: toYaml(kptfile) });
}

test('kpt renders in place, twice alike, with comments kept, and reverts', () => {
  const cwd = join(runExample('kpt').folder, 'package');
  const first = filesIn(cwd);
  outputOf('kpt', KPT_RENDER, { cwd, env });
  assert.equal(filesIn(cwd), first);
  const source = filesIn(join(EXAMPLES, 'kpt', 'package'));
  assert.equal(commentsIn(first['experiment.yaml']), commentsIn(source['experiment.yaml']));

  const copy = folderWith(first);
  rmSync(join(copy, 'Kptfile'));
  assertMatchesExpectedFolder(copy, 'kpt');

  edit(join(cwd, 'experiment.yaml'), '- accuracy=', '- edited=');
  appendFileSync(join(cwd, 'hydrate.yaml'), '  revert: true\n');
  outputOf('kpt', KPT_RENDER, { cwd, env });
  assert.fixture(
    filesIn(cwd)['experiment.yaml'],
    source['experiment.yaml'].replace('- accuracy=', '- edited='),
  );
  assert.fixture(filesIn(cwd)['namespace.yaml'], source['namespace.yaml']);
});

test("kpt fn eval hydrates an Experiment anew, under the package's config", () => {
  const cwd = join(runExample('kpt').folder, 'package');
  appendFileSync(join(cwd, 'hydrate.yaml'), '  collector:\n    registry: mirror.example\n');
  outputOf('kpt', KPT_RENDER, { cwd, env });
  assert.not.match(filesIn(cwd)['experiment.yaml'], 'mirror.example');
  outputOf('kpt', ['fn', 'eval', '--exec', 'katib-hydrate', '--', 'rehydrate=*'], { cwd, env });
  assert.match(filesIn(cwd)['experiment.yaml'], 'mirror.example');
});

test('kpt gives what render gives on every golden case, and agrees with its record', () => {
  for (const [name, input] of Object.entries(filesIn(join(ROOT, 'testdata', 'cases')))) {
    if (!name.endsWith('input.yaml')) continue;
    const cwd = kptPackage({ 'a.yaml': input }, { 'istio.mode': 'wrap' });
    outputOf('kpt', KPT_RENDER, { cwd, env });
    const stored = filesIn(cwd)['a.yaml'];
    const [direct, again] = [input, stored].map((text) =>
      objectsIn(render(text, { set: { 'istio.mode': 'wrap' } }).output),
    );
    assert.equal(again, direct, name);
    assert.ok(
      objectsIn(stored).some(({ metadata }) => metadata.annotations?.['katib-hydrate.dev/applied']),
      name,
    );
  }
});

test('kpt keeps our order on stdout, and handles JSON files and Lists', () => {
  const list = {
    apiVersion: 'v1',
    kind: 'List',
    metadata: { name: 'l' },
    items: [experiment({ metadata: { name: 'listed' } })],
  };
  const cwd = kptPackage({
    'a.json': JSON.stringify(experiment()),
    'b.yaml': toYaml(list, namespace()),
  });
  const objects = objectsIn(outputOf('kpt', [...KPT_RENDER, '-o', 'unwrap'], { cwd, env }));
  assert.equal(
    objects.map(({ kind }) => kind),
    ['Namespace', 'Kptfile', 'Experiment', 'Experiment'],
  );
  assert.equal(
    objects.slice(2).map((object) => podOf(object).spec.initContainers.length),
    [1, 1],
  );
});

test('kpt shows an error, and leaves the files alone', () => {
  const cwd = kptPackage({
    'a.yaml': toYaml(namespace(), experiment({ container: { command: 'train' } })),
  });
  const before = filesIn(cwd);
  const { status, stderr } = execute('kpt', KPT_RENDER, { cwd, env });
  assert.is(status, 1);
  assert.match(stderr, /\[error\].*Experiment\/team\/tune.*command.*must be a list/);
  assert.equal(filesIn(cwd), before);
});

test("the repository's own package renders, and stays clean", () => {
  const cwd = freshCheckout();
  cpSync(EXECUTABLE, join(cwd, 'dist', 'katib-hydrate.js'));
  assert.match(
    execute('kpt', KPT_RENDER, { cwd, env }).stderr,
    /learning-rate[^]*Successfully executed 1 function/,
  );
  assert.is(outputOf('git', ['status', '--porcelain'], { cwd }), '');
});

test('the kustomize example prints what it says, and its output can be piped into render', () => {
  assertPrintsExpected('kustomize');
  const built = readFileSync(join(EXAMPLES, 'kustomize', 'expected.yaml'), 'utf8');
  const config = readFileSync(join(EXAMPLES, 'kustomize', 'hydrate.yaml'), 'utf8');
  assert.equal(readAll(render(built, { config }).output), readAll(built));
});

test('no transformer changes what a lock remembers', () => {
  const cwd = copyOfExample('kustomize');
  appendFileSync(
    join(cwd, 'kustomization.yaml'),
    `namePrefix: prod-
labels: [{pairs: {team: a}, includeSelectors: true}]
images: [{name: ghcr.io/kubeflow/katib/file-metrics-collector, newTag: other}]
`,
  );
  const first = outputOf('sh', ['-ec', commandsOf('kustomize')[0]], { cwd, env });
  appendFileSync(join(cwd, 'hydrate.yaml'), '  istio:\n    mode: wrap\n');
  const { stdout, stderr } = execute('kustomize', KUSTOMIZE_BUILD, { cwd, env });
  assert.fixture(stdout, first);
  assert.match(stderr, 'live-experiment-kept');
});

test('a template is found under a name prefix and a hash suffix, and the warning is shown', () => {
  const cwd = copyOfExample('kustomize');
  const template = {
    trialSpec: undefined,
    configMap: {
      configMapName: 'templates',
      configMapNamespace: 'vision',
      templatePath: 'job.yaml',
    },
  };
  writeFileSync(
    join(cwd, 'experiment.yaml'),
    toYaml(experiment({ template }), configMap('other', {})),
  );
  writeFileSync(join(cwd, 'job.yaml'), toYaml(job()));
  appendFileSync(
    join(cwd, 'kustomization.yaml'),
    'namePrefix: prod-\nconfigMapGenerator:\n  - {name: templates, files: [job.yaml]}\n',
  );
  const { stdout, stderr } = execute('kustomize', KUSTOMIZE_BUILD, { cwd, env });
  assert.match(
    readAll(stdout).find(({ metadata }) => /^prod-templates-\w{10}$/.test(metadata.name)).data[
      'job.yaml'
    ],
    'nativeSidecar',
  );
  assert.match(stderr, 'template-reference-stale');
});

test("a namespace and a prefix do not move Katib's install, where that is only context", () => {
  const cwd = copyOfExample('kustomize');
  const labelsOf = (component) => ({ 'katib.kubeflow.org/component': component });
  const service = {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'katib-db-manager', namespace: 'lab' },
    spec: { selector: labelsOf('db-manager'), ports: [{ port: 6789 }] },
  };
  const install = [service, deployment('katib-controller', 'lab', labelsOf('controller'))];
  for (const { metadata } of install)
    metadata.annotations = { 'config.kubernetes.io/local-config': 'true' };
  writeFileSync(join(cwd, 'katib.yaml'), toYaml(...install));
  edit(join(cwd, 'kustomization.yaml'), '- lock.yaml', '- katib.yaml\nnamePrefix: prod-');
  const { stdout, stderr } = execute('kustomize', KUSTOMIZE_BUILD, { cwd, env });
  assert.match(stdout, '-s-db=katib-db-manager.lab:6789');
  assert.match(stdout, 'katib.kubeflow.org/metrics-collector-injection: enabled');
  assert.is(stderr, '');
});

test('one setting moves the collector to a mirror, which `images` comes too early to do', () => {
  const cwd = copyOfExample('kustomize');
  appendFileSync(join(cwd, 'hydrate.yaml'), '  collector:\n    registry: mirror.example/ghcr\n');
  appendFileSync(
    join(cwd, 'kustomization.yaml'),
    'images:\n  - {name: docker.io/library/busybox, newName: mirror.example/busybox}\n',
  );
  assert.equal(outputOf('kustomize', KUSTOMIZE_BUILD, { cwd, env }).match(/(?<=image: ).*/g), [
    'mirror.example/busybox:1.37',
    'mirror.example/ghcr/kubeflow/katib/file-metrics-collector:v0.19.0',
  ]);
});

test(`kubectl kustomize runs it as a legacy plugin, installed as the manual says`, () => {
  const cwd = copyOfExample('kustomize');
  const config = configText({ namespaces: [{ name: 'vision', istio: 'enabled' }] });
  writeFileSync(join(cwd, 'hydrate.yaml'), config);
  const page = readFileSync(join(ROOT, 'docs', 'routes.md'), 'utf8');
  const [, commands] = /## kubectl kustomize.*?```sh\n(.*?)```/s.exec(page);
  const home = {
    HOME: folderWith(),
    XDG_CONFIG_HOME: undefined,
    KUSTOMIZE_PLUGIN_HOME: undefined,
  };
  const stdout = outputOf('sh', ['-ec', commands], { cwd, env: { ...env, ...home } });

  edit(join(cwd, 'kustomization.yaml'), /transformers:.*/s, '');
  const built = outputOf('kubectl', ['kustomize', '.'], { cwd, env });
  const specsIn = (text) => objectsIn(text).map(({ spec, metadata }) => [spec, metadata.labels]);
  assert.equal(specsIn(stdout), specsIn(render(built, { config }).output));
});

test.run();
