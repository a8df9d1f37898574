/** Adopting and updating live Experiments, under Katib's own webhooks and with `kubectl apply`. */
import { namespace } from '../../fn/testing/builders';
import type { Katib } from './katib';
import { tellStory } from './story';
import { compareVerdicts } from './updates';
import { isTrue, ref } from '../player/cluster';
import { isChosen } from '../player/play';
import { KATIB, KATIB_LABEL } from '../player/run';
import { until } from '../player/waiting';

const DENIAL = /Name: "([^"]+)", Namespace: .*\nfor: .*admission webhook "validator\.experiment\./g;

function katibIn(cluster, name): Katib {
  return {
    namespace: name,
    async apply(manifests, { dryRun = false } = {}) {
      const args = ['apply', `--dry-run=${dryRun ? 'server' : 'none'}`, '-f', '-'];
      try {
        await cluster.kubectl(args, manifests);
        return [];
      } catch (error) {
        const refused = Array.from(error.message.matchAll(DENIAL), ([, experiment]) => experiment);
        if (refused.length === 0) throw error;
        return refused;
      }
    },
    get: () => cluster.kubectl(['get', 'experiments', '-n', name, '-o', 'yaml']),
    async reach(experiment, state) {
      const hasReached = async () => {
        const found = await cluster.get(ref(KATIB, 'Experiment', name, experiment));
        return isTrue(found, state) && found.status.trials > 0;
      };
      await until(`${experiment} to be ${state}`, hasReached, 1000);
    },
  };
}

/** Runs `body` in a namespace of its own, outside the mesh. */
async function withKatib(cluster, name, body) {
  const own = namespace(name, KATIB_LABEL);
  const cleanUp = cluster.eventually(async () => {
    // Katib's finalizers need the namespace as it is.
    await cluster.kubectl(['delete', 'experiments', '--all', '-n', name, '--timeout=120s']);
    await cluster.remove(own);
  });
  await cluster.apply(own);
  await body(katibIn(cluster, name)).finally(cleanUp);
}

const TESTS = {
  'live: the whole story': (katib) => tellStory(katib, { keeps: 'cluster', undoRecord: true }),
  'live: the whole story, with marks': (katib) =>
    tellStory(katib, { keeps: 'cluster', undoRecord: false }),
  "live: --against gives Katib's verdicts": compareVerdicts,
};

export async function liveExperiments(player) {
  for (const [index, [title, body]] of Object.entries(TESTS).entries()) {
    const name = `${player.services.name}-live${index}`;
    if (isChosen(title)) await player.check(title, () => withKatib(player.cluster, name, body));
  }
}
