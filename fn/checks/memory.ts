/** Says which live Experiments a run has kept as they are, and where hydrated text no longer fits its source. */
import { finding, type Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { collectorName, filtersOf, metricsLocation, STOCK_COLLECTORS } from '../katib/collector';
import { metricNames } from '../katib/defaults';
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import { ownerOf, type TrialOwner } from '../katib/trial-owner';
import type { Resource } from '../krm/resource';
import { originOf, recordedSourceHash, type RememberedExperiment } from '../memory/origin';
import { experimentsMatchingGlob } from '../memory/recall';
import { firstImmutableChange } from '../memory/stored-spec';
import {
  formatFieldPath,
  type Json,
  listAt,
  mapAt,
  scalarText,
  valueAt,
  walkJson,
} from '../text/json';
import { NAME_PATH, readRecord, RECORD_ANNOTATION, RECORD_VERSION } from '../undo/record';
import { sourceHash } from '../undo/source-hash';
import type { Check } from './check';

/** Each kept Experiment gets one finding: the most serious that applies. */
export const keptExperiments: Check = function* ({ inventory, kept }) {
  for (const [experiment, { remembered, memoryTitle, firstChangedPath }] of kept) {
    const place = experiment.place(['spec']);
    const unread = findUnreadByOldCollector(experiment, remembered, inventory);
    if (unread) {
      yield finding('kept-collector-stale', place, { unread });
      continue;
    }

    const { source, additions, isMarked, pod: podDesign } = originOf(remembered);
    const rewrittenPath = source && firstImmutableChange(source, experiment.source);
    if (rewrittenPath) {
      yield finding('kept-spec-rewritten', experiment.place(rewrittenPath), { from: memoryTitle });
      continue;
    }

    const isHydrated = isMarked || additions.length > 0;
    yield finding(podDesign === 1 ? 'old-pod-kept' : 'live-experiment-kept', place, {
      from: isHydrated ? memoryTitle : `${memoryTitle}, where it is not hydrated`,
      field: formatFieldPath(firstChangedPath),
    });
  }
};

/**
 * An undo record from before version 3 has no hash of its source. So an Experiment in the input that
 * has such a record is kept even if the user has edited it, and its collector may miss the edit.
 */
function findUnreadByOldCollector(
  experiment: Resource,
  remembered: RememberedExperiment,
  inventory: Inventory,
): string | undefined {
  const mayBeEdited =
    remembered === experiment.asRead && recordedSourceHash(remembered) === undefined;
  if (!mayBeEdited) return undefined;
  const args = findCollectorArguments(mapAt(remembered.stored, 'spec'));
  return describeUnread(args, ownerOf(experiment, inventory));
}

/** The arguments of the stock collector that an earlier release put into a spec. Empty if there is none. */
function findCollectorArguments(spec: Json): string[] {
  const names = STOCK_COLLECTORS.map(collectorName);
  for (const [, node] of walkJson(spec)) {
    const isCollector = names.includes(scalarText(valueAt(node, 'name')));
    if (isCollector && valueAt(node, 'args')) return listAt(node, 'args').map(scalarText);
  }
  return [];
}

/** Names the first metric, path or filter that the owner asks for and a collector with `args` does not read. */
function describeUnread(args: readonly string[], owner: TrialOwner): string | undefined {
  const collectedMetrics = readFlag(args, '-m')?.split(';');
  if (!collectedMetrics) return undefined;
  const missedMetric = metricNames(owner.objective).find(
    (name) => !collectedMetrics.includes(name),
  );
  if (missedMetric !== undefined) return `the metric ${missedMetric}`;

  const path = metricsLocation(owner)?.path;
  if (path !== undefined && path !== readFlag(args, '-path')) return path;

  // Kubernetes reads `$$` in an argument as `$`, so the number of dollars in a row does not count.
  const collapseDollars = (text = '') => text.replace(/\$+/g, '$');
  const wantedFilters = collapseDollars(filtersOf(owner.collectorSpec).join(';'));
  return wantedFilters === collapseDollars(readFlag(args, '-f')) ? undefined : 'by the filter';
}

/** The value of a flag that is written as `-name value` or as `-name=value`. */
function readFlag(args: readonly string[], name: string): string | undefined {
  if (args.includes(name)) return args[args.indexOf(name) + 1];
  return args.find((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
}

export const unmatchedRehydrateGlobs: Check = function* ({ inventory, config }) {
  for (const glob of config.rehydrate) {
    if (experimentsMatchingGlob(glob, inventory).length > 0) continue;
    const problem = `no Experiment matches ${glob}`;
    yield finding('setting-has-no-target', {}, { setting: 'rehydrate', problem });
  }
};

/**
 * A renamed copy of a hydrated Experiment still has the original's name in its pod. A render corrects
 * that, unless the copy has the skip annotation.
 */
export const skippedCopies: Check = function* ({ inventory }) {
  for (const experiment of inventory.experiments) {
    if (!inventory.isSkipped(experiment)) continue;
    const record = readRecord(experiment.annotation(RECORD_ANNOTATION) ?? '');
    if (typeof record === 'string' || record.version !== RECORD_VERSION) continue;
    const { source } = originOf(experiment);
    if (source && sourceHash(source) !== record.source) {
      yield finding('skipped-copy', experiment.place(NAME_PATH), {});
    }
  }
};

/** Namespaces from which a revert takes Katib's label. `inventory` has the reverted values. */
export function* namespacesLosingKatibLabel(inventory: Inventory): Iterable<Finding> {
  const hasKatibLabel = (value: Json) =>
    valueAt(value, 'metadata', 'labels', KATIB_NAMESPACE_LABEL) === 'enabled';
  for (const namespace of inventory.ofKind('', 'Namespace')) {
    if (hasKatibLabel(namespace.stored) && !hasKatibLabel(inventory.current(namespace))) {
      yield finding('label-reverted', namespace.place(), {});
    }
  }
}
