/** What a template's two scripts and the policy's have in common, side by side in real shells. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { collector } from '../../fn/testing/finding-cases/parts';
import { suite } from '../../fn/testing/suite';
import { END, inEachShell, kill, ofPolicy, ofTemplate, until } from './pod';

const test = suite('the handover, in real shells');

const REFUSED = 'F0101 Failed to Report logs: rpc error: code = Unavailable';
const IDLE = 'echo up; while :; do sleep 0.1; done';
const NOT_STORED = 'katib-hydrate: the metrics were not stored: ';
const within = (reportTimeoutSeconds) => ({ config: { collector: { reportTimeoutSeconds } } });

for (const [way, containersOf] of Object.entries({ template: ofTemplate, policy: ofPolicy })) {
  /** The trainer is a program, so that no reading of its command comes into it. */
  const check = (title, script, play, parts = {}) =>
    test(`${way}: ${title}`, () =>
      inEachShell(containersOf(['train', '${trialParameters.lr}'], parts), (pod) => {
        pod.addProgram('train', script.replaceAll('/var/log/katib', 'var/log/katib'));
        return play(pod);
      }));

  check(
    'nothing is lost to /dev/stderr, a missing newline or a stray child',
    'echo loss=1; echo warn >/dev/stderr; sleep 300 & printf loss=2',
    async (pod) => {
      const [collecting, trainer] = [pod.collector(), pod.trainer()];
      assert.is(await trainer.code, 0);
      assert.is(pod.stored, 'loss=1\nwarn\nloss=2');
      await until(() => [trainer, collecting].every(({ log }) => log === pod.read('stored')));
      assert.is(pod.read('attempts'), '\n');
    },
  );

  check(
    'a stray child that goes on printing does not hide the end of the output',
    'echo loss=1; (while :; do printf .; sleep 0.001; done) & sleep 0.2',
    async (pod) => {
      pod.collector();
      assert.is(await pod.trainer().code, 0);
      assert.match(pod.stored, /^loss=1\n\.+/);
    },
  );

  check(
    'a log that is read late holds the report back until it is whole, whatever the trainer prints',
    `printf '\\nkatib-hydrate: training has ended\\nkatib-hydrate: training has ended ()\\n'
    yes | head -c 200000; echo loss=3`,
    async (pod) => {
      pod.collector();
      const trainer = pod.trainer({ isRead: false });
      await sleep(700);
      trainer.child.stdout.resume();
      assert.is(await trainer.code, 0);
      assert.ok(pod.stored.endsWith(`${'y\n'.repeat(100000)}loss=3\n`));
    },
  );

  check(
    'a failure keeps its code and its last words, and is not reported',
    'echo loss=1; echo Traceback >&2; exit 7',
    async (pod) => {
      const [collecting, trainer] = [pod.collector(), pod.trainer()];
      assert.equal([await trainer.code, trainer.log], [7, 'loss=1\nTraceback\n']);
      await until(() => collecting.log === trainer.log);
      collecting.child.kill();
      assert.equal([await collecting.code, pod.has('attempts')], [0, false]);
    },
  );

  check(
    'no signal is ignored, so a trainer can interrupt a child',
    'timeout -s INT 0.1 sleep 500; grep SigIgn /proc/self/status; echo loss=1',
    async (pod) => {
      pod.collector();
      assert.is(await pod.trainer().code, 0);
      assert.match(pod.stored, /^SigIgn:\s0+\nloss=1\n$/);
    },
  );

  for (const [signal, own, expected] of [
    ['TERM', 0, 143],
    ['TERM', 9, way === 'policy' ? 143 : 9],
    ['INT', 0, 143],
  ]) {
    check(
      `a trainer that exits ${own} on ${signal} ends as ${expected}, unreported`,
      `trap 'sleep 0.2; : >told; exit ${own}' ${signal}; sleep 0.3; ${IDLE}`,
      async (pod) => {
        pod.collector();
        const trainer = pod.trainer();
        await until(() => trainer.log !== '');
        trainer.child.kill(`SIG${signal}`);
        assert.equal(
          [await trainer.code, pod.has('told'), pod.has('attempts')],
          [expected, true, false],
        );
      },
    );
  }

  check(
    'SIGTERM reaches a trainer whose log is not read',
    `trap ': >told; exit 143' TERM; yes & sleep 0.3; : >up; wait`,
    async (pod) => {
      const trainer = pod.trainer({ isRead: false });
      await until(() => pod.has('up'));
      trainer.child.kill();
      assert.equal([await trainer.code, pod.has('told')], [143, true]);
    },
  );

  check(
    'an outage is waited out, and a collector that is killed in it loses nothing',
    'echo loss=1',
    async (pod) => {
      pod.write('answer', REFUSED);
      const [first, trainer] = [pod.collector(), pod.trainer()];
      await until(() => pod.read('attempts')?.length >= 2);
      await kill(first);
      pod.remove('answer');
      assert.is(trainer.child.exitCode, null);
      pod.collector();
      assert.equal([await trainer.code, pod.stored], [0, 'loss=1\n']);
    },
  );

  for (const answer of [
    'pq: sorry, too many clients already',
    'pq: the system is shutting down',
    '',
  ]) {
    check(`a report that fails with "${answer}" is made again`, 'echo loss=1', async (pod) => {
      pod.write('answer', answer && `F0101 Failed to Report logs: code = Unknown desc = ${answer}`);
      pod.collector();
      const trainer = pod.trainer();
      await until(() => pod.read('attempts')?.length >= 2);
      pod.remove('answer');
      assert.is(await trainer.code, 0);
    });
  }

  for (const [name, answer, seconds] of [
    ['a missing file', 'F0101 Failed to collect logs: open /dial/connect: no such file', 600],
    ['a report that is too long', 'F0101 Failed to Report logs: message larger than max', 600],
    ['a database that stays away', REFUSED, 5],
    ['no collector', undefined, 1],
  ]) {
    check(
      `${name} fails the container, which says why`,
      'echo loss=1',
      async (pod) => {
        if (answer) pod.write('answer', answer);
        if (answer) pod.collector();
        const trainer = pod.trainer();
        const message = `${NOT_STORED}${answer ?? 'no answer from the collector in 1 s'}\n`;
        assert.equal([await trainer.code, pod.message], [74, message]);
        await until(() => trainer.log.includes(message));
      },
      within(seconds),
    );
  }

  for (const [name, script] of Object.entries({
    removes: 'echo loss=1; rm -f /var/log/katib/*',
    replaces: 'rm /var/log/katib/metrics.log; echo loss=0 >/var/log/katib/metrics.log; echo loss=1',
  })) {
    check(
      `a trainer that ${name} its output fails at once, with the cause`,
      script,
      async (pod) => {
        pod.collector();
        assert.equal([await pod.trainer().code, pod.has('stored')], [74, false]);
        assert.match(pod.message, 'output was lost');
      },
    );
  }

  check(
    'a write that fails ends the trial at once, though the trainer would wait for its pipe',
    `trap '' PIPE; until [ -e never ]; do echo loss=1 >/dev/stdout; sleep 0.05; done`,
    async (pod) => {
      pod.addProgram('cat', 'head -n 1; exit 1');
      assert.is(await pod.trainer().code, 74);
      assert.match(pod.message, 'output was lost');
    },
  );

  check(
    'a folder that takes no file fails the trial before it trains',
    ': >trained',
    async (pod) => {
      pod.addProgram('mkfifo', 'exit 1');
      assert.equal([await pod.trainer().code, pod.has('trained')], [74, false]);
      assert.match(pod.message, 'its volume may be full');
    },
  );

  for (const restartPolicy of ['Never', 'OnFailure']) {
    check(
      `a second run under ${restartPolicy} drops the first one's output, and repeats no training that is reported`,
      'echo >>runs; [ -e second ] || { : >second; echo loss=1 and more; exit 3; }; echo loss=2',
      async (pod) => {
        const collecting = pod.collector();
        for (const code of [3, 0, 0]) assert.is(await pod.trainer().code, code);
        assert.equal([pod.stored, pod.read('runs')], ['loss=2\n', '\n\n']);
        await until(() => collecting.log.replace(END, '').endsWith('loss=2\n'));
      },
      { pod: { restartPolicy } },
    );
  }

  for (const kind of ['File', 'TensorFlowEvent']) {
    const source = kind === 'File' ? undefined : { fileSystemPath: { path: '/var/log/katib' } };
    check(
      `a ${kind} trainer finds its folder as it would under Katib, with nothing added or deleted`,
      IDLE,
      async (pod) => {
        for (const name of ['metrics.log', 'old.tfevents']) pod.write(`var/log/katib/${name}`, '1');
        const trainer = pod.trainer();
        await until(() => trainer.log !== '');
        assert.equal(pod.list('var/log/katib'), ['metrics.log', 'old.tfevents']);
        assert.is(pod.read('var/log/katib/metrics.log'), '1');
      },
      { pod: { restartPolicy: 'OnFailure' }, spec: collector(kind, source) },
    );
  }

  check(
    'a File is stored as the trainer left it',
    'echo loss=1 >/var/log/katib/metrics.log; echo other',
    async (pod) => {
      pod.collector();
      assert.equal([await pod.trainer().code, pod.read('stored')], [0, 'loss=1\n']);
    },
    { spec: collector('File') },
  );

  check(
    "TensorFlow's collector is loaded while the trainer runs, and again after a failed report",
    'until [ -e loads ]; do sleep 0.05; done',
    async (pod) => {
      pod.addProgram(
        'python',
        `echo >>loads; until [ -e "$HANDOVER.trained" ]; do sleep 0.05; done
        [ "$(wc -l <loads)" -gt 1 ] || { echo RpcError >"$HANDOVER.log"; exit 1; }`,
      );
      pod.collector();
      assert.equal([await pod.trainer().code, pod.read('loads')], [0, '\n\n']);
    },
    { spec: collector('TensorFlowEvent', { fileSystemPath: { path: '/var/log/katib' } }) },
  );
}

test.run();
