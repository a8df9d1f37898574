/** Running sweeps that are no longer in a render. The tool that delivers the render may delete (prune) them. */
import { finding, type Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { MemoryEntry } from '../memory/entry';
import type { Memory } from '../memory/memory';
import { type JsonMap, mapAt, scalarText, splitCommaList, valueAt } from '../text/json';
import { NAME_PATH, RECORD_PATH } from '../undo/record';
import { findTrueCondition } from './updates';

/** For each tool, the annotation and the value that tell it not to prune an object. */
const NO_PRUNE_ANNOTATIONS = {
  'argocd.argoproj.io/sync-options': 'Prune=false',
  'kustomize.toolkit.fluxcd.io/prune': 'disabled',
  'client.lifecycle.config.k8s.io/deletion': 'detach',
  'cli-utils.sigs.k8s.io/on-remove': 'keep',
  'helm.sh/resource-policy': 'keep',
};

/** The labels and annotations in which those tools name the application that an object belongs to. */
const APPLICATION_KEYS = [
  'argocd.argoproj.io/tracking-id',
  'app.kubernetes.io/instance',
  'kustomize.toolkit.fluxcd.io/name',
  'config.k8s.io/owning-inventory',
  'meta.helm.sh/release-name',
  'applyset.kubernetes.io/part-of',
];

/** `cluster` holds the live Experiments, as `--against` lists them. */
export function* prunedSweeps(inventory: Inventory, cluster: Memory): Iterable<Finding> {
  const stillRendered = new Set<MemoryEntry>();
  // The name of the rendered Experiment that is a version of each live one.
  const successorNames = new Map<MemoryEntry, string>();
  for (const experiment of inventory.experiments) {
    const name = inventory.nameOf(experiment);
    for (const entry of cluster.named(experiment, name)) stillRendered.add(entry);
    for (const entry of cluster.versionsOf(experiment)) successorNames.set(entry, name);
  }
  const applications = new Set(
    [...stillRendered].map(({ wholeExperiment }) => applicationId(wholeExperiment?.stored)),
  );
  const namespaces = listRenderedNamespaces(inventory);

  // The cluster may also have other teams' sweeps, and sweeps that an SDK made.
  const cameFromThisRender = (live: JsonMap, namespace = '') => {
    const isHydrated = valueAt(live, ...RECORD_PATH) !== undefined;
    const isOfSameApplication = applications.size === 0 || applications.has(applicationId(live));
    return isHydrated && isOfSameApplication && namespaces.has(namespace);
  };

  for (const entry of cluster.entries) {
    const live = entry.evidence === 'cluster' ? entry.wholeExperiment?.stored : undefined;
    if (!live || stillRendered.has(entry)) continue;
    if (!isRunning(live) || isProtectedFromPruning(live)) continue;
    const successor = successorNames.get(entry);
    if (successor === undefined && !cameFromThisRender(live, entry.namespace)) continue;
    yield finding('running-sweep-pruned', entry.place(NAME_PATH), {
      successor: successor === undefined ? '' : `, which has ${successor} in its place`,
    });
  }
}

/** The namespaces that the render creates, or puts an object into. */
function listRenderedNamespaces(inventory: Inventory): Set<string> {
  const namespaces = new Set<string>();
  for (const resource of inventory.resources) {
    if (inventory.isContext(resource)) continue;
    const namespace = resource.is('', 'Namespace') ? resource.name : resource.namespace;
    if (namespace !== undefined) namespaces.add(namespace);
  }
  return namespaces;
}

function isRunning(live: JsonMap): boolean {
  const isDeleted = valueAt(live, 'metadata', 'deletionTimestamp') !== undefined;
  return !isDeleted && !findTrueCondition(live, 'Succeeded') && !findTrueCondition(live, 'Failed');
}

function isProtectedFromPruning(live: JsonMap): boolean {
  return Object.entries(NO_PRUNE_ANNOTATIONS).some(([key, item]) =>
    splitCommaList(valueAt(live, 'metadata', 'annotations', key)).includes(item),
  );
}

/**
 * A key that is equal for the objects of one application. Each value is cut at its first colon, since
 * the rest of Argo CD's tracking id names the object itself.
 */
function applicationId(live: JsonMap | undefined): string {
  const metadata = {
    ...mapAt(live, 'metadata', 'labels'),
    ...mapAt(live, 'metadata', 'annotations'),
  };
  return APPLICATION_KEYS.map((key) => scalarText(metadata[key]).split(':')[0]).join('/');
}
