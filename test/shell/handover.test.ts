/** The two scripts, side by side in real shells, with a folder for the pod's volumes. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { experiment, hydrated, podOf } from '../../fn/testing/builders';
import { folderWith } from '../../fn/testing/folders';
import { startedAs } from '../models/kubernetes';
import { suite } from '../../fn/testing/suite';
import { imagePath, SHELLS } from './shells';

const test = suite('the handover, in real shells');

const TOOLS = ['mkfifo', 'tee', 'date', 'grep', 'ln', 'mv', 'cp', 'head', 'yes', 'env', 'bash'];
const paths = Object.fromEntries(SHELLS.map((shell) => [shell, imagePath(shell, TOOLS)]));
const POD_PATHS = /\/var\/log\/katib|\/katib-hydrate(?=\/| )|\/dev\/shm|\/dev\/termination-log/g;
/** It fails with what `answer` holds, if that exists, and else stores the metrics file. */
const COLLECTOR = `file=var/log/katib/metrics.log
grep -q loss= $file || echo 'I0101 Objective metric loss is not found in training logs' >&2
case $* in *-s-db=unix:*) exit 255 ;; esac
echo 'I0101 Trial Name' >&2; echo >>attempts
if [ -e answer ]; then cat answer >&2; exit 255; fi; cp $file stored`;
const REFUSED = 'F0101 Failed to Report logs: rpc error: code = Unavailable';
const CONTAINER = { collector: { mode: 'container' } };

async function until(condition) {
  for (const deadline = Date.now() + 60_000; !condition(); await sleep(20))
    assert.ok(Date.now() < deadline, `${condition} never held`);
}

/** Gives `play` a pod, once for each shell. Its containers are started when asked for. */
function inEachShell(script, play, { config = { arguments: 'exact' }, ...parts } = {}) {
  const command = Array.isArray(script) ? script : ['sh', '-c', script];
  const source = experiment({ container: { command }, ...parts });
  const [object] = hydrated([source], { ...config });
  const { spec } = podOf(object);
  const collector =
    spec.initContainers?.[0] ?? object.spec.metricsCollectorSpec.collector.customCollector;
  return Promise.all(
    SHELLS.map(async (shell) => {
      const cwd = folderWith();
      for (const folder of ['var/log/katib', 'katib-hydrate', 'dev/shm'])
        mkdirSync(join(cwd, folder), { recursive: true });
      const started = [];
      const start = (own, { isRead = true, labels = {}, adapt = (word) => word } = {}) => {
        const { argv, env } = startedAs(own, { metadata: { labels } });
        // All pods share this machine's processes, so each collector looks for a wrapper of its own.
        const [program, ...args] = argv.map((word) =>
          adapt(word)
            .replace(POD_PATHS, (path) => cwd + path)
            .replace('katib-hydrate wrap', `${basename(cwd)} wrap`),
        );
        const options = { cwd, env: { ...env, PATH: paths[shell] }, detached: true };
        const child = spawn(program, args, options);
        const container = { child, log: '', code: once(child, 'exit').then(([code]) => code) };
        if (isRead) child.stdout.on('data', (data) => (container.log += data));
        started.push(child);
        return container;
      };
      const pod = {
        trainer: (options) => start(spec.containers[0], options),
        collector: (options) =>
          start(
            { command: [...collector.command.slice(0, 4), 'sh', '-c', COLLECTOR, '-'] },
            options,
          ),
        list: (name) => readdirSync(join(cwd, name)),
        read: (name) =>
          existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : undefined,
        write: (name, text) => writeFileSync(join(cwd, name), text),
        remove: (name) => rmSync(join(cwd, name)),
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
  inEachShell([process.execPath, '-e', LISTENER], async (pod) => {
    pod.collector();
    const trainer = pod.trainer();
    await until(() => trainer.log.includes('up'));
    for (const signal of SIGNALS) {
      trainer.child.kill(signal);
      await until(() => trainer.log.includes(signal));
    }
    assert.is(await trainer.code, 0);
  }));

test('an outage is waited out, and a collector that is killed in it loses nothing', () =>
  inEachShell('echo loss=1', async (pod) => {
    pod.write('answer', REFUSED);
    const [first, trainer] = [pod.collector(), pod.trainer()];
    await until(() => pod.read('attempts')?.length >= 2);
    killAll(first.child);
    pod.remove('answer');
    assert.is(trainer.child.exitCode, null);
    pod.collector();
    assert.equal([await trainer.code, pod.read('stored')], [0, `loss=1\n${END}`]);
  }));

for (const answer of [
  'pq: sorry, too many clients already',
  'pq: the system is shutting down',
  '',
]) {
  test(`a report that fails with "${answer}" is made again`, () =>
    inEachShell('echo loss=1', async (pod) => {
      pod.write('answer', answer && `F0101 Failed to Report logs: code = Unknown desc = ${answer}`);
      pod.collector();
      const trainer = pod.trainer();
      await until(() => pod.read('attempts')?.length >= 2);
      pod.remove('answer');
      assert.is(await trainer.code, 0);
    }));
}

const FAILURES = [
  ['a missing file', 'F0101 Failed to collect logs: open /dial/connect: no such file', 600],
  ['a report that is too long', 'F0101 Failed to Report logs: message larger than max', 600],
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

test("a restart drops a failed attempt's output, and repeats no training that is reported", () =>
  inEachShell(
    'echo >>runs; [ -e second ] || { : >second; echo loss=1; exit 3; }; echo loss=2',
    async (pod) => {
      pod.collector();
      for (const code of [3, 0, 0]) assert.is(await pod.trainer().code, code);
      assert.equal([pod.read('stored'), pod.read('runs')], [`loss=2\n${END}`, '\n\n']);
    },
    { pod: { restartPolicy: 'OnFailure' } },
  ));

for (const kind of ['File', 'TensorFlowEvent']) {
  test(`a ${kind} trainer finds its folder as it would under Katib, with nothing added or deleted`, () =>
    inEachShell(
      IDLE,
      async (pod) => {
        for (const name of ['metrics.log', 'old.tfevents']) pod.write(`var/log/katib/${name}`, '1');
        const trainer = pod.trainer();
        await until(() => trainer.log !== '');
        assert.equal(pod.list('var/log/katib'), ['metrics.log', 'old.tfevents']);
        assert.is(pod.read('var/log/katib/metrics.log'), '1');
      },
      {
        pod: { restartPolicy: 'OnFailure' },
        spec: {
          metricsCollectorSpec: {
            collector: { kind },
            source: kind === 'File' ? undefined : { fileSystemPath: { path: '/var/log/katib' } },
          },
        },
      },
    ));
}

for (const [script, code] of [
  ['echo loss=1', 0],
  ['exit 3', 3],
  ['until [ -e go ]; do sleep 0.1; done; kill -KILL $PPID', null],
]) {
  test(`a collector that is a regular container ends after "${script}"`, () =>
    inEachShell(
      script,
      async (pod) => {
        const trainer = pod.trainer();
        // It may start after a trainer that ends by itself, but has to have seen one that is killed.
        if (code === 3) await trainer.code;
        const adapt = (word) => word.replace('\nwhile sleep', '\n: >go$&');
        const collector = pod.collector({ adapt });
        assert.equal([await trainer.code, await collector.code], [code, 0]);
        assert.is(pod.read('stored') !== undefined, code === 0);
      },
      { config: { ...CONTAINER, arguments: 'exact' } },
    ));
}

test('of pods that share a template, only the primary one waits for a collector', () =>
  inEachShell(
    'echo loss=1',
    async (pod) => {
      const of = (index) => pod.trainer({ labels: { 'batch.kubernetes.io/index': index } });
      assert.equal([await of('1').code, pod.list('var/log/katib')], [0, []]);
      pod.collector();
      assert.equal([await of('0').code, pod.read('stored')], [0, `loss=1\n${END}`]);
    },
    { template: { primaryPodLabels: { 'batch.kubernetes.io/index': '0' } } },
  ));

test('a collector that no trainer follows leaves once, and names the mode that needs no sidecar', () =>
  inEachShell('echo loss=1', async (pod) => {
    const hasty = { adapt: (word) => word.replace('"$polls" = 300', '"$polls" = 2') };
    assert.is(await pod.collector(hasty).code, 1);
    assert.match(pod.read('dev/termination-log'), 'collector.mode: container');
    pod.collector(hasty);
    await sleep(1000);
    assert.is(await pod.trainer().code, 0);
  }));

test('a variable whose name no shell could use reaches the trainer, whatever it holds', () => {
  const env = [{ name: "fit.batch's size", value: '6 "4"; $HOME' }];
  const command = [process.execPath, '-p', `'loss=' + process.env["fit.batch's size"]`];
  return inEachShell(
    command,
    async (pod) => {
      pod.collector();
      assert.is(await pod.trainer().code, 0);
      assert.is(pod.read('stored'), `loss=${env[0].value}\n${END}`);
    },
    { container: { command, env } },
  );
});

const CAPTURES = [
  ['auto', 'echo loss=1; echo loss=2', 'loss=2\n'],
  ['shell', 'echo loss=1; echo loss=2', 'loss=2\n'],
  ['exact', 'echo loss=1; echo loss=2', 'loss=1\nloss=2\n'],
  ['auto', 'echo loss=2 >own.log', 'loss=2\n'],
  ['auto', 'echo loss=1; echo done', 'loss=1\ndone\n'],
  ['auto', 'echo loss=1; printf uploaded', 'loss=1\nuploaded'],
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
