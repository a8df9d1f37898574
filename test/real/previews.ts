/** `preview` against the pods that real Katib creates. They are never scheduled, so they cost nothing. */
import { randomUUID } from 'node:crypto';
import * as assert from 'uvu/assert';
import { preview, render } from '../../fn/index';
import { namespace } from '../../fn/testing/builders';
import { ref } from '../player/cluster';
import { operatorExperiment, trainJob } from '../player/operator-jobs';
import { isChosen } from '../player/play';
import { KATIB_LABEL } from '../player/run';
import { collecting, EXPERIMENT, experiment, IMAGE, NAMESPACE, RATE } from '../player/scenario';
import { inParallel, until } from '../player/waiting';
import { readAll, toYaml } from '../../fn/testing/second-reader';

const NOWHERE = { pod: { nodeSelector: { 'no-such': 'node' } } };
const job = (parts) => [experiment({ ...NOWHERE, ...parts })];
const custom = {
  collector: { kind: 'Custom', customCollector: { name: 'own', image: IMAGE, command: ['true'] } },
  source: { fileSystemPath: { kind: 'Directory', path: '/out' } },
};
const trainer = trainJob(1, NOWHERE);

const SOURCES = {
  StdOut: job({ labels: { team: 'a' } }),
  'File, with a filter and a script': job({
    container: { command: ['bash', '-c'], args: [`train ${RATE}`] },
    spec: collecting(
      'File',
      { path: '/out/log' },
      { filter: { metricsFormat: ['(accuracy)=(b)'] } },
    ),
  }),
  TensorFlowEvent: job({ spec: collecting('TensorFlowEvent') }),
  Custom: job({ spec: { metricsCollectorSpec: custom } }),
  PyTorchJob: [operatorExperiment('PyTorchJob', { Master: 1 }, NOWHERE)],
  TrainJob: [...trainer.companions, trainer.experiment],
};
const CASES = Object.keys(SOURCES).flatMap((source) =>
  (source === 'TrainJob' ? ['container', 'webhook'] : ['native', 'container', 'webhook']).map(
    (mode) => ({
      source,
      mode,
    }),
  ),
);

/** Without the service account's token, whose volume has a random name, and what operators add. */
function essentials({ spec }, isOperators) {
  const isKept = ({ name }) =>
    !name.startsWith('kube-api-access') &&
    !(isOperators && /^(?:PET_|MASTER_|JOB_|RANK|WORLD_|PYTHONUN)/.test(name));
  const trimmed = ({ env = [], volumeMounts = [], ports, ...container }) => ({
    ...container,
    env: env.filter(isKept),
    volumeMounts: volumeMounts.filter(isKept),
    ports: isOperators ? undefined : ports,
  });
  return {
    initContainers: spec.initContainers?.map(trimmed),
    containers: spec.containers.map(trimmed),
    volumes: spec.volumes.filter(isKept),
    shareProcessNamespace: spec.shareProcessNamespace,
  };
}

async function compare(cluster, home, name, { source, mode }) {
  const objects = SOURCES[source].map((object) => ({
    ...object,
    metadata: { ...object.metadata, namespace: NAMESPACE },
  }));
  const text = toYaml(...objects)
    .replaceAll(EXPERIMENT, name)
    .replaceAll(NAMESPACE, home);
  const options = { set: { 'collector.mode': mode } };
  await cluster.kubectl(['apply', '-f', '-'], render(text, options).output);
  const pods = await cluster.pathOf(ref('v1', 'Pod', home));
  const selector = `katib.kubeflow.org/experiment=${name},katib.kubeflow.org/trial`;
  const first = async () =>
    (await cluster.api('GET', `${pods}?labelSelector=${selector}`)).items[0];
  const real = await until('the pod of a trial', first, 1000);
  await cluster.kubectl(['delete', 'experiment', name, '-n', home, '--timeout=120s']);

  const { output } = preview(text, options);
  await cluster.kubectl(['apply', '--dry-run=server', '-f', '-'], output);
  const last = readAll(
    output.replaceAll(`${name}-preview`, real.metadata.labels['katib.kubeflow.org/trial']),
  ).at(-1);
  const { metadata, spec } =
    last.spec.template ?? last.spec.pytorchReplicaSpecs?.Master.template ?? last;
  for (const [key, value] of Object.entries(metadata.labels))
    assert.is(real.metadata.labels[key], value, key);
  // The API server fills in the same defaults as it did for the real one.
  const shown = await cluster.api('POST', `${pods}?dryRun=All`, {
    metadata: { name: 'shown' },
    spec,
  });
  assert.equal(essentials(shown, last.kind !== 'Job'), essentials(real, last.kind !== 'Job'));
}

export async function previews(player) {
  const { cluster } = player;
  const titleOf = ({ source, mode }) => `preview: ${source}, in ${mode} mode`;
  const chosen = [];
  for (const item of CASES.filter((candidate) => isChosen(titleOf(candidate)))) {
    const { apiVersion, kind } = SOURCES[item.source].at(-1).spec.trialTemplate.trialSpec;
    if (await cluster.pathOf(ref(apiVersion, kind))) chosen.push(item);
    else console.log(`not run: ${titleOf(item)}: the cluster has no ${kind}`);
  }
  if (chosen.length === 0) return;
  const own = namespace(`kh-preview-${randomUUID().slice(0, 6)}`, KATIB_LABEL);
  const { name } = own.metadata;
  const cleanUp = cluster.eventually(async () => {
    await cluster.kubectl(['delete', 'experiments', '--all', '-n', name, '--timeout=120s']);
    await cluster.remove(own);
  });
  await cluster.apply(own);
  await inParallel(4, chosen, (item) =>
    player.check(titleOf(item), () =>
      compare(cluster, name, `${name}-${chosen.indexOf(item)}`, item),
    ),
  );
  await cleanUp();
}
