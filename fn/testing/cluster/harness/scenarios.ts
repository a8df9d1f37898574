import { suite } from '../../suite';
import { Cluster } from './cluster';
import { loadStandIns } from './images';
import { NAMESPACE, namespace, RESTRICTED_NAMESPACE } from './manifests';
import { TestNode } from './node';
import { startServices } from './services';
import { pool } from './waiting';

const ONLY = new RegExp(process.env.SCENARIO ?? '');

async function play(scenario, cluster) {
  try {
    await scenario(cluster);
  } catch (error) {
    const states = await Promise.all(cluster.trials.slice(0, 2).map((trial) => trial.describe()));
    error.message += `\n${states.join('\n')}`;
    throw error;
  } finally {
    await Promise.all(cluster.trials.map((trial) => trial.remove()));
  }
}

async function createNamespaces(node) {
  const restricted = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  for (const object of [namespace(NAMESPACE), namespace(RESTRICTED_NAMESPACE, restricted)])
    await node.api('POST', '/api/v1/namespaces', object);
}

/**
 * Starts a node and declares a test for each scenario: `groups` maps a heading to its scenarios by
 * title. They run `width` at a time, since they mostly wait; each test then reads one's result.
 */
export function runScenarios(name, groups, { width = 1, prepare = loadStandIns } = {}) {
  const scenarios = Object.entries<object>(groups)
    .flatMap(([heading, group]) =>
      Object.entries(group).map(([title, scenario]) => [`${heading}: ${title}`, scenario]),
    )
    .filter(([title]) => ONLY.test(title));
  if (scenarios.length === 0) return;

  const test = suite(name);
  const node = new TestNode();
  const results = new Map();
  test.before(async () => {
    try {
      await node.up();
      await createNamespaces(node);
      await prepare(node);
      const recordOf = await startServices(node);
      const inTurn = pool(width);
      for (const [title, scenario] of scenarios) {
        const result = inTurn(() => play(scenario, new Cluster(node, recordOf)));
        results.set(title, result);
        // A failure is reported when its test awaits it, which may be long after.
        result.catch(() => undefined);
      }
    } catch (error) {
      // uvu would swallow it.
      console.error(error);
      throw error;
    }
  });
  test.after(() => node.down());
  for (const [title] of scenarios) test(title, () => results.get(title));
  test.run();
}
