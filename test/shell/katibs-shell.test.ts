/** The wrapper beside Katib's own collector, and its dealings with the proxy. */
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { experiment, hydrated } from '../../fn/testing/builders';
import { collector, STOPS } from '../../fn/testing/finding-cases/parts';
import { suite } from '../../fn/testing/suite';
import { trialOf } from '../models/katib';
import { rewriteCommand } from '../models/webhook';
import { inEachShell, SHELLS, until } from './pod';

const test = suite("the wrapper under Katib's webhook, in real shells");

const RULES = [{ name: 'loss', value: '5', comparison: 'greater' }];
const METRICS = 'var/log/katib/metrics.log';

/** `isPrimary: false` gives the container of a pod that the webhook leaves alone. */
function containersOf(command, { config = {}, isPrimary = true, ...parts } = {}) {
  const settings = { ...config, collector: { mode: 'webhook', ...config.collector } };
  const [object] = hydrated([experiment({ container: { command }, ...parts })], settings);
  const earlyStoppingRules = object.spec.earlyStopping && RULES;
  const trial = trialOf(object, { name: 'trial', earlyStoppingRules });
  const [container] = trial.spec.runSpec.spec.template.spec.containers;
  return { trainer: isPrimary ? rewriteCommand(container, trial) : container };
}

/** A client that notes each call, and fails as many of them as `failures` says. */
function addClient(pod, name, failures = 0) {
  pod.addProgram(
    name,
    `echo "$*" | grep -o -e /healthz/ready -e /quitquitquit >>calls; [ "$(wc -l <calls)" -gt ${failures} ]`,
  );
}

const WRAP = { istio: { mode: 'wrap', waitTimeoutSeconds: 1 } };
const [READY, QUIT] = ['/healthz/ready\n', '/quitquitquit\n'];

for (const client of ['curl', 'wget', 'python3', 'bash']) {
  test(`with only ${client}, it waits for the proxy, runs, quits and keeps the exit code`, () =>
    inEachShell(
      containersOf(['sh', '-c', 'echo loss=1 && exit 7'], { config: WRAP }),
      async (pod) => {
        addClient(pod, client, 1);
        assert.equal([await pod.trainer().code, pod.read('calls')], [7, READY + READY + QUIT]);
      },
    ));
}

test('an image with no client fails at once', () =>
  inEachShell(containersOf(['echo', 'loss=1'], { config: WRAP }), async (pod) => {
    assert.equal([await pod.trainer().code, pod.has(METRICS)], [1, false]);
  }));

test('a proxy that is never ready need not stop the trial', () => {
  const config = { istio: { ...WRAP.istio, onTimeout: 'continue' } };
  return inEachShell(containersOf(['echo', 'loss=1'], { config }), async (pod) => {
    addClient(pod, 'curl', 99);
    assert.equal([await pod.trainer().code, pod.read(METRICS)], [0, 'loss=1\n']);
  });
});

test('a container that will restart quits the proxy only on success', () =>
  inEachShell(containersOf(['train'], { pod: { restartPolicy: 'OnFailure' } }), async (pod) => {
    addClient(pod, 'curl');
    pod.addProgram('train', '[ -e second ] || { : >second; exit 3; }');
    assert.equal([await pod.trainer().code, pod.has('calls')], [3, false]);
    assert.equal([await pod.trainer().code, pod.read('calls')], [0, QUIT]);
  }));

test("the metrics file gets a script's last command alone, and all of it where that is not Katib's file", () => {
  const command = ['sh', '-c', 'echo loss=1; echo loss=2'];
  return inEachShell(containersOf(command), async (pod) => {
    addClient(pod, 'curl');
    const trainer = pod.trainer();
    assert.equal([await trainer.code, pod.read(METRICS)], [0, 'loss=2\n']);
    await until(() => trainer.log === 'loss=1\n');
    const adapt = (word) => word.replace(/ 1>\S+/, ' 1>other');
    assert.equal([await pod.trainer({ adapt }).code, pod.read('other')], [0, 'loss=1\nloss=2\n']);
  });
});

test('in a pod that the webhook leaves alone, the command runs as it is written', () =>
  inEachShell(
    containersOf(['sh', '-c', 'echo "a  b"; exit 4'], { isPrimary: false }),
    async (pod) => {
      addClient(pod, 'curl');
      const trainer = pod.trainer();
      assert.equal([await trainer.code, pod.read('calls')], [4, QUIT]);
      await until(() => trainer.log === 'a  b\n');
    },
  ));

test("a Custom collector finds the trainer's marker under the wrapper's pid", () => {
  const spec = collector('Custom', {
    fileSystemPath: { kind: 'Directory', path: '/var/log/katib' },
  });
  spec.metricsCollectorSpec.collector.customCollector = { name: 'own', image: 'own:1' };
  const command = ['sh', '-c', 'echo completed >/var/log/katib/$$$$.pid'];
  return inEachShell(containersOf(command, { spec }), async (pod) => {
    addClient(pod, 'curl');
    const { code, child } = pod.trainer();
    assert.equal([await code, pod.read(`var/log/katib/${child.pid}.pid`)], [0, 'completed\n']);
  });
});

/** Gives `play` the port of a database manager of its own. */
async function withDatabase(play) {
  const server = createServer((socket) => socket.on('error', () => undefined).resume());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const config = { istio: { mode: 'disabled' }, collector: { dbManager: `db:${port}` } };
  await play(port, containersOf(['train'], { config, spec: STOPS })).finally(() => server.close());
}

for (const [how, close] of Object.entries({ closed: 'end', reset: 'resetAndDestroy' })) {
  test(`after an early stop, it ends only once the collector's connection is ${how}`, () =>
    withDatabase(async (port, containers) => {
      const connection = connect(port, '127.0.0.1');
      await once(connection, 'connect');
      let waiting = 0;
      await inEachShell(containers, async (pod) => {
        pod.addProgram(
          'train',
          'echo early-stopped >var/log/katib/$PPID.pid; : >stopped; exit 143',
        );
        const trainer = pod.trainer();
        await until(() => pod.has('stopped'));
        await sleep(1500);
        assert.is(trainer.child.exitCode, null);
        if (++waiting === SHELLS.length) connection[close]();
        const start = Date.now();
        assert.is(await trainer.code, 0);
        assert.ok(Date.now() - start < 30_000);
      });
    }));
}

test('without a stop, it does not wait', () =>
  withDatabase((_, containers) =>
    inEachShell(containers, async (pod) => {
      pod.addProgram('train', 'exit 3');
      const start = Date.now();
      assert.is(await pod.trainer().code, 1);
      assert.ok(Date.now() - start < 30_000);
    }),
  ));

test.run();
