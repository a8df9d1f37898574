/** What only a template's scripts do. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { operatorJob } from '../../fn/testing/builders';
import { collector } from '../../fn/testing/finding-cases/parts';
import { suite } from '../../fn/testing/suite';
import { inEachShell, kill, ofTemplate, until } from './pod';

const test = suite("a template's scripts, in real shells");

const IN_CONTAINER = { config: { collector: { mode: 'container' }, arguments: 'exact' } };
/** Cuts each wait for a slow start to two polls. */
const HASTY = { adapt: (word) => word.replace(/("\$polls" =|\+= 1\)\) -le) \d+/g, '$1 2') };

const SIGNALS = ['SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];
const LISTENER = `for (const name of ${JSON.stringify(SIGNALS)}) process.on(name, () => {
  console.log(name); if (name === 'SIGUSR2') process.exit(0); });
setInterval(() => {}, 1000); setTimeout(() => console.log('up'), 300);`;

test('other signals are passed on, and the trial goes on', () =>
  inEachShell(ofTemplate([process.execPath, '-e', LISTENER]), async (pod) => {
    pod.collector();
    const trainer = pod.trainer();
    await until(() => trainer.log.includes('up'));
    for (const signal of SIGNALS) {
      trainer.child.kill(signal);
      await until(() => trainer.log.includes(signal));
    }
    assert.is(await trainer.code, 0);
  }));

test('a trainer can end its own process group, as if no wrapper were there', () =>
  inEachShell(ofTemplate(`sleep 300 & trap '' TERM; kill 0; echo loss=1`), async (pod) => {
    pod.collector();
    assert.equal([await pod.trainer().code, pod.stored], [0, 'loss=1\n']);
  }));

// Opening a named pipe waits for its reader, and busybox's shell gives up if a child exits meanwhile.
const SLOW_READER = {
  adapt: (word) => word.replaceAll('; tee "$handover', '; sleep 1; tee "$handover'),
};

for (const [what, config] of Object.entries({
  'all output': IN_CONTAINER.config,
  'the last command': { collector: { mode: 'container' } },
})) {
  test(`a slow reader of the pipe for ${what} does not fail the trial`, () =>
    inEachShell(ofTemplate('true; echo loss=1', { config }), async (pod) => {
      pod.collector();
      const trainer = pod.trainer(SLOW_READER);
      assert.match(trainer.child.spawnargs[2], 'sleep 1; tee');
      assert.equal([await trainer.code, pod.stored], [0, 'loss=1\n'], trainer.log);
    }));
}

for (const [script, code] of [
  ['echo loss=1', 0],
  ['exit 3', 3],
]) {
  test(`a collector that is a regular container ends after "${script}"`, () =>
    inEachShell(ofTemplate(script, IN_CONTAINER), async (pod) => {
      const trainer = pod.trainer();
      // It may start after a trainer that ends by itself.
      if (code === 3) await trainer.code;
      const collecting = pod.collector();
      assert.equal([await trainer.code, await collecting.code], [code, 0]);
      assert.is(pod.has('stored'), code === 0);
    }));
}

test('it also ends after a trainer that is killed', () =>
  inEachShell(ofTemplate('echo up; sleep 300', IN_CONTAINER), async (pod) => {
    const [trainer, collecting] = [pod.trainer(), pod.collector()];
    await until(() => collecting.log !== '');
    await kill(trainer);
    assert.equal([await collecting.code, pod.has('stored')], [0, false]);
  }));

test('it waits for a trainer that has restart rules of its own to come back, for a while', () => {
  const container = { restartPolicyRules: [{ action: 'Restart' }] };
  const script = '[ -e second ] || { : >second; exit 42; }; echo loss=1';
  return inEachShell(ofTemplate(script, { ...IN_CONTAINER, container }), async (pod) => {
    const [patient, first] = [pod.collector(), pod.trainer()];
    assert.is(await first.code, 42);
    await sleep(1000);
    assert.equal([await pod.trainer().code, await patient.code, pod.stored], [0, 0, 'loss=1\n']);
    pod.remove('var/log/katib/.handover.reported');
    pod.write('var/log/katib/.handover.failed');
    assert.is(await pod.collector({ adapt: (word) => word.replace('-le 1800', '-le 2') }).code, 0);
  });
});

test('if it is killed itself, the trial fails as soon as training ends', () =>
  inEachShell(
    ofTemplate('echo loss=1; until [ -e go ]; do sleep 0.1; done', IN_CONTAINER),
    async (pod) => {
      const trainer = pod.trainer();
      await until(() => trainer.log !== '');
      const collecting = pod.collector();
      await until(() => collecting.log !== '');
      await sleep(2000);
      await kill(collecting);
      pod.write('go');
      assert.is(await trainer.code, 74);
      assert.match(pod.message, 'the collector has died');
    },
  ));

test('once it has given up on the trainer, that does not train in vain', () =>
  inEachShell(ofTemplate(': >trained', IN_CONTAINER), async (pod) => {
    assert.is(await pod.collector(HASTY).code, 1);
    assert.equal([await pod.trainer().code, pod.has('trained')], [74, false]);
    assert.match(pod.message, 'left before the trainer started');
  }));

test('a slow start costs a sidecar one clean restart, and the trial nothing', () =>
  inEachShell(ofTemplate('echo loss=1'), async (pod) => {
    assert.equal([await pod.collector(HASTY).code, pod.message], [0, undefined]);
    const trainer = pod.trainer();
    await sleep(500);
    pod.collector(HASTY);
    assert.equal([await trainer.code, pod.stored, pod.message], [0, 'loss=1\n', undefined]);
  }));

test('a collector that does not come back is no sidecar, and the wrapper names the mode that needs none', () =>
  inEachShell(ofTemplate(': >trained'), async (pod) => {
    await pod.collector(HASTY).code;
    assert.equal([await pod.trainer(HASTY).code, pod.has('trained')], [74, false]);
    assert.match(pod.message, 'collector.mode: container');
  }));

test('where a restart would count against the backoffLimit, the sidecar never leaves', () => {
  const trialSpec = operatorJob('PyTorchJob', 'pytorchReplicaSpecs', { Master: 1 });
  const { Master: master } = trialSpec.spec.pytorchReplicaSpecs;
  master.restartPolicy = 'ExitCode';
  master.template.spec.containers[0].command = ['echo', 'loss=1'];
  const pods = [
    ofTemplate('echo loss=1', { pod: { restartPolicy: 'OnFailure' } }),
    ofTemplate('', { template: { trialSpec } }),
  ];
  return Promise.all(
    pods.map((containers) =>
      inEachShell(containers, async (pod) => {
        const collecting = pod.collector(HASTY);
        await until(() => collecting.log.includes('collector.mode: container'));
        assert.is(await pod.trainer().code, 0);
        await sleep(600);
        assert.is(collecting.child.exitCode, null);
      }),
    ),
  );
});

test('of pods that share a template, only the primary one waits for a collector', () => {
  const template = { primaryPodLabels: { 'batch.kubernetes.io/index': '0' } };
  return inEachShell(ofTemplate('echo loss=1', { template }), async (pod) => {
    const of = (index) => pod.trainer({ labels: { 'batch.kubernetes.io/index': index } });
    assert.equal([await of('1').code, pod.list('var/log/katib')], [0, []]);
    pod.collector();
    assert.equal([await of('0').code, pod.stored], [0, 'loss=1\n']);
  });
});

test('a variable whose name no shell could use reaches the trainer, whatever it holds', () => {
  const env = [{ name: "fit.batch's size", value: '6 "4"; $HOME' }];
  const command = [process.execPath, '-p', `'loss=' + process.env["fit.batch's size"]`];
  return inEachShell(ofTemplate(command, { container: { env } }), async (pod) => {
    pod.collector();
    assert.equal([await pod.trainer().code, pod.stored], [0, `loss=${env[0].value}\n`]);
  });
});

const CAPTURES = [
  ['auto', 'echo loss=1; echo loss=2', 'loss=2\n'],
  ['shell', 'echo loss=1; echo loss=2', 'loss=2\n'],
  ['exact', 'echo loss=1; echo loss=2', 'loss=1\nloss=2\n'],
  ['auto', 'echo loss=2 >own.log', 'loss=2\n'],
  ['auto', 'echo loss=1; echo done', 'loss=1\ndone\n'],
  ['auto', 'echo loss=1; printf uploaded', 'loss=1\nuploaded'],
  ['auto', ['echo "loss=1  a"'], 'loss=1  a\n'],
];
for (const [mode, script, expected] of CAPTURES) {
  test(`under ${mode}, "${script}" gives ${JSON.stringify(expected)}`, () =>
    inEachShell(ofTemplate(script, { config: { arguments: mode } }), async (pod) => {
      pod.collector();
      assert.equal([await pod.trainer().code, pod.stored], [0, expected]);
    }));
}

const UNWRAPPED = { config: { collector: { wrapCommand: false } }, spec: collector('File') };

test('with no wrapper, SIGTERM starts the report, which is made again if it fails', () =>
  inEachShell(ofTemplate(['true'], UNWRAPPED), async (pod) => {
    pod.write('var/log/katib/metrics.log', 'loss=1');
    pod.write('var/log/katib/.handover.trained');
    pod.write('answer', 'F0101 Failed to Report logs');
    const collecting = pod.collector();
    await until(() => !pod.has('var/log/katib/.handover.trained'));
    await sleep(300);
    collecting.child.kill();
    await until(() => pod.message?.includes('Failed to Report'));
    pod.remove('answer');
    assert.equal([await collecting.code, pod.stored, pod.message], [0, 'loss=1', '']);
  }));

test('with no wrapper, a report that cannot heal leaves its cause', () =>
  inEachShell(ofTemplate(['true'], UNWRAPPED), async (pod) => {
    pod.write('var/log/katib/.handover.trained');
    const collecting = pod.collector();
    await until(() => !pod.has('var/log/katib/.handover.trained'));
    await sleep(300);
    collecting.child.kill();
    assert.is(await collecting.code, 1);
    assert.match(pod.message, /not stored\n.*Failed to collect logs/);
  }));

test.run();
