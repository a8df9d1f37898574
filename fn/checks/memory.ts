/** What a run did on account of a memory, and where a memory misleads. */
import { finding, type Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { collectorName, filtersOf, metricsLocation, STOCK_COLLECTORS } from '../katib/collector';
import { metricNames } from '../katib/defaults';
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import { ownerOf, type TrialOwner } from '../katib/trial-owner';
import { originOf, recordedHash } from '../memory/origin';
import { listedBy } from '../memory/recall';
import { firstChange } from '../memory/stored-spec';
import { asText, at, type Json, listAt, mapAt, nodesIn, showPath } from '../text/json';
import { NAME_PATH, readRecord, RECORD_ANNOTATION, VERSION } from '../undo/record';
import { sourceHash } from '../undo/source-hash';
import type { Check } from './check';

export const keptExperiments: Check = function* ({ inventory, kept }) {
  for (const [experiment, { remembered, from, differs }] of kept) {
    const place = experiment.place(['spec']);
    const { source, additions, isMarked, pod } = originOf(remembered);
    // Only a record of version 3 shows that the source around it is the one that it was made for.
    const isUnproven = remembered === experiment.asRead && recordedHash(remembered) === undefined;
    const unread = isUnproven
      ? unreadBy(
          collectorArguments(mapAt(remembered.stored, 'spec')),
          ownerOf(experiment, inventory),
        )
      : undefined;
    const rewritten = source && firstChange(source, experiment.source);
    if (unread) yield finding('kept-collector-stale', place, { unread });
    else if (rewritten) yield finding('kept-spec-rewritten', experiment.place(rewritten), { from });
    else {
      const isHydrated = isMarked || additions.length > 0;
      yield finding(pod === 1 ? 'old-pod-kept' : 'live-experiment-kept', place, {
        from: isHydrated ? from : `${from}, where it is not hydrated`,
        field: showPath(differs),
      });
    }
  }
};

/** Those of the stock collector that a release before record version 3 put into a template. */
function collectorArguments(value: Json): string[] {
  const names = STOCK_COLLECTORS.map(collectorName);
  const collector = [...nodesIn(value)].find(
    ([, node]) => names.includes(asText(at(node, 'name'))) && at(node, 'args'),
  );
  return listAt(collector?.[1], 'args').map(asText);
}

/** What the source asks of a collector, and one with these arguments does not do. */
function unreadBy(words: readonly string[], owner: TrialOwner): string | undefined {
  const flag = (name: string) =>
    words.includes(name)
      ? words[words.indexOf(name) + 1]
      : words.find((word) => word.startsWith(`${name}=`))?.slice(name.length + 1);
  const metrics = flag('-m')?.split(';');
  if (!metrics) return undefined;
  const metric = metricNames(owner.objective).find((name) => !metrics.includes(name));
  if (metric !== undefined) return `the metric ${metric}`;
  const path = metricsLocation(owner)?.path;
  if (path !== undefined && path !== flag('-path')) return path;
  const filters = filtersOf(owner.collectorSpec);
  // Kubernetes takes `$$` in an argument for `$`.
  const plain = (text = '') => text.replace(/\$+/g, '$');
  return plain(filters.join(';')) === plain(flag('-f')) ? undefined : 'by the filter';
}

export const idleRehydration: Check = function* ({ inventory, config }) {
  for (const glob of config.rehydrate.filter((text) => listedBy(text, inventory).length === 0)) {
    const problem = `no Experiment matches ${glob}`;
    yield finding('setting-has-no-target', {}, { setting: 'rehydrate', problem });
  }
};

/** A copy of hydrated text still has the original's name in its pod, and `skip` keeps us from mending that. */
export const skippedCopies: Check = function* ({ inventory }) {
  for (const experiment of inventory.experiments.filter((one) => inventory.isSkipped(one))) {
    const record = readRecord(experiment.annotation(RECORD_ANNOTATION) ?? '');
    if (typeof record === 'string' || record.version !== VERSION) continue;
    const { source } = originOf(experiment);
    if (source && sourceHash(source) !== record.source)
      yield finding('skipped-copy', experiment.place(NAME_PATH), {});
  }
};

/** `inventory` has the reverted values. */
export function* revertedLabels(inventory: Inventory): Iterable<Finding> {
  const label = (value: Json) => at(value, 'metadata', 'labels', KATIB_NAMESPACE_LABEL);
  for (const namespace of inventory.ofKind('', 'Namespace'))
    if (label(namespace.stored) === 'enabled' && label(inventory.current(namespace)) !== 'enabled')
      yield finding('label-reverted', namespace.place(), {});
}
