import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { folderWith } from '../../fn/testing/folders';
import { outputOf } from './processes';
import { PATIENCE_MS, until } from './waiting';

const CONTENT_TYPES = { apply: 'apply-patch+yaml', merge: 'merge-patch+json' };

export const isTrue = (object, wanted) =>
  Boolean(
    object?.status?.conditions?.some(({ type, status }) => type === wanted && status === 'True'),
  );

export const ref = (apiVersion, kind, namespace = undefined, name = undefined) => ({
  apiVersion,
  kind,
  metadata: { namespace, name },
});

/** A Kubernetes API, through one `kubectl proxy`: that costs far less than a kubectl for each question. */
export class Cluster {
  /** Where Katib runs. */
  katibNamespace = process.env.KATIB_HYDRATE_KATIB_NAMESPACE ?? 'kubeflow';
  private readonly socketPath = join(folderWith(), 'api.sock');
  private readonly resources = new Map();
  private readonly caches = new Map();
  private readonly cleanUps = new Set<() => Promise<unknown>>();
  private proxy;

  /** `command` is kubectl, with the kubeconfig. */
  constructor(private readonly command) {}

  async connect() {
    await this.kubectl(['get', '--raw', '/readyz']);
    const [program, ...args] = [...this.command, 'proxy', '--unix-socket', this.socketPath];
    // Detached, so that it outlives a Ctrl-C and can carry the clean-up.
    this.proxy = spawn(program, args, { stdio: 'ignore', detached: true });
    process.on('exit', () => this.disconnect());
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
      process.on(signal, () => void this.close().finally(() => process.exit(1)));
    await until('kubectl proxy', () => existsSync(this.socketPath));
  }

  /** Gives a function that runs `action` once. If nobody calls it, `close` does. */
  eventually(action) {
    let result;
    const cleanUp = () => (result ??= action());
    this.cleanUps.add(cleanUp);
    return cleanUp;
  }

  async close() {
    for (const cleanUp of [...this.cleanUps].reverse()) await cleanUp().catch(console.error);
    this.disconnect();
  }

  protected disconnect() {
    this.proxy?.kill();
  }

  get isConnected() {
    return !this.proxy.killed;
  }

  kubectl(args, input = '', timeout = undefined) {
    return outputOf([...this.command, '--request-timeout=120s', ...args], input, timeout);
  }

  private async open(method, path, object = undefined, signal = undefined) {
    const headers = { 'content-type': `application/${CONTENT_TYPES[method] ?? 'json'}` };
    const sent = request({
      socketPath: this.socketPath,
      method: method in CONTENT_TYPES ? 'PATCH' : method,
      agent: false,
      ...{ path, headers, signal },
    });
    return (await once(sent.end(JSON.stringify(object)), 'response'))[0];
  }

  /** Gives `{ok, body}`, with the body as text. The methods `apply` and `merge` are kinds of PATCH. */
  async request(method, path, object = undefined) {
    const response = await this.open(method, path, object, AbortSignal.timeout(PATIENCE_MS));
    return { ok: response.statusCode < 300, body: await text(response) };
  }

  /** As `request`, for one that has to succeed: gives the object. */
  async api(method, path, object = undefined) {
    const { ok, body } = await this.request(method, path, object);
    if (!ok) throw new Error(`${method} ${path}: ${body}`);
    return JSON.parse(body);
  }

  /** The path of an object, or of its collection if it has no name. None if the kind is not served. */
  async pathOf({ apiVersion, kind, metadata: { namespace, name } }) {
    const root = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    if (!this.resources.has(root + kind)) {
      const { ok, body } = await this.request('GET', root);
      for (const resource of ok ? JSON.parse(body).resources : [])
        if (!resource.name.includes('/')) this.resources.set(root + resource.kind, resource);
    }
    const resource = this.resources.get(root + kind);
    const scope = resource?.namespaced && namespace && `namespaces/${namespace}`;
    return resource && [root, scope, resource.name, name].filter(Boolean).join('/');
  }

  get = async (object) => this.api('GET', await this.pathOf(object));
  merge = async (object, patch) => this.api('merge', await this.pathOf(object), patch);
  remove = async (object) => this.request('DELETE', await this.pathOf(object));

  async apply(...objects) {
    const query = '?fieldManager=katib-hydrate-tests&force=true&fieldValidation=Strict';
    for (const object of objects)
      await this.api('apply', (await this.pathOf(object)) + query, object);
  }

  /** Why the API server would not create an object; empty if it would. */
  async refusalOf(object) {
    const path = await this.pathOf(ref(object.apiVersion, object.kind, object.metadata.namespace));
    const query = '?dryRun=All&fieldValidation=Strict';
    const { ok, body } = await this.request('POST', path + query, object);
    return ok ? '' : JSON.parse(body).message;
  }

  /** Hands over each line of a stream, and opens it again whenever it ends. */
  async follow(path, onLine) {
    while (this.isConnected) {
      try {
        const response = await this.open('GET', path);
        const lines = createInterface({ input: response });
        if (response.statusCode < 300) for await (const line of lines) onLine(line);
      } catch (error) {
        if (!error.code) throw error;
      }
      await sleep(500);
    }
  }

  /** The objects of a kind, oldest first, as a watch has last seen them. The first call starts it. */
  watched(apiVersion, kind, namespace = undefined) {
    if (!this.caches.has(apiVersion + kind)) {
      const cache = new Map();
      this.caches.set(apiVersion + kind, cache);
      const hear = (line) => {
        const { type, object } = JSON.parse(line);
        if (type === 'DELETED') cache.delete(object.metadata.uid);
        else if (type !== 'ERROR') cache.set(object.metadata.uid, object);
      };
      // From any version: a cache that has been idle may never catch up with the latest.
      void this.pathOf(ref(apiVersion, kind)).then(
        (path) => path && this.follow(`${path}?watch=true&resourceVersion=0`, hear),
      );
    }
    return [...this.caches.get(apiVersion + kind).values()].filter(
      ({ metadata }) => !namespace || metadata.namespace === namespace,
    );
  }

  async log(pod, container) {
    const { ok, body } = await this.request(
      'GET',
      `${await this.pathOf(pod)}/log?container=${container}`,
    );
    return ok ? body : '';
  }

  scale(namespace, name, replicas) {
    return this.merge(ref('apps/v1', 'Deployment', namespace, name), { spec: { replicas } });
  }

  private outage = { holders: 0, replicas: undefined, end: undefined };

  /** Stops Katib's database manager, until every caller has called the function that this gives. */
  async stopDatabase() {
    const [namespace, name] = [this.katibNamespace, 'katib-db-manager'];
    const deployment = ref('apps/v1', 'Deployment', namespace, name);
    const { outage } = this;
    if (outage.holders++ === 0) {
      outage.replicas ??= (await this.get(deployment)).spec.replicas;
      outage.end = this.eventually(() => this.scale(namespace, name, outage.replicas));
      await this.scale(namespace, name, 0);
    }
    const pods = `/api/v1/namespaces/${namespace}/pods?labelSelector=katib.kubeflow.org/component=db-manager`;
    await until(`${name} to stop`, async () => !(await this.api('GET', pods)).items.length, 1000);
    return async () => --outage.holders === 0 && outage.end();
  }
}
