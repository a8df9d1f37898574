/** What hydration copies from the Experiment into the pod: a Custom collector, and the suggestion's volume. */
import { trialOf } from '../../models/katib';
import { TRIAL_LABEL } from '../../models/webhook';
import { newName } from '../harness/cluster';
import { hydrate } from '../harness/hydrate';
import { TRAINER_IMAGES } from '../harness/images';
import { experiment, NAMESPACE } from '../harness/manifests';
import { DB_MANAGER_HOST } from '../harness/services';
import { endsAs, forEach, hydrated, METRIC, PROXIES, SUCCESS, train } from './steps';

const FILE = '/metrics/log';
// It reports only once the trainer, which it can see, has gone: after any quit of the proxy.
const REPORT = `until [ -s ${FILE} ]; do sleep 0.2; done
while grep -qs -- '--rat[e]=' /proc/[0-9]*/cmdline; do sleep 0.2; done
printf '{"trial":"%s","metrics":["%s"]}\\n' "$TRIAL" "$(cat ${FILE})" | nc ${DB_MANAGER_HOST} 6789`;

const customCollector = {
  name: 'own-collector',
  image: TRAINER_IMAGES.busybox,
  command: ['sh', '-c', REPORT],
  env: [
    { name: 'TRIAL', valueFrom: { fieldRef: { fieldPath: `metadata.labels['${TRIAL_LABEL}']` } } },
  ],
};

async function provideClaim(node, name) {
  const storage = { accessModes: ['ReadWriteMany'], storageClassName: '' };
  const size = { storage: '1Mi' };
  await node.api('POST', '/api/v1/persistentvolumes', {
    metadata: { name },
    spec: {
      ...storage,
      capacity: size,
      hostPath: { path: `/opt/${name}`, type: 'DirectoryOrCreate' },
    },
  });
  await node.api('POST', `/api/v1/namespaces/${NAMESPACE}/persistentvolumeclaims`, {
    metadata: { name },
    spec: { ...storage, volumeName: name, resources: { requests: size } },
  });
}

export const copiedParts = {
  ...forEach(PROXIES, (proxy) => ({
    async [`a Custom collector shares the file and the processes, and reports, proxy ${proxy}`](
      cluster,
    ) {
      const metricsCollectorSpec = {
        collector: { kind: 'Custom', customCollector },
        source: { fileSystemPath: { kind: 'File', path: FILE } },
      };
      const trial = await cluster.start({
        ...hydrated('native', proxy),
        spec: { metricsCollectorSpec },
      });
      const training = await trial.training(1);
      await training.write(FILE, METRIC);
      training.exit(0);
      await endsAs(trial, SUCCESS);
    },
  })),

  async "the suggestion's volume is mounted at the trial's own folder"(cluster) {
    const [name, trialName] = [newName('search'), newName('trial')];
    await provideClaim(cluster.node, `${name}-pbt`);
    const algorithm = {
      algorithmName: 'pbt',
      algorithmSettings: [{ name: 'suggestion_trial_dir', value: '/checkpoints' }],
    };
    const container = {
      command: ['sh', '-c', 'grep " /checkpoints " /proc/self/mountinfo; exec train'],
    };
    const [search] = await hydrate(
      [experiment(name, { container, spec: { algorithm } })],
      hydrated('native', 'none').config,
    );
    const trial = await cluster.startTrial(trialOf(search, { name: trialName }));
    await train(trial);
    await endsAs(trial, SUCCESS);
    await trial.logged('trainer', `/${name}-pbt/${name}/${trialName} /checkpoints`);
  },
};
