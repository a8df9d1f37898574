import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { folderWith } from '../../folders';
import { outputOf, run } from './processes';
import { until } from './waiting';

/** Where pods reach the test. It exists only inside the node's private network. */
export const NODE_ADDRESS = '10.88.0.1';

const SCRIPT = join(__dirname, '..', 'test-node');
const HAND_OVER_A_SOCKET = `
  const server = require('node:net').createServer().listen(process.argv[1], '${NODE_ADDRESS}', () =>
    process.send('listening', server, () => process.exit()));`;

/** A one-node cluster. It goes down when this process ends, however the tests went. */
export class TestNode {
  readonly folder = folderWith();
  private readonly apiSocket = join(this.folder, 'api.sock');
  private readonly cleanUps = [() => void spawnSync(SCRIPT, ['down', this.folder])];

  async up() {
    process.prependListener('exit', () => this.down());
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));
    await outputOf(this.command('up'));
    // Polling through one kubectl costs far less than starting one for each question.
    const [program, ...args] = this.command('kubectl', 'proxy', '--unix-socket', this.apiSocket);
    const proxy = spawn(program, args, { stdio: 'ignore' });
    this.cleanUps.push(() => void proxy.kill());
    await until('kubectl proxy', () => existsSync(this.apiSocket));
  }

  down() {
    for (const cleanUp of this.cleanUps.splice(0).reverse()) cleanUp();
  }

  command(verb, ...args) {
    return [SCRIPT, verb, this.folder, ...args];
  }

  kubectl(args, input = '') {
    return outputOf(this.command('kubectl', ...args), input);
  }

  /** As `kubectl`, for a call that may fail: gives `{status, stdout, stderr}`. */
  tryKubectl(args, input = '') {
    return run(this.command('kubectl', ...args), input);
  }

  kpt(args) {
    const kubeconfig = join(this.folder, 'kubeconfig');
    return outputOf(this.command('exec', 'kpt', ...args, '--kubeconfig', kubeconfig));
  }

  /** One request to the API server: gives `{ok, body}`, with the body as text. */
  async request(method, path, object = undefined) {
    const headers = { 'content-type': 'application/json' };
    const sent = request({ socketPath: this.apiSocket, method, path, headers, agent: false });
    const [response] = await once(sent.end(JSON.stringify(object)), 'response');
    return { ok: response.statusCode < 300, body: await text(response) };
  }

  /** As `request`, for one that has to succeed: gives the object. */
  async api(method, path, object = undefined) {
    const { ok, body } = await this.request(method, path, object);
    if (!ok) throw new Error(`${method} ${path}: ${body}`);
    return JSON.parse(body);
  }

  /** A server of this process that listens in the node's network: a child there opens the socket. */
  async listen(port, onConnection) {
    const [program, ...args] = this.command('exec', process.execPath, '-e', HAND_OVER_A_SOCKET);
    const child = spawn(program, [...args, String(port)], {
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    });
    const [, server] = await once(child, 'message', { signal: AbortSignal.timeout(60_000) });
    server.on('connection', (socket) => onConnection(socket.unref())).unref();
  }
}
