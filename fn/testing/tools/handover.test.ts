/** The two scripts, side by side in real shells, with a folder for the pod's volumes. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { experiment, hydrated, podOf } from '../builders';
import { folderWith } from '../folders';
import { suite } from '../suite';
import { imagePath, SHELLS } from './shells';

const test = suite('the handover, in real shells');

const TOOLS = ['mkfifo', 'tee', 'date', 'grep', 'ln', 'mv', 'cp', 'head', 'yes'];
const paths = Object.fromEntries(SHELLS.map((shell) => [shell, imagePath(shell, TOOLS)]));
const POD_PATHS = /\/var\/log\/katib|\/katib-hydrate(?=\/| )|\/dev\/shm|\/dev\/termination-log/g;
/** It fails with what `answer` holds, if that exists, and else stores the metrics file. */
const COLLECTOR = `echo 'I0101 Trial Name' >&2; echo >>attempts
if [ -e answer ]; then cat answer >&2; exit 255; fi; cp var/log/katib/metrics.log stored`;
const REFUSED = 'F0101 Failed to Report logs: rpc error: code = Unavailable';

async function until(condition) {
  for (const deadline = Date.now() + 60_000; !condition(); await sleep(20))
    assert.ok(Date.now() < deadline, `${condition} never held`);
}

/** Gives `play` a pod, once for each shell. Its containers are started when asked for. */
function inEachShell(script, play, { config = {}, ...parts } = {}) {
  const command = Array.isArray(script) ? script : ['sh', '-c', script];
  const source = experiment({ container: { command }, ...parts });
  const { spec } = podOf(hydrated([source], { ...config })[0]);
  const all = [...spec.containers, ...(spec.initContainers ?? [])];
  return Promise.all(
    SHELLS.map(async (shell) => {
      const cwd = folderWith();
      for (const folder of ['var/log/katib', 'katib-hydrate', 'dev/shm'])
        mkdirSync(join(cwd, folder), { recursive: true });
      const started = [];
      const start = (words, { isRead = true } = {}) => {
        const [program, ...args] = words.map((word) =>
          word.replaceAll('$$', '$').replace(POD_PATHS, (path) => cwd + path),
        );
        const child = spawn(program, args, { cwd, env: { PATH: paths[shell] }, detached: true });
        const container = { child, log: '', code: once(child, 'exit').then(([code]) => code) };
        if (isRead) child.stdout.on('data', (data) => (container.log += data));
        started.push(child);
        return container;
      };
      const pod = {
        trainer: (options) => start(all[0].command, options),
        collector: () => start([...all[1].command.slice(0, 4), 'sh', '-c', COLLECTOR]),
        read: (name) =>
          existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : undefined,
        write: (name, text) => writeFileSync(join(cwd, name), text),
        remove: (name) => start(['rm', name]).code,
      };
      try {
        await play(pod, shell);
      } finally {
        started.forEach(killAll);
      }
    }),
  );
}

/** As a container's end does. */
function killAll(child) {
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {
    // It has left nothing behind.
  }
}

const END = '\nkatib-hydrate: training has ended\n';
const IDLE = 'echo up; while :; do sleep 0.1; done';

test('nothing is lost to /dev/stderr, a missing newline or a stray child', () =>
  inEachShell('echo loss=1; echo warn >/dev/stderr; sleep 300 & printf loss=2', async (pod) => {
    pod.collector();
    const trainer = pod.trainer();
    assert.is(await trainer.code, 0);
    assert.is(pod.read('stored'), `loss=1\nwarn\nloss=2${END}`);
    await until(() => trainer.log === pod.read('stored'));
    assert.is(pod.read('attempts'), '\n');
  }));

test('a log that is read late holds the report back until it is whole', () =>
  inEachShell('yes | head -c 200000; echo loss=3', async (pod) => {
    pod.collector();
    const trainer = pod.trainer({ isRead: false });
    await sleep(700);
    trainer.child.stdout.resume();
    assert.is(await trainer.code, 0);
    assert.equal(
      [pod.read('stored').length, pod.read('stored').endsWith(`loss=3\n${END}`)],
      [200007 + END.length, true],
    );
  }));

test('a failure keeps its code and its last words, and is not reported', () =>
  inEachShell('echo loss=1; echo Traceback >&2; exit 7', async (pod) => {
    pod.collector();
    const trainer = pod.trainer();
    assert.equal(
      [await trainer.code, trainer.log, pod.read('attempts')],
      [7, 'loss=1\nTraceback\n', undefined],
    );
  }));

for (const [own, expected] of [
  [0, 143],
  [9, 9],
]) {
  test(`a trainer that exits ${own} on SIGTERM ends as ${expected}, unreported`, () =>
    inEachShell(`trap 'exit ${own}' TERM; sleep 0.3; ${IDLE}`, async (pod) => {
      pod.collector();
      const trainer = pod.trainer();
      await until(() => trainer.log !== '');
      trainer.child.kill();
      assert.equal([await trainer.code, pod.read('attempts')], [expected, undefined]);
    }));
}

test('SIGTERM reaches a trainer whose log is not read', () =>
  inEachShell(`trap 'exit 5' TERM; yes & sleep 0.3; : >up; wait`, async (pod) => {
    const trainer = pod.trainer({ isRead: false });
    await until(() => pod.read('up') !== undefined);
    trainer.child.kill();
    assert.is(await trainer.code, 5);
  }));

const SIGNALS = ['SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];
const LISTENER = `for (const name of ${JSON.stringify(SIGNALS)}) process.on(name, () => {
  console.log(name); if (name === 'SIGUSR2') process.exit(0); });
setInterval(() => {}, 1000); setTimeout(() => console.log('up'), 300);`;

test('other signals are passed on, and the trial goes on', () =>
  inEachShell(
    [process.execPath, '-e', LISTENER],
    async (pod) => {
      pod.collector();
      const trainer = pod.trainer();
      await until(() => trainer.log.includes('up'));
      for (const signal of SIGNALS) {
        trainer.child.kill(signal);
        await until(() => trainer.log.includes(signal));
      }
      assert.is(await trainer.code, 0);
    },
    { config: { arguments: 'exact' } },
  ));

test('an outage is waited out, and a collector that is killed in it loses nothing', () =>
  inEachShell('echo loss=1', async (pod) => {
    pod.write('answer', REFUSED);
    const [first, trainer] = [pod.collector(), pod.trainer()];
    await until(() => pod.read('attempts')?.length >= 2);
    killAll(first.child);
    await pod.remove('answer');
    assert.is(trainer.child.exitCode, null);
    pod.collector();
    assert.equal([await trainer.code, pod.read('stored')], [0, `loss=1\n${END}`]);
  }));

const FAILURES = [
  ['what cannot heal', 'F0101 Failed to collect logs: no such file', 600],
  ['a database that stays away', REFUSED, 5],
  ['no collector', undefined, 1],
];
for (const [name, answer, reportTimeoutSeconds] of FAILURES) {
  test(`${name} fails the container, which says why`, () =>
    inEachShell(
      'echo loss=1',
      async (pod) => {
        if (answer) pod.write('answer', answer);
        if (answer) pod.collector();
        const trainer = pod.trainer();
        const why = answer ?? 'no answer from the collector in 1 s';
        const message = `katib-hydrate: the metrics were not stored: ${why}\n`;
        assert.equal([await trainer.code, pod.read('dev/termination-log')], [1, message]);
        await until(() => trainer.log.endsWith(message));
      },
      { config: { collector: { reportTimeoutSeconds } } },
    ));
}

test("a restart starts from nothing, not from the last attempt's metrics or answer", () =>
  inEachShell(
    '[ -e second ] || { : >second; echo loss=1; exit 0; }; echo loss=2',
    async (pod) => {
      pod.collector();
      assert.equal([await pod.trainer().code, await pod.trainer().code], [0, 0]);
      assert.is(pod.read('stored'), `loss=2\n${END}`);
    },
    { config: { arguments: 'exact' } },
  ));

for (const [script, code] of [
  ['echo loss=1', 0],
  ['exit 3', 3],
  ['kill -KILL $PPID', null],
]) {
  test(`a collector that is a regular container ends after "${script}"`, () =>
    inEachShell(
      script,
      async (pod) => {
        const [collector, trainer] = [pod.collector(), pod.trainer()];
        assert.equal([await trainer.code, await collector.code], [code, 0]);
        assert.is(pod.read('stored') !== undefined, code === 0);
      },
      { config: { collector: { mode: 'container' } } },
    ));
}

const CAPTURES = [
  ['auto', 'echo loss=1; echo loss=2', 'loss=1\nloss=2\n'],
  ['shell', 'echo loss=1; echo loss=2', 'loss=2\n'],
  ['auto', 'echo loss=2 >own.log', 'loss=2\n'],
];
for (const [mode, script, expected] of CAPTURES) {
  test(`under ${mode}, "${script}" gives ${JSON.stringify(expected)}`, () =>
    inEachShell(
      script,
      async (pod) => {
        pod.collector();
        assert.equal([await pod.trainer().code, pod.read('stored')], [0, expected + END]);
      },
      { config: { arguments: mode } },
    ));
}

test.run();
