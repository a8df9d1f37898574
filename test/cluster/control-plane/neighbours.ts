/** Kueue's admission of a Job, and Linkerd's injector. */
import { idler } from '../../player/scenario';

export const KUEUE_API = 'kueue.x-k8s.io/v1beta2';
const QUEUE_LABEL = 'kueue.x-k8s.io/queue-name';

const SUFFIXES = { m: 1e-3, Mi: 2 ** 20, Gi: 2 ** 30 };
const amountOf = (quantity) => parseFloat(quantity) * (SUFFIXES[/[a-z]*$/i.exec(quantity)[0]] ?? 1);

/** Whether a queue has each resource that the containers of a template ask for, and enough of it. */
function fits({ containers, initContainers = [] }, { resourceGroups }) {
  const quotas = resourceGroups.flatMap(({ flavors }) => flavors[0].resources);
  const left = new Map(quotas.map(({ name, nominalQuota }) => [name, amountOf(nominalQuota)]));
  for (const { resources } of [...initContainers, ...containers])
    for (const [name, quantity] of Object.entries({ ...resources.limits, ...resources.requests }))
      left.set(name, (left.get(name) ?? 0) - amountOf(quantity));
  return [...left.values()].every((amount) => amount >= 0);
}

/** Each Job has the queue of its namespace to itself. */
export function admitQueuedJobs(reconciler) {
  const { node } = reconciler;
  for (const job of node.watched('batch/v1', 'Job')) {
    const [queue] = node.watched(KUEUE_API, 'ClusterQueue', job.metadata.namespace);
    if (queue && job.metadata.labels[QUEUE_LABEL] && fits(job.spec.template.spec, queue.spec))
      reconciler.once(job, 'admission', () => node.merge(job, { spec: { suspend: false } }));
  }
}

/** As Linkerd 2.15 does, whose proxy is a regular container unless it is asked otherwise. */
export function injectLinkerd(pod) {
  const { annotations = {} } = pod.metadata;
  const { containers, initContainers = [] } = pod.spec;
  if (annotations['linkerd.io/inject'] !== 'enabled') return pod;
  const proxy = idler('linkerd-proxy');
  const added =
    annotations['config.alpha.linkerd.io/proxy-enable-native-sidecar'] === 'true'
      ? { initContainers: [{ ...proxy, restartPolicy: 'Always' }, ...initContainers] }
      : { containers: [...containers, proxy] };
  return { ...pod, spec: { ...pod.spec, ...added } };
}
