/** Whether the order of the output lets it be applied in one pass. */
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { folderWith } from '../folders';
import { render, streamOf } from './harness/hydrate';
import { loadStandIns, TRAINER_IMAGES } from './harness/images';
import { experiment, namespace } from './harness/manifests';
import { outputOf } from './harness/processes';
import { runScenarios } from './harness/scenarios';

const READY_AFTER_SECONDS = 3;

const EXPERIMENT_CRD = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'experiments.kubeflow.org' },
  spec: {
    group: 'kubeflow.org',
    scope: 'Namespaced',
    names: { kind: 'Experiment', plural: 'experiments' },
    versions: [
      {
        name: 'v1beta1',
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
        },
      },
    ],
  },
};

function katibPart(component, inNamespace) {
  const labels = { 'katib.kubeflow.org/component': component };
  const container = {
    name: component,
    image: TRAINER_IMAGES.busybox,
    command: ['sh', '-c', `sleep ${READY_AFTER_SECONDS}; touch /tmp/ready; sleep 3600`],
    readinessProbe: { exec: { command: ['test', '-e', '/tmp/ready'] }, periodSeconds: 1 },
  };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: `katib-${component}`, namespace: inNamespace, labels },
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [container] } },
    },
  };
}

/** Katib and a team's Experiment, each before the Namespace that it needs. */
const unordered = (katib, team) =>
  streamOf([
    experiment('search', { namespace: team }),
    katibPart('controller', katib),
    katibPart('db-manager', katib),
    namespace(team),
    namespace(katib),
  ]);

async function renderedFolder(source, config) {
  const folder = join(folderWith(), 'rendered');
  await render(source, config, '-o', folder);
  return folder;
}

const get = async (node, ...args) => JSON.parse(await node.kubectl(['get', ...args, '-o', 'json']));

async function prepare(node) {
  await loadStandIns(node);
  await node.kubectl(['apply', '-f', '-'], streamOf([EXPERIMENT_CRD]));
  await node.kubectl(['wait', '--for=condition=Established', 'crd', '--all', '--timeout=120s']);
}

const order = {
  async 'kubectl cannot apply the unordered source'({ node }) {
    const { status, stderr } = await node.tryKubectl(
      ['apply', '-f', '-'],
      unordered('katib-a', 'team-a'),
    );
    assert.is(status, 1);
    assert.match(stderr, 'namespaces "team-a" not found');
  },

  async 'kubectl applies the flat layout'({ node }) {
    await node.kubectl(['apply', '-f', await renderedFolder(unordered('katib-b', 'team-b'), {})]);
    assert.is((await get(node, 'experiments', '-n', 'team-b')).items.length, 1);
    assert.is((await get(node, 'deployments', '-n', 'katib-b')).items.length, 2);
  },

  async 'kpt live apply holds the Experiment back until Katib is ready'({ node }) {
    const folder = await renderedFolder(unordered('kubeflow', 'team-c'), {
      order: { dependsOn: true },
    });
    await outputOf(['kpt', 'pkg', 'init', folder]);
    await node.kpt(['live', 'init', folder, '--namespace', 'default']);
    await node.kpt(['live', 'apply', folder, '--install-resource-group', '--reconcile-timeout=2m']);

    const created = (await get(node, 'experiment', 'search', '-n', 'team-c')).metadata
      .creationTimestamp;
    const { items } = await get(node, 'deployments', '-n', 'kubeflow');
    assert.is(items.length, 2);
    for (const { status } of items) {
      const available = status.conditions.find(({ type }) => type === 'Available');
      assert.is(available.status, 'True');
      assert.ok(
        available.lastTransitionTime <= created,
        `${available.lastTransitionTime} is after ${created}`,
      );
    }
  },
};

runScenarios('apply', { order }, { prepare });
