/** The user's own sidecars, which never end by themselves. */
import * as assert from 'uvu/assert';
import { load } from 'js-yaml';
import { trialOf } from '../../models/katib';
import { newName } from '../harness/cluster';
import { hydrate, streamOf } from '../harness/hydrate';
import { TRAINER_IMAGES } from '../harness/images';
import { experiment } from '../harness/manifests';
import { endsAs, forEach, hydrated, SUCCESS, train, trainInSight } from './steps';

const idler = (name) => ({
  name,
  image: TRAINER_IMAGES.busybox,
  command: ['sh', '-c', 'trap exit TERM; sleep 3600 & wait'],
});
const SIDECARS = { add: [idler('added')], promote: ['promoted'] };
const OTHERS = [idler('promoted')];

const KATIB_CONFIG = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'katib-config', namespace: 'kubeflow' },
  data: {
    'katib-config.yaml': streamOf([
      {
        apiVersion: 'config.kubeflow.org/v1beta1',
        kind: 'KatibConfig',
        runtime: { metricsCollectors: [{ kind: 'StdOut', image: 'localhost/collector:1' }] },
      },
    ]),
  },
};

async function endsWithBothSidecars(trial) {
  await endsAs(trial, SUCCESS);
  const { initContainers } = (await trial.pod()).spec;
  for (const sidecar of ['added', 'promoted'])
    assert.is(initContainers.find(({ name }) => name === sidecar).restartPolicy, 'Always');
}

export const sidecars = {
  ...forEach(['none', 'native'], (proxy) => ({
    async [`collector webhook, proxy ${proxy}, with waitAllProcesses false`](cluster) {
      const { config } = hydrated('webhook', proxy, {
        sidecars: SIDECARS,
        collector: { waitAllProcesses: false },
      });
      const output = await hydrate(
        [KATIB_CONFIG, experiment(newName('search'), { others: OTHERS })],
        config,
      );
      const [configMap, search] = ['ConfigMap', 'Experiment'].map((wanted) =>
        output.find(({ kind }) => kind === wanted),
      );
      // The webhook reads the setting from where hydration has written it.
      const [{ waitAllProcesses }] = load(configMap.data['katib-config.yaml']).runtime
        .metricsCollectors;
      const trial = await cluster.startTrial(trialOf(search, { name: newName('trial') }), {
        proxy,
        webhook: { waitAllProcesses },
      });
      await trainInSight(trial);
      await endsWithBothSidecars(trial);
    },
  })),

  ...forEach(['native', 'container'], (mode) => ({
    async [`collector ${mode}`](cluster) {
      const trial = await cluster.start({
        ...hydrated(mode, 'native', { sidecars: SIDECARS }),
        others: OTHERS,
      });
      await train(trial);
      await endsWithBothSidecars(trial);
    },
  })),
};
