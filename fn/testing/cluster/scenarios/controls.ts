/** What goes wrong without hydration. If one of these ends well, the stand-ins are too kind. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { PRIMARY } from '../harness/manifests';
import { endsAs, INSTANT, SUCCESS, train, trainInSight } from './steps';

/** Several times the collector's polling interval and the kubelet's. */
const NEVER_MS = 8000;
const HELD = { annotations: { 'proxy.istio.io/config': 'holdApplicationUntilProxyStarts: true' } };

async function neverEnds(trial, exitCode) {
  assert.is((await trial.terminated(PRIMARY)).exitCode, exitCode);
  await sleep(NEVER_MS);
  assert.is(await trial.jobCondition(), undefined);
  assert.ok((await trial.status('istio-proxy')).state.running);
  assert.equal(trial.record.reports, []);
}

/**
 * There it finds nothing to wait for, and crash-loops. Training starts only once the kubelet happens
 * to see it alive, so the stand-in is told to linger after its crash, which settles that race.
 */
function moveCollectorToInitContainers({ spec }) {
  const port = 9999;
  const lingering = {
    env: [{ name: 'LINGER_ON_PORT', value: String(port) }],
    startupProbe: { tcpSocket: { port }, periodSeconds: 1, failureThreshold: 120 },
  };
  spec.initContainers = [{ ...spec.containers.pop(), restartPolicy: 'Always', ...lingering }];
}

export const controls = {
  async 'with no proxy, slow training completes and reports'(cluster) {
    const trial = await cluster.start({});
    await trainInSight(trial);
    await endsAs(trial, SUCCESS);
  },

  async 'training that ends at once fails the Job'(cluster) {
    const trial = await cluster.start({ container: INSTANT });
    await endsAs(trial, { job: 'Failed', exitCode: 0, reports: [] });
    assert.is.not((await trial.terminated('collector')).exitCode, 0);
  },

  async 'training that starts before a classic proxy has no network'(cluster) {
    const trial = await cluster.start({ proxy: 'classic', proxyEnv: { START_SECONDS: 3600 } });
    await neverEnds(trial, 1);
    assert.equal(trial.record.trainings, []);
  },

  async 'with a classic proxy, the trial never ends'(cluster) {
    const trial = await cluster.start({ proxy: 'classic', metadata: HELD });
    await trainInSight(trial);
    await neverEnds(trial, 0);
  },

  async 'with a native proxy, the trial never ends'(cluster) {
    const trial = await cluster.start({ proxy: 'nativeByDefault' });
    await trainInSight(trial);
    await neverEnds(trial, 0);
    assert.ok((await trial.status('collector')).state.running);
  },

  async 'a collector simply moved to initContainers loses the metrics'(cluster) {
    const afterAdmission = moveCollectorToInitContainers;
    const trial = await cluster.start({ afterAdmission });
    await train(trial);
    await endsAs(trial, { ...SUCCESS, reports: [] });
    assert.match(await trial.log('collector'), 'no main process');
  },

  async "a hand-written wait loop is a syntax error after Katib's rewrite"(cluster) {
    const script = 'until wget -qO- 127.0.0.1:15021/healthz/ready; do sleep 1; done; train';
    const container = { command: ['/bin/sh', '-c', script] };
    const trial = await cluster.start({ proxy: 'classic', container });
    await neverEnds(trial, 2);
    assert.match(await trial.log(PRIMARY), /syntax error/i);
  },

  async 'a failing script that ends in a newline completes, with no metrics'(cluster) {
    const trial = await cluster.start({ container: { command: ['sh', '-c', 'train\n'] } });
    const training = await trial.training();
    await training.print('accuracy=0.9');
    await trial.logged('collector', 'Waiting for process');
    training.exit(3);
    await endsAs(trial, { ...SUCCESS, reports: [['accuracy=unavailable']] });
  },
};
