import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { EVENTS_COLLECTOR_SCRIPT, FILE_COLLECTOR_SCRIPT } from '../../fn/policy/collector';
import { WRAPPER_SCRIPT } from '../../fn/policy/wrapper';
import { collectorScript } from '../../fn/scripts/collector';
import { quoted } from '../../fn/scripts/shell';
import { wrapperScript } from '../../fn/scripts/wrapper';
import { outputOf } from '../../fn/testing/cli';
import { folderWith } from '../../fn/testing/folders';
import { expand } from '../models/kubernetes';
import { suite } from '../../fn/testing/suite';
import { ALL_SHELLS, imagePath } from '../shell/images';

const test = suite('generated shell');

const EXACT = { kind: 'exact' };
const stepsFor = (port, { seconds = 5, onTimeout = 'fail', onFailure = true } = {}) => ({
  wait: { port, seconds, onTimeout },
  quit: { port, onFailure },
});

const WRAPPER = {
  invocation: EXACT,
  viaEnvironment: [],
  markerFolders: [],
  primaryLabels: [],
  restoredVariables: [],
};

function everyForm() {
  const place = { path: "/it's a/log", folder: "/it's a", stateFolder: '/state' };
  const handovers = ['output', 'file', 'events'].flatMap((format) =>
    [0, 1, 2, 3, 4].map((variant) => ({
      ...place,
      format,
      isSidecar: variant > 1,
      isWrapped: variant < 4 || format === 'output',
      mayUseWholeOutput: variant === 0,
      restartsInPlace: variant % 2 === 1,
      hasRestartRules: variant === 0,
      isSidecarRestartHarmless: variant % 2 === 0,
      timeoutSeconds: 9,
      messagePath: '/a b',
    })),
  );
  const wrapper = {
    ...WRAPPER,
    proxy: stepsFor(1),
    markerFolders: ["/it's a"],
    primaryLabels: [{ variable: 'LABEL', value: 'a' }],
    restoredVariables: [{ variable: 'HOLDER', name: 'a.b' }],
    earlyStopping: { folders: ["/it's a"], databasePort: 1 },
  };
  const script = { invocation: { kind: 'script', ownShell: 'bash' }, collectsLastCommand: true };
  return [
    WRAPPER_SCRIPT,
    FILE_COLLECTOR_SCRIPT,
    EVENTS_COLLECTOR_SCRIPT,
    ...handovers.map(collectorScript),
    ...[undefined, ...handovers].map((handover) => wrapperScript({ ...wrapper, handover })),
    wrapperScript({ ...wrapper, ...script, proxy: {}, handover: handovers[0] }),
    ...[{}, { invocation: { kind: 'words' } }, script].flatMap((reading) => [
      wrapperScript({
        ...wrapper,
        ...reading,
        proxy: stepsFor(1, { onTimeout: 'continue', onFailure: false }),
      }),
      ...[[], [0]].map((viaEnvironment) =>
        wrapperScript({ ...wrapper, ...reading, isRewritten: true, viaEnvironment }),
      ),
    ]),
  ];
}

test('every form is clean under shellcheck', () => {
  // A trap whose words are expanded when it is set is meant.
  assert.is(shellcheck(everyForm(), '--exclude=SC2064'), '');
});

test('no form has text that Flux, Kubernetes, Argo or Tekton would replace', () => {
  const replaced = /\$\{|\$\$|\{\{|\$\([\w.-]+\)/;
  assert.equal(
    everyForm().filter((script) => replaced.test(script)),
    [],
  );
});

test("a path of the user's stays text", () => {
  const path = `/a b/'; $(HOME) $$ \`id\` "*"\n#`;
  const script = expand(`printf %s ${quoted(path)}`, { HOME: "'; exit 9; '" });
  assert.is(outputOf('sh', ['-c', script]), path);
});

function shellcheck(scripts, ...flags) {
  const folder = folderWith(Object.fromEntries(scripts.entries()));
  const files = [...scripts.keys()].map((name) => join(folder, String(name)));
  return outputOf('shellcheck', ['--shell=sh', '--format=gcc', ...flags, ...files]);
}

/** Runs a wrapped command against a proxy that is ready from its nth probe on. */
async function runAgainstProxy(
  path,
  command,
  { readyAt = 2, onStart = () => {}, ...options } = {},
) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    response.writeHead(request.method === 'POST' || requests.length >= readyAt ? 200 : 503).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  // A client that honoured these would ask this same server for an absolute URL, which would show.
  const proxy = `http://127.0.0.1:${port}`;
  const env = { PATH: path, http_proxy: proxy, HTTP_PROXY: proxy, ALL_PROXY: proxy };
  const steps = stepsFor(port, options);
  const text = wrapperScript({ ...WRAPPER, proxy: steps });
  const child = spawn('sh', ['-c', text, 'name', 'sh', '-c', command], { env });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (data) => (output[name] += data));
  child.stdout.once('data', () => onStart(child));
  const [status] = await once(child, 'close');
  server.close();
  return { status, ...output, requests };
}

const [READY, QUIT] = ['GET /healthz/ready', 'POST /quitquitquit'];

for (const client of ['curl', 'wget', 'wget=busybox', 'python3', 'bash']) {
  test(`with only ${client}, each shell waits, runs, quits and keeps the exit code`, async () => {
    const results = await Promise.all(
      ALL_SHELLS.map((shell) => runAgainstProxy(imagePath(shell, [client]), 'echo ran; exit 7')),
    );
    for (const result of results)
      assert.equal(result, {
        status: 7,
        stdout: 'ran\n',
        stderr: '',
        requests: [READY, READY, QUIT],
      });
  });
}

test('a container that will restart quits the proxy only on success', async () => {
  const run = async (command) =>
    (await runAgainstProxy(imagePath('dash', ['curl']), command, { readyAt: 1, onFailure: false }))
      .requests;
  assert.equal([await run('exit 1'), await run('exit 0')], [[READY], [READY, QUIT]]);
});

test('a timeout says so, and fails or goes on', async () => {
  for (const [onTimeout, expected] of [
    ['fail', [1, '']],
    ['continue', [0, 'ran\n']],
  ]) {
    const { status, stdout, stderr } = await runAgainstProxy(
      imagePath('dash', ['curl']),
      'echo ran',
      { readyAt: 99, seconds: 1, onTimeout },
    );
    assert.equal([status, stdout], expected);
    assert.match(stderr, 'gave up waiting for the Istio proxy');
  }
});

test('an image with no client says so at once', async () => {
  const { status, stderr } = await runAgainstProxy(imagePath('dash'), 'echo ran', { seconds: 600 });
  assert.is(status, 1);
  assert.match(stderr, 'has no curl, wget, python3 or bash');
});

test("SIGTERM reaches the command, and the exit code is the command's", async () => {
  for (const shell of ALL_SHELLS) {
    const command = 'trap "sleep 1; exit 9" TERM; sleep 0.3; echo up; while :; do sleep 0.1; done';
    const { status } = await runAgainstProxy(imagePath(shell, ['curl']), command, {
      readyAt: 1,
      onStart: (child) => child.kill(),
    });
    assert.is(status, 9, shell);
  }
});

test.run();
