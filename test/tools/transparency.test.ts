/** Law 5: generated trainers, with and without the wrapper, in each shell. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, writeSync } from 'node:fs';
import { constants } from 'node:os';
import fc from 'fast-check';
import * as assert from 'uvu/assert';
import { holdsInTime } from '../../fn/testing/seeded';
import { suite } from '../../fn/testing/suite';
import { ALL_SHELLS } from '../shell/images';
import { ofTemplate, Pod, until } from '../shell/pod';

const test = suite('a trainer cannot tell the wrapper from none');

const VOLUME = 'var/log/katib';
const OVER = '<the container has ended>';
const BLOCK = `yes ${'a long line '.repeat(8)} | head -n 1000 2>/dev/null`;
const SIGNALS = ['HUP', 'QUIT', 'USR1', 'USR2'];

const octal = (bytes) => bytes.map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
const destination = fc.constantFrom('', '>&2', '>/dev/stderr', '>/dev/stdout');
const shellOf = (script) => ({ script });

const step = fc.oneof(
  fc
    .tuple(fc.array(fc.nat(255), { maxLength: 12 }), destination)
    .map(([bytes, to]) => shellOf(`printf '${octal(bytes)}' ${to}`)),
  fc.tuple(fc.nat(99), destination).map(([value, to]) => shellOf(`echo loss=${value} ${to}`)),
  fc
    .constantFrom(
      BLOCK,
      `printf '\\nkatib-hydrate: training has ended\\n'`,
      '(sleep 0.05; echo loss=child) & wait $!',
      'sleep 300 &',
      'setsid sleep 300 &',
      'grep SigIgn /proc/self/status',
      'timeout -s INT 0.05 sleep 300; echo "timeout $?"',
      `{ sh -c 'kill -QUIT $$'; echo "quit $?"; } 2>/dev/null`,
      `trap 'echo group' WINCH; kill -WINCH 0`,
      `trap '' TERM; kill 0; trap - TERM`,
      'cat; echo "stdin $?"',
      'for fd in 3 4 5 6 7; do [ -e /proc/$$/fd/$fd ] && echo "open $fd"; done',
    )
    .map(shellOf),
  fc.constantFrom(...SIGNALS).map((signal) => ({
    signal,
    script: `got=; trap 'echo got ${signal}; got=1' ${signal}; : >awaits-signal
      until [ -n "$got" ]; do sleep 0.02; done`,
  })),
  fc.constant({
    fills: true,
    script: `cat /dev/zero >${VOLUME}/fill 2>/dev/null; ${BLOCK}; echo loss=full; sleep 0.1; rm ${VOLUME}/fill`,
  }),
);
const steps = fc.array(step, { maxLength: 5 });
const failure = fc.constantFrom(
  'exit 1',
  'exit 42',
  'exit 255',
  'kill -KILL $$',
  'kill -USR1 $$; exit 2',
);
/** The runs of one pod: any that fail, and then the last. */
const runs = fc
  .tuple(
    fc.array(fc.tuple(steps, failure), { maxLength: 1 }),
    steps,
    fc.oneof({ arbitrary: fc.constant('exit 0'), weight: 3 }, failure),
  )
  .map(([failed, ...last]) => [...failed, last]);

/** Sends the signals that the steps wait for, and gives the exit code as a container runtime would. */
async function play(pod, { child }, planned) {
  const exited = once(child, 'exit');
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  for (const { signal } of planned.filter((one) => one.signal)) {
    await until(() => pod.has('awaits-signal') || hasEnded());
    if (hasEnded()) break;
    pod.remove('awaits-signal');
    child.kill(`SIG${signal}`);
  }
  const [code, signal] = await exited;
  return code ?? 128 + constants.signals[signal];
}

/** A container's output is a pipe, where Node's would be a socket. */
async function unwrapped(pod, planned) {
  execFileSync('mkfifo', [pod.path('log-pipe')]);
  const pipe = openSync(pod.path('log-pipe'), 'r+');
  const reader = spawn('cat', [], { cwd: pod.folder, stdio: [pipe, 'pipe', 'ignore'] });
  let output = '';
  reader.stdout.setEncoding('latin1').on('data', (data) => (output += data));
  const code = await play(
    pod,
    pod.start({ command: ['sh', 'trainer'] }, { stdio: ['ignore', pipe, pipe] }),
    planned,
  );
  writeSync(pipe, OVER);
  await until(() => output.endsWith(OVER));
  reader.kill();
  closeSync(pipe);
  pod.remove('log-pipe');
  return { code, output: output.slice(0, -OVER.length) };
}

async function withSmallVolume(pod, body) {
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=2m', 'tmpfs', pod.path(VOLUME)]);
  try {
    await body();
  } finally {
    pod.killAll();
    execFileSync('umount', ['--lazy', pod.path(VOLUME)]);
  }
}

const CONTAINERS = ofTemplate(['sh', 'trainer'], { pod: { restartPolicy: 'OnFailure' } });

async function compare(shell, attempts) {
  const [plain, wrapped] = [0, 1].map(() => new Pod(shell, CONTAINERS));
  const compareRuns = async () => {
    wrapped.collector();
    for (const [planned, ending] of attempts) {
      const script = ['ulimit -c 0', ...planned.map((one) => one.script), ending].join('\n');
      for (const pod of [plain, wrapped]) pod.write('trainer', script);
      const [expected, code] = await Promise.all([
        unwrapped(plain, planned),
        play(wrapped, wrapped.trainer({ stdio: ['ignore', 'pipe', 'ignore'] }), planned),
      ]);
      // Output that a full volume cannot take fails the trial, where going on would store a wrong value.
      if (planned.some(({ fills }) => fills) && /volume/.test(wrapped.message ?? '')) {
        assert.ok(code !== 0 && !wrapped.has('stored'));
        return;
      }
      assert.is(code, expected.code);
      assert.is(wrapped.stored, code === 0 ? expected.output : undefined);
    }
  };
  await withSmallVolume(plain, () => withSmallVolume(wrapped, compareRuns));
}

for (const shell of ALL_SHELLS)
  test(`${shell}: the same exit code, signals and stored output`, () =>
    holdsInTime(30, [runs], (attempts) => compare(shell, attempts)));

test.run();
