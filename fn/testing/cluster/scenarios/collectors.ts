/** The collector as hydration adds it: a native sidecar, or a plain container. */
import * as assert from 'uvu/assert';
import { trialOf } from '../../models/katib';
import { newName } from '../harness/cluster';
import { hydrate } from '../harness/hydrate';
import { TRAINER_IMAGES } from '../harness/images';
import { collecting, experiment, PRIMARY, RESTRICTED_NAMESPACE } from '../harness/manifests';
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
} from './steps';

const MODES = ['native', 'container'];
const BETTER_METRIC = 'accuracy=0.99';

const RESTRICTED = {
  namespace: RESTRICTED_NAMESPACE,
  pod: { securityContext: { seccompProfile: { type: 'RuntimeDefault' } } },
  // On the container and not the pod, so that the collector has to be given its own.
  container: {
    securityContext: {
      runAsNonRoot: true,
      runAsUser: 1000,
      readOnlyRootFilesystem: true,
      allowPrivilegeEscalation: false,
      capabilities: { drop: ['ALL'] },
    },
  },
};

const FILE = '/output/metrics.txt';
const EVENTS = '/output/events.out.tfevents.1';
const FILE_SOURCES = {
  File: { spec: collecting('File', { path: FILE, kind: 'File' }), path: FILE, line: METRIC },
  'File as JSON': {
    spec: collecting('File', { path: FILE, kind: 'File', format: 'JSON' }),
    path: FILE,
    line: '{"accuracy": "0.9"}',
  },
  'File with a filter': {
    spec: collecting(
      'File',
      { path: FILE, kind: 'File' },
      { filter: { metricsFormat: ['\\{(\\w+): ([\\d.]+)\\}$'] } },
    ),
    path: FILE,
    line: '{accuracy: 0.9}',
  },
  TensorFlowEvent: {
    spec: collecting('TensorFlowEvent', { path: '/output', kind: 'Directory' }),
    path: EVENTS,
    line: METRIC,
  },
};

async function writeAndExit(trial, { path, line }, exitCode = 0) {
  const training = await trial.training();
  await training.write(path, line);
  training.exit(exitCode);
  return training.started;
}

const withProxy = (mode, proxy) => ({
  async [`${mode}, proxy ${proxy}: instant training`](cluster) {
    await endsAs(await cluster.start({ ...hydrated(mode, proxy), container: INSTANT }), SUCCESS);
  },

  async [`${mode}, proxy ${proxy}: slow training, whose output shows in its own log as it runs`](
    cluster,
  ) {
    const container = { workingDir: '/opt', env: [{ name: 'PLACE', value: 'a b' }] };
    const trial = await cluster.start({ ...hydrated(mode, proxy), container });
    const training = await trial.training();
    await training.print('epoch 1');
    await training.printError('a warning');
    await trial.logged(PRIMARY, 'epoch 1\na warning\n');
    const { args, cwd, env } = await train(trial);
    assert.equal([args, cwd, env.PLACE], [['--rate=0.1'], '/opt', 'a b']);
    await endsAs(trial, SUCCESS);
    assert.ok(
      (await trial.log(PRIMARY)).includes(`epoch 1\na warning\n${METRIC}\n`),
      'the log is whole',
    );
    assert.is(Boolean((await trial.pod()).spec.shareProcessNamespace), mode === 'container');
  },

  async [`${mode}, proxy ${proxy}: failing training`](cluster) {
    const trial = await cluster.start(hydrated(mode, proxy));
    await train(trial, { exitCode: 3 });
    await endsAs(trial, failure(3));
    assert.match(await trial.log(PRIMARY), METRIC);
  },

  async [`${mode}, proxy ${proxy}: a restart under OnFailure`](cluster) {
    const pod = { restartPolicy: 'OnFailure' };
    const trial = await cluster.start({ ...hydrated(mode, proxy), pod, backoffLimit: 6 });
    await train(trial, { exitCode: 3, metric: BETTER_METRIC });
    await train(trial, { attempt: 2 });
    await endsAs(trial, SUCCESS);
  },

  async [`${mode}, proxy ${proxy}: eviction and retry`](cluster) {
    const trial = await cluster.start({ ...hydrated(mode, proxy), backoffLimit: 1 });
    const evicted = await trial.training();
    await evicted.print(BETTER_METRIC);
    // Training that saves a checkpoint and leaves in good order has still not finished.
    await evicted.exitOnSigterm(0);
    await trial.gone(await trial.evict());
    assert.equal([evicted.signals, trial.record.reports], [['SIGTERM'], []]);
    await train(trial, { attempt: 2 });
    await endsAs(trial, SUCCESS);
  },
});

const inEitherMode = (mode) => ({
  ...forEach(PROXIES, (proxy) => withProxy(mode, proxy)),

  async [`${mode}: training that fails at once`](cluster) {
    const container = { command: ['sh', '-c', `echo ${METRIC}; exit 3`] };
    await endsAs(await cluster.start({ ...hydrated(mode, 'none'), container }), failure(3));
  },

  async [`${mode}: a background child left running`](cluster) {
    const trial = await cluster.start(hydrated(mode, 'none'));
    await (await trial.training()).leaveChild();
    await train(trial);
    await endsAs(trial, SUCCESS);
  },

  async [`${mode}: a busybox image`](cluster) {
    const trial = await cluster.start({
      ...hydrated(mode, 'classic'),
      container: { image: TRAINER_IMAGES.busybox },
    });
    await train(trial);
    await endsAs(trial, SUCCESS);
    assert.match(await trial.log(PRIMARY), METRIC);
  },

  async [`${mode}: a non-root, read-only, restricted pod`](cluster) {
    const trial = await cluster.start({ ...hydrated(mode, 'none'), ...RESTRICTED });
    assert.is((await train(trial)).uid, 1000);
    await endsAs(trial, SUCCESS);
  },

  async [`${mode}: a restricted pod with TensorFlowEvent`](cluster) {
    const source = FILE_SOURCES.TensorFlowEvent;
    const trial = await cluster.start({
      ...hydrated(mode, 'none'),
      ...RESTRICTED,
      spec: source.spec,
    });
    await writeAndExit(trial, source);
    await endsAs(trial, SUCCESS);
  },

  ...forEach(Object.entries(FILE_SOURCES), ([kind, source]) => ({
    async [`${mode}: ${kind}`](cluster) {
      const trial = await cluster.start({ ...hydrated(mode, 'native'), spec: source.spec });
      await writeAndExit(trial, source);
      await endsAs(trial, SUCCESS);
    },
  })),

  ...forEach(['File', 'TensorFlowEvent'], (kind) => ({
    async [`${mode}: ${kind}, failing`](cluster) {
      const trial = await cluster.start({
        ...hydrated(mode, 'none'),
        spec: FILE_SOURCES[kind].spec,
      });
      await writeAndExit(trial, FILE_SOURCES[kind], 3);
      await endsAs(trial, failure(3));
    },
  })),

  async [`${mode}: twenty instant trials give twenty reports`](cluster) {
    const [search] = await hydrate(
      [experiment(newName('search'), { container: INSTANT })],
      hydrated(mode, 'none').config,
    );
    const start = () => cluster.startTrial(trialOf(search, { name: newName('trial') }));
    const trials = await Promise.all(Array.from({ length: 20 }, start));
    for (const trial of trials) await endsAs(trial, SUCCESS);
  },
});

const onlyNative = {
  ...forEach(['File', 'TensorFlowEvent'], (kind) => ({
    async [`native: ${kind} with no wrapper, when the command is unknown`](cluster) {
      const source = FILE_SOURCES[kind];
      const trial = await cluster.start({
        ...hydrated('native', 'native'),
        spec: source.spec,
        container: { command: undefined },
      });
      assert.equal((await writeAndExit(trial, source)).args, ['--from-image']);
      await endsAs(trial, SUCCESS);
    },

    async [`native: ${kind}, and a database that refuses at first`](cluster) {
      const trial = await cluster.start({
        ...hydrated('native', 'none'),
        spec: FILE_SOURCES[kind].spec,
        refusals: 1,
      });
      await writeAndExit(trial, FILE_SOURCES[kind]);
      await endsAs(trial, SUCCESS);
      assert.is(trial.record.refused, 1);
    },
  })),

  async 'native: File with no wrapper, when wrapCommand is false'(cluster) {
    const options = hydrated('native', 'none', { collector: { wrapCommand: false } });
    const trial = await cluster.start({ ...options, spec: FILE_SOURCES.File.spec });
    await writeAndExit(trial, FILE_SOURCES.File);
    await endsAs(trial, SUCCESS);
    assert.equal((await trial.pod()).spec.containers[0].command, ['train', '--rate=0.1']);
  },

  async 'native: a database that refuses at first'(cluster) {
    const trial = await cluster.start({ ...hydrated('native', 'classic'), refusals: 2 });
    await train(trial);
    await endsAs(trial, SUCCESS);
    assert.is(trial.record.refused, 2);
  },

  async 'native: a lost report is in the termination log'(cluster) {
    const trial = await cluster.start({
      ...hydrated('native', 'none'),
      container: INSTANT,
      refusals: Infinity,
    });
    await endsAs(trial, { ...SUCCESS, reports: [] });
    assert.ok(trial.record.refused > 1, 'it tried again');
    assert.match((await trial.terminated('collector')).message ?? '', /metrics/i);
  },

  async "native: the template's own shareProcessNamespace, and no grace period"(cluster) {
    const pod = { shareProcessNamespace: true, terminationGracePeriodSeconds: 0 };
    const trial = await cluster.start({ ...hydrated('native', 'native'), pod });
    await train(trial);
    await endsAs(trial, SUCCESS);
  },
};

const onlyContainer = {
  async 'container: a refused report fails the Job'(cluster) {
    const trial = await cluster.start({ ...hydrated('container', 'none'), refusals: Infinity });
    await train(trial);
    await endsAs(trial, failure(0));
  },
};

export const collectors = { ...onlyNative, ...forEach(MODES, inEitherMode), ...onlyContainer };
