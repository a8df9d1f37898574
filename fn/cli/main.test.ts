import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { render } from '../index';
import { configMap, configText, experiment, namespace, resourceList } from '../testing/builders';
import { cli, execute } from '../testing/cli';
import { folderWith } from '../testing/folders';
import { EXECUTABLE } from '../testing/paths';
import { objectsIn, readAll, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('the executable');

const INPUT = toYaml(experiment(), namespace());
const FAULTY = toYaml(experiment({ spec: { maxTrialCount: 0 } }), namespace());
const kindsIn = (text) => objectsIn(text).map(({ kind }) => kind);

const BAD_INPUT = [
  ['empty-input', [], ''],
  ['empty-input', ['render'], '# nothing\n'],
  ['empty-input', ['render'], configText()],
  ['invalid-yaml', [], 'kind: ResourceList\nitems:\n- a: [\n'],
  ['invalid-yaml', ['render'], Buffer.from('a: caf\xe9\n', 'latin1')],
  ['not-a-resource-list', [], toYaml(namespace())],
  ['not-a-resource-list', [], INPUT],
  ['unreadable-input', ['render', 'nowhere.yaml'], ''],
  ['invalid-config', ['render', '--set', 'istio.mode=x'], INPUT],
  ['invalid-config', ['render'], `${INPUT}---\n${configText()}---\n${configText()}`],
  ['wrong-shape', ['render'], toYaml(experiment({ pod: { containers: 'a' } }))],
  [
    'edit-failed',
    ['render'],
    `${INPUT}  labels:\n    note: |+\n      a\n    katib.kubeflow.org/metrics-collector-injection: enabled\n\n    more: x\n---\n${configText({ namespaces: [{ name: 'team', katib: false }] })}`,
  ],
];
for (const [code, args, input] of BAD_INPUT) {
  test(`${code} from "${args.join(' ')}" is one message, exit 1 and no output`, () => {
    const { status, stdout, stderr } = cli(args, { input });
    assert.equal([status, stdout], [1, '']);
    assert.match(
      stderr,
      new RegExp(`^[^:\n]+(:\\d+)?: error: .* \\[${code}\\]\n(  in: .*\n)?  fix: .*\n$`),
    );
  });
}

test('bad usage exits 2', () => {
  const cwd = folderWith({ 'a.yaml': INPUT });
  for (const args of [
    ['rendre'],
    ['a.yaml'],
    ['render', '--nope'],
    ['render', '--set', 'a'],
    ['render', '--config'],
    ['check', '--diff'],
    ['render', '--layout', 'flat'],
    ['explain', 'nope'],
  ]) {
    const { status, stdout, stderr } = cli(args, { cwd });
    assert.equal([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, /^katib-hydrate: .*\nTry/);
  }
});

test('--help, --version and explain', () => {
  assert.match(cli(['render', '--help']).stdout, 'Examples:');
  assert.match(cli(['--version']).stdout, /^\d+\.\d+\.\d+\n$/);
  assert.match(cli(['explain', 'trial-counts']).stdout, /Why: .*\nFix: /);
  assert.match(
    cli(['explain', 'trial-counts']).stdout,
    /\(warning or error\)[^]*It is an error when /,
  );
  assert.match(cli(['explain']).stdout, /^internal-error +error/m);
});

test('as a function it warns on stderr, and needs to read no file', () => {
  const permission = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission';
  const { status, stdout, stderr } = execute(
    process.execPath,
    [permission, `--allow-fs-read=${EXECUTABLE}`, EXECUTABLE],
    { input: resourceList(readAll(FAULTY)) },
  );
  assert.is(status, 0);
  assert.equal(
    readAll(stdout)[0].items.map(({ kind }) => kind),
    ['Namespace', 'Experiment'],
  );
  assert.match(stderr, /warning: .*\[trial-counts\]/);
  assert.not.match(stderr, 'info');
});

test('as a function it gives the items back unchanged on an error', () => {
  const input = resourceList(readAll(INPUT), configMap('c', { 'istio.mod': 'wrap' }));
  const { status, stdout } = cli([], { input });
  assert.is(status, 1);
  assert.ok(stdout.startsWith(`${input}results:\n`));
});

test('the output is the same in any locale and time zone', () => {
  assert.is(
    cli(['render'], { input: INPUT, env: { LC_ALL: 'tr_TR.UTF-8', TZ: 'Asia/Tokyo' } }).stdout,
    render(INPUT).output,
  );
});

test('a folder is searched for manifests, its config is used, and other files are passed over', () => {
  const cwd = folderWith({
    'a/e.yml': toYaml(experiment()),
    'n.json': JSON.stringify(namespace()),
    'config.yaml': configText({ istio: { mode: 'ambient' } }),
    'kustomization.yaml': 'resources: [n.json]\n',
    'Chart.yaml': 'apiVersion: v2\nname: chart\n',
    'values.yaml': 'a: {{ broken\n',
    '.github/ci.yaml': INPUT,
    'notes.txt': INPUT,
  });
  const { stdout, stderr } = cli(['render', '.'], { cwd });
  assert.equal([kindsIn(stdout), stderr], [['Namespace', 'Experiment'], '']);
  assert.match(stdout, 'dataplane-mode: ambient');
  const { findings } = JSON.parse(cli(['check', '.', '--format', 'json'], { cwd }).stdout);
  assert.equal(
    findings.filter(({ code }) => code === 'file-ignored').map(({ file }) => file),
    ['Chart.yaml', 'kustomization.yaml', 'values.yaml'],
  );
});

test('UTF-16 gives the same result as UTF-8', () => {
  const little = Buffer.from(`\ufeff# é\n${INPUT}`, 'utf16le');
  for (const input of [little, Buffer.from(little).swap16()])
    assert.is(cli(['render'], { input }).stdout, render(`# é\n${INPUT}`).output);
});

test('the legacy plugin form keeps local config for the steps after it', () => {
  const cwd = folderWith({ 'plugin-config': configText({ istio: { mode: 'disabled' } }) });
  const local = configMap(
    'local',
    {},
    { annotations: { 'config.kubernetes.io/local-config': 'true' } },
  );
  const { stdout } = cli(['plugin-config'], { cwd, input: `${INPUT}---\n${toYaml(local)}` });
  assert.equal(kindsIn(stdout), ['Namespace', 'ConfigMap', 'Experiment']);
  assert.match(stdout, 'sidecar.istio.io/inject: "false"');
});

test('--diff shows the changes at their lines in the file, and nothing once hydrated', () => {
  const cwd = folderWith({ 'a.yaml': toYaml(namespace('other'), namespace(), experiment()) });
  assert.match(
    cli(['render', 'a.yaml', '--diff'], { cwd }).stdout,
    /^--- a.yaml\n\+\+\+ a.yaml\n@@ -7,12 \+7,18 @@\n kind: Namespace\n metadata:\n {3}name: team\n\+ {2}labels:/,
  );
  assert.is(cli(['render', '--diff'], { input: render(INPUT).output }).stdout, '');
});

test('check exits 1 on a warning, in each format', () => {
  const cwd = folderWith({ 'a,b.yaml': FAULTY, 'good.yaml': INPUT });
  const report = (format) => cli(['check', 'a,b.yaml', '--format', format], { cwd });
  assert.match(
    report('text').stdout,
    /^a,b.yaml:\d+: warning: .*\n {2}in: {2}Experiment team\/tune, spec.maxTrialCount\n {2}fix: .*\n.*: info: [^]*\n\n0 errors, 1 warning, 1 info\n$/m,
  );
  assert.match(
    report('github').stdout,
    /^::warning file=a%2Cb.yaml,line=\d+,title=trial-counts::Experiment team\/tune/m,
  );
  assert.equal(JSON.parse(report('json').stdout).summary, { error: 0, warning: 1, info: 2 });
  assert.equal([report('text').status, cli(['check', 'good.yaml'], { cwd }).status], [1, 0]);
});

test('check parses what render passes through', () => {
  const input = `${toYaml(configMap('a', { b: 'c' }))}  b: d\n`;
  assert.equal([cli(['render'], { input }).status, cli(['check'], { input }).status], [0, 1]);
});

test('check --against fails an Experiment whose immutable spec would change', () => {
  const cwd = folderWith({ 'live.yaml': render(INPUT).output });
  const codes = (parts, ...args) => {
    const { stdout } = cli(['check', '--against', 'live.yaml', '--format', 'json', ...args], {
      cwd,
      input: toYaml(experiment(parts), namespace()),
    });
    return JSON.parse(stdout).findings.flatMap(({ severity, code, field }) =>
      severity === 'info' ? [] : [[code, field]],
    );
  };
  assert.equal(
    codes({ spec: { maxTrialCount: 9, resumePolicy: 'Never' }, template: { retain: false } }),
    [],
  );
  assert.equal(codes({ metadata: { name: 'new' } }, '--set', 'istio.mode=wrap'), []);
  assert.equal(codes({ container: { image: 'trainer:2' } }), [
    [
      'live-experiment-changed',
      'spec.trialTemplate.trialSpec.spec.template.spec.containers[0].image',
    ],
  ]);
});

test('text from the input cannot act on a terminal or a CI log', () => {
  const input = toYaml(experiment({ metadata: { name: '\x1b[2J\n::error::x\u202e%0A' } }));
  for (const format of ['text', 'github', 'json']) {
    const { stdout } = cli(['check', '--format', format], { input });
    assert.not.match(stdout.replaceAll('\n', ''), /[\p{Cc}\u202e]/u);
    assert.not.match(stdout, /^::error::x/m);
  }
});

const LARGE = toYaml(configMap('large', { text: 'x' })).replace(
  'text: x',
  `text: ${'x'.repeat(5e6)}`,
);

test('large output to a slow pipe is whole', async () => {
  const child = spawn(process.execPath, [EXECUTABLE, 'render']);
  child.stdin.end(LARGE);
  await once(child.stdout, 'readable');
  await new Promise((resolve) => setTimeout(resolve, 200));
  assert.is(Buffer.concat(await child.stdout.toArray()).toString(), LARGE);
});

test('a closed pipe is an error, and no stack trace', async () => {
  const child = spawn(process.execPath, [EXECUTABLE, 'render']);
  child.stdout.destroy();
  child.stdin.end(LARGE);
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
  assert.is(status, 1);
  assert.match(stderr.join(''), /^stdout: error: .*\n {2}fix: .*\n$/);
});

test('the bundle stands alone, and loads nothing that reaches a network', () => {
  const source = readFileSync(EXECUTABLE, 'utf8');
  const required = new Set(
    Array.from(source.matchAll(/require\("([^"]+)"\)/g), ([, name]) => name),
  );
  assert.equal([...required].filter(isBuiltin).sort(), ['node:fs', 'node:path', 'node:util']);
  const cwd = folderWith({ 'alone.js': source });
  assert.is(
    execute(process.execPath, [join(cwd, 'alone.js'), 'render'], { input: INPUT }).stdout,
    render(INPUT).output,
  );
});

test.run();
