/** Katib's own install and examples. Its controller's image is not there, so its webhooks never answer. */
import { readFileSync } from 'node:fs';
import { corpusPath } from '../../fn/testing/paths';
import { lockOut } from '../player/lock-out';
import { Player } from '../player/play';
import { readAll, toYaml } from '../../fn/testing/second-reader';
import { startControlPlane } from './control-plane';
import { TestNode } from './node';
import { policyChecks } from './policy';
import { validation } from './validation';

const node = new TestNode();
const player = new Player(node);

void player.session(async () => {
  const install = readAll(readFileSync(corpusPath('katib-install.yaml'), 'utf8'));
  await node.up();
  await startControlPlane(node, { hasPodWebhook: false });
  await Promise.all([
    player.services.start(),
    player.checkAll('validation', validation),
    player.checkAll('policy', policyChecks(player)),
  ]);
  await node.kubectl(['apply', '-f', '-'], toYaml(...install));
  await lockOut(player, { isServing: false });
});
