/** The pods that all the trainers of one test run talk to, in a namespace of their own. */
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isTrue, ref } from './cluster';
import { IMAGE, MESH_LABELS, podTemplate, STRICT_MTLS } from './scenario';
import { until } from './waiting';

export const script = (name) => readFileSync(join(__dirname, 'scripts', name), 'utf8');

export const namespace = (name, labels = {}) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels },
});

export const placedIn = (name) => (object) => ({
  ...object,
  metadata: { namespace: name, ...object.metadata },
});

export const scripts = (data) => ({
  ...ref('v1', 'ConfigMap'),
  metadata: { name: 'scripts' },
  data,
});

const OUTSIDE_MESH = { 'sidecar.istio.io/inject': 'false', 'istio.io/dataplane-mode': 'none' };

const listen = (port, program) => `nc -ll -p ${port} -e ${program}`;

/** The port's name keeps Istio from guessing at the protocol. */
const service = (name, port, app) => ({
  ...ref('v1', 'Service'),
  metadata: { name },
  spec: { selector: { app }, ports: [{ name: 'tcp', port }] },
});

export function deployment(name, labels, listeners) {
  const command = ['sh', '-c', `${listeners.join(' & ')} & wait`];
  const template = podTemplate({
    metadata: { labels: { app: name, ...labels } },
    container: { name: 'main', image: IMAGE, command },
    pod: { restartPolicy: 'Always', terminationGracePeriodSeconds: 1 },
  });
  return {
    ...ref('apps/v1', 'Deployment'),
    metadata: { name, labels },
    spec: { selector: { matchLabels: { app: name } }, template },
  };
}

export class Services {
  /** Katib mixes the Trials of Experiments that share a name, even across namespaces. */
  readonly name = `hydrate-test-${randomBytes(3).toString('hex')}`;
  /** What trainers have told the witness, by the id of the connection. */
  private readonly events = new Map();
  private witness;
  readonly objects;

  constructor(private readonly cluster) {
    const relay = listen(6789, `nc katib-db-manager.${cluster.katibNamespace} 6789`);
    const own = [
      STRICT_MTLS,
      scripts({ witness: script('witness') }),
      deployment('witness', OUTSIDE_MESH, [listen(7000, '/scripts/witness'), relay]),
      service('witness', 7000, 'witness'),
      // One pod under strict mTLS is both the data and a database manager that is in the mesh.
      deployment('katib-db-manager', { 'katib.kubeflow.org/component': 'db-manager' }, [
        listen(8000, `sh -c 'read -r _; echo data'`),
        relay,
      ]),
      service('data', 8000, 'katib-db-manager'),
      service('katib-db-manager', 6789, 'katib-db-manager'),
    ];
    this.objects = [namespace(this.name, MESH_LABELS), ...own.map(placedIn(this.name))];
  }

  async start() {
    const { cluster, name } = this;
    cluster.eventually(() => cluster.remove(namespace(name)));
    await cluster.apply(...this.objects);
    const ready = () => cluster.watched('v1', 'Pod', name).filter((pod) => isTrue(pod, 'Ready'));
    await until(`the two pods of ${name}`, () => ready().length === 2);
    this.witness = ready().find(({ metadata }) => metadata.labels.app === 'witness');
    void cluster.follow(`${await cluster.pathOf(this.witness)}/log?follow=true`, (line) => {
      const [id, event, namespace, host, detail] = line.split(' ');
      this.events.set(id, { id, event, namespace, host, detail });
    });
  }

  get podRange() {
    const around = this.witness.status.podIP.replace(/\.\d+\.\d+$/, '.0.0/16');
    return process.env.KATIB_HYDRATE_POD_RANGE ?? around;
  }

  eventsOf(namespace) {
    return [...this.events.values()].filter((event) => event.namespace === namespace);
  }

  async resume({ id }) {
    const path = `${await this.cluster.pathOf(this.witness)}:7000/proxy/${id}`;
    await until('the witness', async () => (await this.cluster.request('GET', path)).ok, 1000);
  }

  /** Makes or changes a Service that leads to the database manager, or else refuses connections. */
  relay(name, isOpen) {
    return this.cluster.apply(
      placedIn(this.name)(service(name, 6789, isOpen ? 'witness' : 'none')),
    );
  }
}
