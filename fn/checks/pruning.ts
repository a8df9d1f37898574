/** Running sweeps that leave a render, which the tool that delivers it may then delete. */
import { finding, type Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { Entry } from '../memory/entry';
import type { Memory } from '../memory/memory';
import { asText, at, commaList, type JsonMap, mapAt } from '../text/json';
import { NAME_PATH, RECORD_PATH } from '../undo/record';
import { conditionOf } from './updates';

/** The annotation, and the item in it, by which each tool is told to leave an object in the cluster. */
const SPARED_BY = {
  'argocd.argoproj.io/sync-options': 'Prune=false',
  'kustomize.toolkit.fluxcd.io/prune': 'disabled',
  'client.lifecycle.config.k8s.io/deletion': 'detach',
  'cli-utils.sigs.k8s.io/on-remove': 'keep',
  'helm.sh/resource-policy': 'keep',
};

/** The labels and annotations in which those tools say whose an object is. */
const DELIVERED_BY = [
  'argocd.argoproj.io/tracking-id',
  'app.kubernetes.io/instance',
  'kustomize.toolkit.fluxcd.io/name',
  'config.k8s.io/owning-inventory',
  'meta.helm.sh/release-name',
  'applyset.kubernetes.io/part-of',
];

export function* prunedSweeps(inventory: Inventory, cluster: Memory): Iterable<Finding> {
  const staying = new Set<Entry>();
  const successors = new Map<Entry, string>();
  for (const experiment of inventory.experiments) {
    const name = inventory.nameOf(experiment);
    for (const entry of cluster.named(experiment, name)) staying.add(entry);
    for (const entry of cluster.versionsOf(experiment)) successors.set(entry, name);
  }
  const deliverers = new Set([...staying].map(({ whole }) => delivererOf(whole?.stored)));
  const namespaces = namespacesIn(inventory);

  for (const entry of cluster.entries) {
    const live = entry.evidence === 'cluster' ? entry.whole?.stored : undefined;
    if (!live || staying.has(entry) || !isRunning(live) || isSpared(live)) continue;
    // The listing may hold other teams' sweeps too, and those that an SDK made.
    const successor = successors.get(entry);
    const isHydrated = at(live, ...RECORD_PATH) !== undefined;
    const hasOurDeliverer = deliverers.size === 0 || deliverers.has(delivererOf(live));
    const wasRemoved = isHydrated && hasOurDeliverer && namespaces.has(entry.namespace ?? '');
    if (successor === undefined && !wasRemoved) continue;
    yield finding('running-sweep-pruned', entry.place(NAME_PATH), {
      successor: successor === undefined ? '' : `, which has ${successor} in its place`,
    });
  }
}

function namespacesIn(inventory: Inventory): Set<string> {
  const rendered = inventory.resources.filter((resource) => !inventory.isContext(resource));
  return new Set(
    rendered.flatMap((one) => (one.is('', 'Namespace') ? one.name : (one.namespace ?? []))),
  );
}

function isRunning(live: JsonMap): boolean {
  const isDeleted = at(live, 'metadata', 'deletionTimestamp') !== undefined;
  return !isDeleted && !conditionOf(live, 'Succeeded') && !conditionOf(live, 'Failed');
}

function isSpared(live: JsonMap): boolean {
  return Object.entries(SPARED_BY).some(([key, item]) =>
    commaList(at(live, 'metadata', 'annotations', key)).includes(item),
  );
}

/** Argo CD's id goes on, after a colon, to name the object itself. */
function delivererOf(live: JsonMap | undefined): string {
  const metadata = {
    ...mapAt(live, 'metadata', 'labels'),
    ...mapAt(live, 'metadata', 'annotations'),
  };
  return DELIVERED_BY.map((key) => asText(metadata[key]).split(':')[0]).join('/');
}
