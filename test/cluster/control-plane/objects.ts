/** What the stand-in controllers have in common. */
import { ref } from '../../player/cluster';
import { NODE_ADDRESS } from '../node';

export function serviceOfThisProcess(namespace, name, port) {
  const ports = [{ name: 'api', port }];
  const slice = ref('discovery.k8s.io/v1', 'EndpointSlice', namespace, name);
  return [
    { ...ref('v1', 'Service', namespace, name), spec: { ports } },
    {
      ...slice,
      metadata: { ...slice.metadata, labels: { 'kubernetes.io/service-name': name } },
      ...{ addressType: 'IPv4', endpoints: [{ addresses: [NODE_ADDRESS] }], ports },
    },
  ];
}

export class Reconciler {
  private readonly done = new Set();

  constructor(readonly node) {}

  /** Takes a step for an object once. A step that fails is taken again a second later. */
  once({ metadata }, step, action) {
    const key = `${metadata.uid} ${step}`;
    if (this.done.has(key)) return;
    this.done.add(key);
    action().catch((error) => {
      if (this.node.isConnected && !/NotFound|being terminated/.test(error.message))
        console.log(`${metadata.name}, ${step}: ${error.message}`);
      setTimeout(() => this.done.delete(key), 1000).unref();
    });
  }

  async create({ apiVersion, kind, metadata: { name, namespace, uid } }, ...objects) {
    const ownerReferences = [{ apiVersion, kind, name, uid, controller: true }];
    for (const object of objects)
      await this.node.apply({
        ...object,
        metadata: { ...object.metadata, namespace, ownerReferences },
      });
  }

  ownedBy({ metadata: { namespace, uid } }, apiVersion, kind) {
    const all = this.node.watched(apiVersion, kind, namespace);
    return all.filter(({ metadata }) => metadata.ownerReferences?.[0].uid === uid);
  }

  async setStatus(object, type, rest = {}) {
    const status = { conditions: [{ type, status: 'True', message: type }], ...rest };
    await this.node.api('merge', `${await this.node.pathOf(object)}/status`, { status });
  }
}
