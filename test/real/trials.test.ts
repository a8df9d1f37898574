/** The scenarios, on a cluster that has Katib and Istio. */
import { liveExperiments } from '../live/on-cluster';
import { Cluster, ref } from '../player/cluster';
import { LOCK_OUT, lockOut } from '../player/lock-out';
import { chosenRuns, isChosen, Player } from '../player/play';
import { KATIB } from '../player/run';
import { IS_AMBIENT } from '../player/scenario';
import { CHAOS, chaos } from './chaos';
import { COSTS, costs } from './costs';
import { previews } from './previews';
import { RELEASES, releases } from './releases';
import { STOPS, stops } from './stops';

const { KATIB_HYDRATE_KUBECONFIG: kubeconfig, ON_REQUEST = '' } = process.env;
if (!kubeconfig)
  throw new Error('Set KATIB_HYDRATE_KUBECONFIG to the kubeconfig of a cluster to test on.');

const cluster = new Cluster(['kubectl', '--kubeconfig', kubeconfig]);
const player = new Player(cluster);
const isRequested = (group) => ON_REQUEST === 'all' || ON_REQUEST.split(',').includes(group);

/** It asks for a sidecar, or shows what one breaks. */
const needsSidecar = ({ config, unseen, mesh }, variant) =>
  config?.istio?.mode === 'wrap' ||
  config?.istio?.overrideOptOut ||
  (mesh !== false && (unseen || variant === 'stock'));

/** A Trial of a kind that Katib may not create would wait until the test gives up. */
async function mayKatibCreate({ apiVersion, kind }) {
  const resource = (await cluster.pathOf(ref(apiVersion, kind))).split('/').at(-1);
  const { status } = await cluster.api(
    'POST',
    '/apis/authorization.k8s.io/v1/subjectaccessreviews',
    {
      spec: {
        user: `system:serviceaccount:${cluster.katibNamespace}:katib-controller`,
        resourceAttributes: { verb: 'create', group: apiVersion.split('/')[0], resource },
      },
    },
  );
  return status.allowed;
}

async function reasonNotToRun({ scenario, variant }) {
  const { experiment, companions = [], onRequest } = scenario;
  if (IS_AMBIENT && needsSidecar(scenario, variant)) return 'it is about sidecars';
  if (onRequest && !isRequested(onRequest)) return `it needs ON_REQUEST=${onRequest}`;
  const { trialSpec } = experiment.spec.trialTemplate;
  for (const { apiVersion, kind } of trialSpec ? [trialSpec, ...companions] : companions)
    if (!(await cluster.pathOf(ref(apiVersion, kind)))) return `the cluster has no ${kind}`;
  if (trialSpec && !(await mayKatibCreate(trialSpec)))
    return `Katib has no rights to a ${trialSpec.kind}`;
  if (['policy', 'both'].includes(variant) && !(await player.policies.version()))
    return 'the cluster has no MutatingAdmissionPolicy';
  return undefined;
}

void player.session(async () => {
  await cluster.connect();
  for (const needed of [
    ref(KATIB, 'Experiment'),
    ref('security.istio.io/v1', 'PeerAuthentication'),
  ])
    if (!(await cluster.pathOf(needed))) throw new Error(`The cluster has no ${needed.kind}.`);

  const groups = new Map();
  for (const run of await chosenRuns()) {
    if (run.scenario.only === 'stand-ins') continue;
    const reason = await reasonNotToRun(run);
    const { onRequest } = run.scenario;
    if (reason) console.log(`not run: ${run.title}: ${reason}`);
    else groups.set(onRequest, [...(groups.get(onRequest) ?? []), run]);
  }

  await player.services.start();
  for (const [group, runs] of groups) {
    // All that need an outage share one. What is timed has the cluster to itself.
    await player.playAll(runs, { database: runs.length, load: 1, timing: 1 }[group] ?? 4);
    await player.namespacesGone(player.services.name);
  }
  await liveExperiments(player);
  await previews(player);
  if (isRequested(STOPS)) await stops(player);
  if (isRequested(RELEASES)) await releases(player);
  if (isRequested(CHAOS)) await chaos(player);
  if (isRequested(COSTS)) await costs(player);
  if (isRequested(LOCK_OUT)) await lockOut(player, { isServing: true });
  else if (isChosen(LOCK_OUT)) console.log(`not run: ${LOCK_OUT}: it needs ON_REQUEST=${LOCK_OUT}`);
});
