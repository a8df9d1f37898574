/** The scenarios, on a real kubelet with stand-ins for Katib, Istio and the operators. */
import { chosenRuns, Player } from '../player/play';
import { applyOrder } from './apply-order';
import { startControlPlane } from './control-plane';
import { TestNode } from './node';

const node = new TestNode();
const player = new Player(node);

void player.session(async () => {
  const runs = (await chosenRuns()).filter(({ scenario }) => scenario.only !== 'real');
  await node.up();
  await startControlPlane(node);
  await player.services.start();
  // An outage takes long and costs nothing, so all of them run beside the rest.
  const outages = runs.filter(({ scenario }) => scenario.onRequest === 'database');
  await Promise.all([
    player.playAll(outages, outages.length),
    player.playAll(
      runs.filter((run) => !outages.includes(run)),
      10,
    ),
    player.checkAll('order', applyOrder),
  ]);
});
