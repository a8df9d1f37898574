/** Hydrated for the mesh only: Katib's webhook still adds the collector and rewrites the command. */
import * as assert from 'uvu/assert';
import { TRAINER_IMAGES } from '../harness/images';
import { job, podTemplate, PRIMARY } from '../harness/manifests';
import { until } from '../harness/waiting';
import {
  endsAs,
  failure,
  forEach,
  hydrated,
  INSTANT,
  METRIC,
  PROXIES,
  SUCCESS,
  train,
  trainInSight,
} from './steps';

const NEVER_UP = { START_SECONDS: 3600, HOLD_SECONDS: 2 };
// Nothing listens there: a client that honoured these would never reach the pod's own proxy.
const HTTP_PROXY_ENV = ['http_proxy', 'HTTP_PROXY', 'all_proxy'].map((name) => ({
  name,
  value: 'http://127.0.0.1:9',
}));

const inWebhookMode = (proxy, config = {}) => hydrated('webhook', proxy, config);

const withEachProxy = forEach(PROXIES, (proxy) => ({
  async [`proxy ${proxy}: success`](cluster) {
    const trial = await cluster.start(inWebhookMode(proxy));
    assert.equal((await trainInSight(trial)).args, ['--rate=0.1']);
    await endsAs(trial, SUCCESS);
    assert.is(Boolean(await trial.status('istio-proxy')), proxy !== 'none');
  },

  async [`proxy ${proxy}: failure`](cluster) {
    const trial = await cluster.start(inWebhookMode(proxy));
    await trainInSight(trial, { exitCode: 3 });
    await endsAs(trial, failure(3));
  },

  async [`proxy ${proxy}: a restart under OnFailure`](cluster) {
    const pod = { restartPolicy: 'OnFailure' };
    const trial = await cluster.start({ ...inWebhookMode(proxy), pod, backoffLimit: 6 });
    await trainInSight(trial, { exitCode: 3, metric: 'accuracy=0.99' });
    await trial.training(2);
    await until(
      'the collector to restart',
      async () => (await trial.status('collector')).restartCount > 0,
    );
    await trainInSight(trial, { attempt: 2 });
    await endsAs(trial, SUCCESS);
  },
}));

const withEachClient = forEach(['busybox', 'curl', 'python', 'bash'], (client) => ({
  async [`an image with only ${client}, and HTTP proxy variables`](cluster) {
    const container = { image: TRAINER_IMAGES[client], env: HTTP_PROXY_ENV };
    const trial = await cluster.start({ ...inWebhookMode('classic'), container });
    await trainInSight(trial);
    await endsAs(trial, SUCCESS);
  },
}));

const whenThingsAreOff = {
  async 'a proxy that never comes up fails the trial, and the log says why'(cluster) {
    const options = inWebhookMode('classic', { istio: { waitTimeoutSeconds: 3 } });
    const trial = await cluster.start({ ...options, proxyEnv: NEVER_UP });
    const { exitCode, ...rest } = await trial.outcome();
    assert.equal(rest, { job: 'Failed', reports: [] });
    assert.is.not(exitCode, 0);
    assert.equal(trial.record.trainings, []);
    assert.match(
      (await trial.log(PRIMARY)) + (await trial.log('collector')),
      /katib-hydrate.*proxy/i,
    );
  },

  async 'a proxy that never comes up, with onTimeout: continue'(cluster) {
    const options = hydrated('native', 'classic', {
      istio: { waitTimeoutSeconds: 3, onTimeout: 'continue' },
    });
    await endsAs(
      await cluster.start({ ...options, proxyEnv: NEVER_UP, container: INSTANT }),
      SUCCESS,
    );
  },

  async 'an image with no HTTP client says so'(cluster) {
    const container = { image: TRAINER_IMAGES.bare };
    const trial = await cluster.start({ ...hydrated('native', 'classic'), container });
    await trial.logged(PRIMARY, 'curl');
  },

  async 'wrap waits for the proxy even where the hold has no effect'(cluster) {
    const afterAdmission = ({ spec }) =>
      spec.containers.forEach((container) => delete container.lifecycle);
    const trial = await cluster.start({
      ...inWebhookMode('classic'),
      proxyEnv: { START_SECONDS: 5 },
      afterAdmission,
    });
    await trainInSight(trial);
    await endsAs(trial, SUCCESS);
  },

  async 'wrap also ends where the cluster gives native proxies'(cluster) {
    const trial = await cluster.start({ ...inWebhookMode('classic'), proxy: 'nativeByDefault' });
    await trainInSight(trial);
    await endsAs(trial, SUCCESS);
  },

  async "the user's own Istio annotations, with a moved status port"(cluster) {
    const annotations = {
      'status.sidecar.istio.io/port': '15025',
      'traffic.sidecar.istio.io/excludeOutboundPorts': '5432',
      'proxy.istio.io/config': 'concurrency: 2\n',
    };
    const trial = await cluster.start({ ...inWebhookMode('classic'), metadata: { annotations } });
    await trainInSight(trial);
    await endsAs(trial, SUCCESS);
  },

  async 'a template that opts out gets no proxy and waits for none'(cluster) {
    const metadata = { annotations: { 'sidecar.istio.io/inject': 'false' } };
    const trial = await cluster.start({ ...inWebhookMode('classic'), metadata });
    await trainInSight(trial);
    await endsAs(trial, SUCCESS);
    assert.not(await trial.status('istio-proxy'));
  },

  async 'overrideOptOut meshes it all the same'(cluster) {
    const metadata = { annotations: { 'sidecar.istio.io/inject': 'false' } };
    const trial = await cluster.start({
      ...inWebhookMode('classic', { istio: { overrideOptOut: true } }),
      metadata,
    });
    await trainInSight(trial);
    await endsAs(trial, SUCCESS);
    assert.match(await trial.log('istio-proxy'), 'Asked to quit');
  },

  async 'a pod on the host network waits for no proxy'(cluster) {
    const trial = await cluster.start({ ...inWebhookMode('classic'), pod: { hostNetwork: true } });
    await trainInSight(trial);
    await endsAs(trial, SUCCESS);
  },
};

/** One replica of a PyTorchJob, run as a Job with the labels that the training operator gives it. */
function replica(type) {
  const template = podTemplate();
  const replicaSpec = { replicas: 1, restartPolicy: 'Never', template };
  const trialSpec = {
    apiVersion: 'kubeflow.org/v1',
    kind: 'PyTorchJob',
    spec: { pytorchReplicaSpecs: { Master: replicaSpec, Worker: replicaSpec } },
  };
  const jobOf = ({ metadata, spec }) => {
    const pod = structuredClone(spec.pytorchReplicaSpecs[type].template);
    const role = type === 'Master' && { 'training.kubeflow.org/job-role': 'master' };
    pod.metadata = { ...pod.metadata, labels: { ...pod.metadata?.labels, ...role } };
    return { ...job(pod), metadata };
  };
  return { trialSpec, jobOf };
}

const distributed = forEach(['webhook', 'native'], (mode) => ({
  async [`collector ${mode}: the master of a PyTorchJob reports`](cluster) {
    const trial = await cluster.start({ ...hydrated(mode, 'classic'), ...replica('Master') });
    await (mode === 'webhook' ? trainInSight : train)(trial);
    await endsAs(trial, SUCCESS);
  },

  async [`collector ${mode}: a worker, which Katib does not rewrite, ends and reports nothing`](
    cluster,
  ) {
    const trial = await cluster.start({ ...hydrated(mode, 'classic'), ...replica('Worker') });
    assert.equal((await train(trial)).args, ['--rate=0.1']);
    await endsAs(trial, { ...SUCCESS, reports: [] });
    assert.match(await trial.log(PRIMARY), METRIC);
  },

  async [`collector ${mode}: a worker keeps its exit code`](cluster) {
    const trial = await cluster.start({ ...hydrated(mode, 'classic'), ...replica('Worker') });
    await train(trial, { exitCode: 42 });
    await endsAs(trial, failure(42));
  },

  async [`collector ${mode}: a worker's training gets SIGTERM`](cluster) {
    const trial = await cluster.start({ ...hydrated(mode, 'classic'), ...replica('Worker') });
    const training = await trial.training();
    await trial.gone(await trial.evict());
    assert.equal(training.signals, ['SIGTERM']);
  },
}));

const withoutSidecars = forEach(['ambient', 'disabled'], (mode) => ({
  async [`istio ${mode} keeps the sidecar out where the namespace injects one`](cluster) {
    const trial = await cluster.start(hydrated('container', 'classic', { istio: { mode } }));
    await train(trial);
    await endsAs(trial, SUCCESS);
    assert.equal(
      (await trial.pod()).spec.containers.map(({ name }) => name),
      ['trainer', 'metrics-logger-and-collector'],
    );
  },
}));

export const mesh = {
  ...withEachProxy,
  ...withEachClient,
  ...whenThingsAreOff,
  ...distributed,
  ...withoutSidecars,
};
