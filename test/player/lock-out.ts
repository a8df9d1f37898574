/** Katib's webhooks while its controller is down. These change the install, and then put it back. */
import * as assert from 'uvu/assert';
import { ref } from './cluster';
import { isChosen } from './play';
import { hydrate, KATIB_LABEL } from './run';
import { experiment, podTemplate, SUCCEEDS } from './scenario';
import { deployment, namespace, placedIn } from './services';
import { until } from './waiting';

const OPT_OUT = { 'katib.kubeflow.org/webhooks': 'disabled' };
const OLD_OPT_OUT = { 'katib.kubeflow.org/metrics-collector-injection': 'disabled' };
const POD_WEBHOOK = 'failed calling webhook "mutator.pod.katib.kubeflow.org"';
const EXPERIMENT_WEBHOOK = 'failed calling webhook "defaulter.experiment.katib.kubeflow.org"';
const CONTROLLER = 'katib-controller';
const CONFIG = {
  webhooks: { experiments: 'optOut', exempt: [{ kind: 'Deployment', name: 'exempt' }] },
};

const asSource = ({ apiVersion, kind, metadata: { name, namespace, labels }, spec, webhooks }) => ({
  ...{ apiVersion, kind, spec, webhooks },
  metadata: { name, namespace, labels },
});

const unreachable = ({ clientConfig, ...webhook }) => ({
  ...webhook,
  clientConfig: { ...clientConfig, service: { ...clientConfig.service, name: 'nowhere' } },
});

/** Each step needs the ones before it, so they are chosen together, by this name. */
export const LOCK_OUT = 'lock-out';

/** `isServing` says whether the controller's image can run on this cluster. */
export async function lockOut(player, { isServing }) {
  if (!isChosen(LOCK_OUT)) return;
  const { cluster } = player;
  const katib = cluster.katibNamespace;
  const step = (title, body) => player.check(`${LOCK_OUT}: ${title}`, body);
  const admission = (kind) =>
    ref(
      'admissionregistration.k8s.io/v1',
      `${kind}WebhookConfiguration`,
      undefined,
      'katib.kubeflow.org',
    );
  const parts = [
    admission('Mutating'),
    admission('Validating'),
    ref('apps/v1', 'Deployment', katib, CONTROLLER),
  ];
  const stock = (await Promise.all(parts.map(cluster.get))).map(asSource);
  const { labels } = (await cluster.get(namespace(katib))).metadata;

  const setWebhooks = async (objects, change = (webhook) => webhook) => {
    for (const { webhooks, ...object } of objects)
      if (webhooks) await cluster.merge(object, { webhooks: webhooks.map(change) });
  };
  const controllerIn = (objects) => objects.find(({ metadata }) => metadata.name === CONTROLLER);
  const setController = ({ spec }) => {
    const absent = Object.keys({ ...OPT_OUT, ...OLD_OPT_OUT }).map((key) => [key, null]);
    const labels = { ...Object.fromEntries(absent), ...spec.template.metadata.labels };
    return cluster.merge(parts[2], {
      spec: { replicas: spec.replicas, template: { metadata: { labels } } },
    });
  };
  const ofController = (apiVersion, kind) =>
    cluster
      .watched(apiVersion, kind, katib)
      .filter(({ metadata }) => metadata.name.startsWith(CONTROLLER));
  const refusal = (object) => cluster.refusalOf(placedIn(katib)(object));
  const refusalOfPod = (labels = {}) =>
    refusal({ ...ref('v1', 'Pod'), ...podTemplate({ metadata: { name: 'unrelated', labels } }) });
  // The API server learns of a changed webhook a moment after storing it.
  const settles = (what, probe) => until(what, probe, 1000);
  const isServed = () =>
    !isServing || settles("Katib's webhook", async () => !(await refusalOfPod()));

  const succeeds = (source, config) =>
    player.play({ experiment: source, config, verdicts: { hydrated: SUCCEEDS } }, 'hydrated');

  const restore = cluster.eventually(async () => {
    const [key] = Object.keys(KATIB_LABEL);
    await cluster.merge(namespace(katib), { metadata: { labels: { [key]: labels[key] ?? null } } });
    // The controller first: where its namespace has the label, the stock webhooks would refuse it.
    await setWebhooks(hydrate(stock, CONFIG));
    await setController(controllerIn(stock));
    if (isServing)
      await cluster.kubectl([
        'rollout',
        'status',
        '-n',
        katib,
        `deployment/${CONTROLLER}`,
        '--timeout=300s',
      ]);
    await setWebhooks(stock);
  });

  await step("with its namespace labelled, Katib's controller never starts again", async () => {
    await cluster.scale(katib, CONTROLLER, 0);
    await until('its ReplicaSets to empty', () => {
      const sets = ofController('apps/v1', 'ReplicaSet');
      const isEmpty = ({ metadata, spec, status }) =>
        spec.replicas === 0 && status.observedGeneration === metadata.generation;
      return sets.length > 0 && sets.every(isEmpty);
    });
    const pods = `/api/v1/namespaces/${katib}/pods`;
    const isController = ({ metadata }) => metadata.name.startsWith(CONTROLLER);
    await settles(
      'it to stop',
      async () => !(await cluster.api('GET', pods)).items.some(isController),
    );
    await cluster.merge(namespace(katib), { metadata: { labels: KATIB_LABEL } });
    await settles('the label', async () => (await refusalOfPod()).includes(POD_WEBHOOK));
    await setController(controllerIn(stock));
    await until('its pod to be refused', () =>
      ofController('v1', 'Event').some(({ message }) => message.includes(POD_WEBHOOK)),
    );
    assert.not((await cluster.api('GET', pods)).items.some(isController));
  });

  const own = [deployment('exempt', {}, []), experiment({ labels: OPT_OUT })];
  own[1].metadata = { ...own[1].metadata, name: 'labelled', namespace: katib };
  const hydrated = hydrate([...stock, ...own.map(placedIn(katib))], CONFIG);
  const named = (name) => hydrated.find(({ metadata }) => metadata.name === name);

  await step('both labels, exempt and experiments: optOut get past the webhooks', async () => {
    await setWebhooks(hydrated);
    await settles('the opt-out', async () => !(await refusalOfPod(OPT_OUT)));
    assert.is(await refusalOfPod(OLD_OPT_OUT), '');
    assert.is(await refusalOfPod(named('exempt').spec.template.metadata.labels), '');
    assert.match(await refusalOfPod(), POD_WEBHOOK);
    await settles('the Experiment', async () => !(await refusal(named('labelled'))));
    const unlabelled = { ...named('labelled'), metadata: { name: 'unlabelled' } };
    assert.match(await refusal(unlabelled), EXPERIMENT_WEBHOOK);
  });

  await step('the hydrated controller starts', async () => {
    await setController(controllerIn(hydrated));
    await until('its pod', () => ofController('v1', 'Pod').length > 0);
    await isServed();
  });

  // Such an Experiment still calls the other two webhooks.
  if (isServing)
    await step('under trialPods: skip, a trial succeeds without the pod webhook', async () => {
      await setWebhooks(hydrated, (each) =>
        each.name.includes('.pod.') ? unreachable(each) : each,
      );
      await settles('the webhook to fail', async () => (await refusalOfPod()).includes('nowhere'));
      await succeeds(experiment(), { webhooks: { trialPods: 'skip' } });
    });

  await step('a labelled Experiment succeeds with no webhook at all', async () => {
    await setWebhooks(hydrated, unreachable);
    await settles('the webhook to fail', async () => (await refusalOfPod()).includes('nowhere'));
    await succeeds(experiment({ labels: OPT_OUT }), CONFIG);
  });
  await restore();
}
