/** The plugin's command and the health check, each run as Argo CD would run it. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { execute, outputOf } from '../../fn/testing/cli';
import {
  copyOfExample,
  EXAMPLES,
  hydrationIn,
  installedEnvironment,
  SAVED_COLLECTOR,
  SAVED_KATIB_CONFIG,
} from '../examples';
import { folderWith } from '../../fn/testing/folders';
import { ROOT } from '../../fn/testing/paths';
import { objectsIn, readAll } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';

const test = suite('for Argo CD');

const read = (name) => readFileSync(join(EXAMPLES, 'argocd', name), 'utf8');
const { command, args } = readAll(read('plugin.yaml'))[0].spec.generate;
const [plain, overlay, chart] = readAll(read('applications.yaml'));

function generate({ metadata, spec }, cwd = join(ROOT, spec.source.path), more = {}) {
  const own = (spec.source.plugin?.env ?? []).map(({ name, value }) => [
    `ARGOCD_ENV_${name}`,
    value,
  ]);
  const env = {
    ...installedEnvironment(),
    ARGOCD_APP_NAME: metadata.name,
    ARGOCD_APP_NAMESPACE: spec.destination.namespace,
    KUBE_VERSION: '1.34.3',
    KUBE_API_VERSIONS: 'v1,batch/v1',
    ...Object.fromEntries(own),
    ...more,
  };
  return execute(command[0], [...command.slice(1), ...args], { cwd, env });
}
const copyOfChart = () => join(copyOfExample('helm'), 'chart');

test("the plugin's script passes shellcheck", () => {
  assert.is(outputOf('shellcheck', ['--shell=sh', '-'], { input: args[0] }), '');
});

test('a plain folder is rendered', () => {
  assert.fixture(generate(plain).stdout, read('expected.yaml'));
});

test('a keep.yaml stops the render, since a hashed name that it lacks would change', () => {
  const cwd = join(copyOfExample('argocd'), 'app');
  cpSync(join(cwd, 'experiment.yaml'), join(cwd, 'keep.yaml'));
  const { status, stdout, stderr } = generate(plain, cwd);
  assert.equal([status, stdout], [1, '']);
  assert.match(stderr, 'Replace it with a lock');
});

test("an overlay is built, with its base's objects", () => {
  const { stdout } = generate(overlay);
  assert.equal(hydrationIn(stdout), { 'margin-prod': true });
  const [namespace, experiment] = objectsIn(stdout);
  assert.is(namespace.metadata.labels['istio-injection'], 'enabled');
  assert.equal([experiment.metadata.namespace, experiment.spec.maxTrialCount], ['ranking-prod', 6]);
});

test("a chart is built with the Application's name, namespace and values, hooks included", () => {
  const { stdout } = generate(chart);
  assert.equal(hydrationIn(stdout), { 'speech-warmup': true });
  const [{ metadata, spec }] = objectsIn(stdout);
  assert.equal([metadata.namespace, spec.maxTrialCount], ['speech', 4]);
  const elsewhere = { ARGOCD_APP_NAME: 'team_asr', ARGOCD_ENV_VALUES: undefined };
  assert.equal(hydrationIn(generate(chart, undefined, elsewhere).stdout), {
    'asr-warmup': true,
    'asr-smoke': true,
  });
});

test("a chart's dependencies are built, and one with everything turned off is empty", () => {
  const cwd = copyOfChart();
  cpSync(cwd, join(cwd, '..', 'library'), { recursive: true });
  writeFileSync(join(cwd, 'values-prod.yaml'), 'off: true\n');
  writeFileSync(join(cwd, 'values.yaml'), '');
  const empty = generate(chart, cwd);
  assert.equal([empty.status, empty.stdout], [0, '']);

  writeFileSync(join(cwd, 'templates', 'sweeps.yaml'), '');
  appendFileSync(
    join(cwd, 'Chart.yaml'),
    'dependencies:\n  - {name: sweeps, alias: inner, version: 1.0.0, repository: file://../library}\n',
  );
  assert.equal(hydrationIn(generate(chart, cwd).stdout), {
    'speech-warmup': true,
    'speech-smoke': true,
  });
});

/** Serves a folder on the loopback, from a process of its own, since the plugin is run synchronously. */
async function serving(folder, use) {
  const args = ['-u', '-m', 'http.server', '--bind', '127.0.0.1', '0'];
  const server = spawn('python3', args, { cwd: folder, stdio: ['ignore', 'pipe', 'ignore'] });
  try {
    const [greeting] = await once(server.stdout, 'data', { signal: AbortSignal.timeout(60_000) });
    use(`http://127.0.0.1:${/port (\d+)/.exec(greeting)[1]}`);
  } finally {
    server.kill();
  }
}

test('so are those of a Chart.lock, from an HTTP repository that Helm has not been told of', async () => {
  const repository = folderWith();
  const helm = (cwd, ...words) => outputOf('helm', words, { cwd, env: installedEnvironment() });
  helm(repository, 'package', copyOfChart());
  helm(repository, 'repo', 'index', '.');
  await serving(repository, (url) => {
    const cwd = copyOfChart();
    writeFileSync(join(cwd, 'templates', 'sweeps.yaml'), '');
    const dependency = `{name: sweeps, alias: inner, version: 1.0.0, repository: "${url}"}`;
    appendFileSync(join(cwd, 'Chart.yaml'), `dependencies:\n  - ${dependency}\n`);
    helm(cwd, 'dependency', 'update');
    rmSync(join(cwd, 'charts'), { recursive: true });
    const { stdout, stderr } = generate(chart, cwd);
    assert.equal(hydrationIn(stdout), { 'speech-warmup': true, 'speech-smoke': true }, stderr);
  });
});

test('a saved katib-config is read beside plain files, a kustomization or a chart', () => {
  const ofOverlay = join(copyOfExample('ci'), 'overlays', 'prod');
  for (const [application, cwd] of [
    [plain, join(copyOfExample('argocd'), 'app')],
    [overlay, ofOverlay],
    [chart, copyOfChart()],
  ]) {
    writeFileSync(join(cwd, 'katib-config.yaml'), SAVED_KATIB_CONFIG);
    const { stdout } = generate(application, cwd);
    assert.match(stdout, SAVED_COLLECTOR);
    assert.not.match(stdout, 'name: katib-config');
  }
});

test('a failed build, or values from outside the chart, print nothing to prune by', () => {
  const config = { 'hydrate.yaml': read('app/hydrate.yaml') };
  const results = [
    generate(overlay, folderWith({ ...config, 'kustomization.yaml': 'resources: [gone.yaml]' })),
    ...[
      'gone.yaml',
      '../chart/values.yaml',
      `values.yaml,${join(copyOfChart(), 'values.yaml')}`,
    ].map((values) => generate(chart, undefined, { ARGOCD_ENV_VALUES: values })),
  ];
  for (const { status, stdout } of results) assert.equal([status, stdout], [1, '']);
});

const [HEALTH_CHECK] = Object.values(readAll(read('health-patch.yaml'))[0].data);

function toLua(value) {
  if (typeof value !== 'object') return JSON.stringify(value);
  const entries = Object.entries(value).map(
    ([key, item]) => (Array.isArray(value) ? '' : `${key} = `) + toLua(item),
  );
  return `{${entries.join(', ')}}`;
}

/** Argo CD runs Lua 5.1, and by default without the string and math libraries. */
function healthOf(obj) {
  const input = `local check = assert(loadstring([==[${HEALTH_CHECK}]==]))
    setfenv(check, {obj = ${toLua(obj)}, ipairs = ipairs, pairs = pairs, table = table})
    getmetatable("").__index = nil
    local health = check()
    io.write(health.status, ": ", health.message)`;
  return outputOf('lua5.1', ['-'], { input });
}

/** Each condition but the last no longer holds, except Created, which always does. */
const after = (types, counts = {}) => ({
  status: {
    ...counts,
    conditions: ['Created', ...types].map((type) => ({
      type,
      status: type === 'Created' || type === types.at(-1) ? 'True' : 'False',
      message: `It is ${type}`,
    })),
  },
});

for (const [what, obj, health] of [
  ['one that Katib has yet to see', {}, /^Progressing: 0 of 0 /],
  [
    'a running one',
    after(['Running'], { trials: 3, trialsFailed: 1 }),
    /^Progressing: .* 1 failed/,
  ],
  [
    'one that succeeded despite a failed trial',
    after(['Running', 'Succeeded'], { trials: 3, trialsSucceeded: 2, trialsFailed: 1 }),
    /^Healthy: 2 of 3 /,
  ],
  [
    'one whose trials were all stopped early',
    after(['Running', 'Succeeded'], { trials: 2, trialsEarlyStopped: 2 }),
    /^Healthy: 2 of 2 /,
  ],
  [
    'a failed one',
    after(['Running', 'Failed'], { trials: 3, trialsSucceeded: 1, trialsFailed: 2 }),
    /^Degraded: It is Failed: 1 of 3 /,
  ],
  [
    'one that Katib calls a success, though no trial has metrics',
    after(['Running', 'Succeeded'], { trials: 3, trialsFailed: 1, trialMetricsUnavailable: 2 }),
    /^Degraded: No trial gave a result: .* 2 lost/,
  ],
  [
    'one that was resumed',
    after(['Succeeded', 'Restarting'], { trials: 3, trialsSucceeded: 3 }),
    /^Progressing: /,
  ],
])
  test(`the health of ${what}`, () => assert.match(healthOf(obj), health));

test.run();
