import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { folderWith } from '../../fn/testing/folders';
import { Cluster } from '../player/cluster';
import { outputOf } from '../player/processes';
import { PATIENCE_MS } from '../player/waiting';

/** Where pods reach the test. It exists only inside the node's private network. */
export const NODE_ADDRESS = '10.88.0.1';

const SCRIPT = join(__dirname, 'test-node');
const HAND_OVER_A_SOCKET = `
  const server = require('node:net').createServer().listen(process.argv[1], '${NODE_ADDRESS}', () =>
    process.send('listening', server, () => process.exit()));`;

/** A one-node cluster. It goes down when this process ends, however the tests went. */
export class TestNode extends Cluster {
  /** The namespaces for which the database manager is away, so that an outage holds up no other run. Each has the error that it answers, if any. */
  readonly outages = new Map();

  constructor(readonly folder = folderWith()) {
    super([SCRIPT, 'kubectl', folder]);
  }

  async up() {
    process.prependListener('exit', () => this.down());
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));
    await outputOf(this.script('up'));
    await this.connect();
  }

  private down() {
    this.disconnect();
    spawnSync(SCRIPT, ['down', this.folder]);
  }

  override async close() {
    this.down();
  }

  override async stopDatabase(namespace, error = undefined) {
    this.outages.set(namespace, error);
    return async () => this.outages.delete(namespace);
  }

  script(verb, ...args) {
    return [SCRIPT, verb, this.folder, ...args];
  }

  kpt(args) {
    const kubeconfig = join(this.folder, 'kubeconfig');
    return outputOf(this.script('exec', 'kpt', ...args, '--kubeconfig', kubeconfig));
  }

  /** A server of this process that listens in the node's network: a child there opens the socket. */
  async listen(port, onConnection) {
    const [program, ...args] = this.script('exec', process.execPath, '-e', HAND_OVER_A_SOCKET);
    const child = spawn(program, [...args, String(port)], {
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    });
    const [, server] = await once(child, 'message', { signal: AbortSignal.timeout(PATIENCE_MS) });
    server.on('connection', (socket) => onConnection(socket.unref())).unref();
  }
}
