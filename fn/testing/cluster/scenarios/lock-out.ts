/** Katib's real webhook configurations with nothing behind them, as when its controller is down. In order. */
import { readFileSync } from 'node:fs';
import * as assert from 'uvu/assert';
import { trialOf } from '../../models/katib';
import { corpusPath } from '../../paths';
import { objectsIn, render, streamOf } from '../harness/hydrate';
import { experiment, namespace, podTemplate } from '../harness/manifests';
import { until } from '../harness/waiting';
import { endsAs, SUCCESS, train } from './steps';

const KATIB = 'kubeflow';
const TEAM = 'team';
const OPT_OUT = { 'katib.kubeflow.org/webhooks': 'disabled' };
const POD_WEBHOOK = 'failed calling webhook "mutator.pod.katib.kubeflow.org"';
const EXPERIMENT_WEBHOOK = 'failed calling webhook "defaulter.experiment.katib.kubeflow.org"';

const stockInstall = () => readFileSync(corpusPath('katib-install.yaml'), 'utf8');
const inKatib = (group, plural) => `/${group}/namespaces/${KATIB}/${plural}`;

async function refusalOfPod(node, inNamespace, labels = {}) {
  const { spec } = podTemplate();
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'unrelated', labels }, spec };
  const { ok, body } = await node.request(
    'POST',
    `/api/v1/namespaces/${inNamespace}/pods?dryRun=All`,
    pod,
  );
  return ok ? '' : JSON.parse(body).message;
}

export const lockOut = {
  async "the stock install cannot create Katib's pods"({ node }) {
    // As on any restart of a running install, the webhooks are in place before the pods are made.
    const objects = objectsIn(stockInstall());
    const deployments = objects.filter(({ kind }) => kind === 'Deployment');
    await node.kubectl(
      ['apply', '-f', '-'],
      streamOf(objects.filter((object) => !deployments.includes(object))),
    );
    await until('the webhook to take effect', async () =>
      (await refusalOfPod(node, KATIB)).includes(POD_WEBHOOK),
    );
    await node.kubectl(['apply', '-f', '-'], stockInstall());

    await until('each Deployment to be refused its pod', async () => {
      const { items } = await node.api('GET', inKatib('apis/apps/v1', 'replicasets'));
      const refused = items.filter(({ status }) =>
        status.conditions?.some(({ message }) => message.includes(POD_WEBHOOK)),
      );
      return refused.length === deployments.length;
    });
    assert.equal((await node.api('GET', inKatib('api/v1', 'pods'))).items, []);
  },

  async 'the hydrated install can, and an unlabelled pod is still refused'({ node }) {
    await node.kubectl(['apply', '-f', '-'], await render(stockInstall(), {}));
    const components = await until("Katib's pods", async () => {
      const { items } = await node.api('GET', inKatib('api/v1', 'pods'));
      return (
        items.length >= 4 &&
        items.map(({ metadata }) => metadata.labels['katib.kubeflow.org/component'])
      );
    });
    assert.equal(components.sort(), ['controller', 'db-manager', 'mysql', 'ui']);
    assert.match(await refusalOfPod(node, KATIB), POD_WEBHOOK);
    assert.is(await refusalOfPod(node, KATIB, OPT_OUT), '');
    assert.is(
      await refusalOfPod(node, KATIB, {
        'katib.kubeflow.org/metrics-collector-injection': 'disabled',
      }),
      '',
    );
  },

  async 'a labelled Experiment is admitted, and its trial reports, with no webhook at all'(
    cluster,
  ) {
    const { node } = cluster;
    const own = [namespace(TEAM), experiment('labelled', { namespace: TEAM, labels: OPT_OUT })];
    const output = await render(`${stockInstall()}---\n${streamOf(own)}`, {
      webhooks: { experiments: 'optOut' },
    });
    // The API server learns of a changed webhook a moment after storing it.
    await until(
      'the Experiment to be admitted',
      async () => (await node.tryKubectl(['apply', '-f', '-'], output)).status === 0,
    );
    const unlabelled = await node.tryKubectl(
      ['create', '-f', '-'],
      streamOf([experiment('unlabelled', { namespace: TEAM })]),
    );
    assert.match(unlabelled.stderr, EXPERIMENT_WEBHOOK);
    assert.match(await refusalOfPod(node, TEAM), POD_WEBHOOK);

    const stored = await node.api(
      'GET',
      `/apis/kubeflow.org/v1beta1/namespaces/${TEAM}/experiments/labelled`,
    );
    assert.is(stored.spec.parallelTrialCount, 3);
    assert.match(stored.spec.trialTemplate.successCondition, 'Complete');
    const trial = await cluster.startTrial(trialOf(stored, { name: 'labelled-1' }), {
      webhook: false,
      proxy: 'native',
    });
    await train(trial);
    await endsAs(trial, SUCCESS);
    assert.is((await trial.pod()).metadata.labels['katib.kubeflow.org/trial'], 'labelled-1');
  },
};
