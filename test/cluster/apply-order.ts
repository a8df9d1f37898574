/** Whether the order of the output lets it be applied in one pass. */
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { folderWith } from '../../fn/testing/folders';
import { EXECUTABLE } from '../../fn/testing/paths';
import { outputOf } from '../player/processes';
import { experiment, IMAGE } from '../player/scenario';
import { namespace } from '../player/services';
import { toYaml } from '../../fn/testing/second-reader';

const READY_AFTER_SECONDS = 3;

function katibPart(component, inNamespace) {
  const labels = { 'katib.kubeflow.org/component': component };
  const container = {
    name: component,
    image: IMAGE,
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
  toYaml(
    {
      ...experiment({ spec: { maxTrialCount: undefined } }),
      metadata: { name: 'search', namespace: team },
    },
    katibPart('controller', katib),
    katibPart('db-manager', katib),
    namespace(team),
    namespace(katib),
  );

async function renderedFolder(source, ...flags) {
  const folder = join(folderWith(), 'rendered');
  await outputOf([process.execPath, EXECUTABLE, 'render', '-', '-o', folder, ...flags], source);
  return folder;
}

const get = async (node, ...args) => JSON.parse(await node.kubectl(['get', ...args, '-o', 'json']));

export const applyOrder = {
  async 'kubectl cannot apply the unordered source'(node) {
    const stderr = await node
      .kubectl(['apply', '-f', '-'], unordered('katib-a', 'team-a'))
      .catch(String);
    assert.match(stderr, 'namespaces "team-a" not found');
  },

  async 'kubectl applies the flat layout'(node) {
    await node.kubectl(['apply', '-f', await renderedFolder(unordered('katib-b', 'team-b'))]);
    assert.is((await get(node, 'experiments', '-n', 'team-b')).items.length, 1);
    assert.is((await get(node, 'deployments', '-n', 'katib-b')).items.length, 2);
  },

  async 'kpt live apply holds the Experiment back until Katib is ready'(node) {
    const folder = await renderedFolder(
      unordered('kubeflow', 'team-c'),
      '--set',
      'order.dependsOn=true',
    );
    await outputOf(['kpt', 'pkg', 'init', folder]);
    await node.kpt(['live', 'init', folder, '--namespace', 'default']);
    // Katib's namespace is there already.
    const flags = [
      '--install-resource-group',
      '--inventory-policy=adopt',
      '--reconcile-timeout=5m',
    ];
    await node.kpt(['live', 'apply', folder, ...flags]);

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
