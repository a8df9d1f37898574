/** `--keep`: which Experiments stay as they are in the cluster, and what that takes. */
import type { Config } from '../../config/config';
import { configOf } from '../../config/object-config';
import type { Inventory } from '../../inventory/inventory';
import { KATIB_NAMESPACE_LABEL } from '../../katib/labels';
import type { Resource } from '../../krm/resource';
import { at, type JsonMap, mapAt } from '../../text/json';
import { hashOf } from '../../undo/hash';
import { type Change, RECORD_ANNOTATION } from '../../undo/record';
import { immutableSpec, TRIAL_COUNTS, withoutCounts } from '../../workloads/stored-spec';
import { type LiveExperiments, originOf } from './experiments';

const OPT_OUT = ['metadata', 'labels', KATIB_NAMESPACE_LABEL];

export interface Kept {
  name: string;
  /** Undefined if it was never hydrated. */
  edition: 1 | 2 | undefined;
  /** The label that hydration gave it, for its suggestion's pod to skip the webhook as its trials do. */
  labels: JsonMap;
  /** Its spec before and after that hydration, without the counts. */
  before: JsonMap;
  after: JsonMap;
  /** How to undo the difference. Undefined if it has only a mark. */
  changes: Change[] | undefined;
}

/** Those whose source is as it was. The others are hydrated anew, and Katib's verdict decides. */
export function planKept(
  inventory: Inventory,
  live: LiveExperiments,
  config: Config,
): Map<Resource, Kept> {
  const kept = new Map<Resource, Kept>();
  for (const experiment of inventory.experiments) {
    // Hydrated text that is skipped or marked is not undone, so it has no source to compare.
    if (inventory.isSkipped(experiment) && experiment.annotation(RECORD_ANNOTATION)) continue;
    const candidates = live.madeFrom(experiment, inventory);
    if (candidates.length === 0) continue;
    const spec = immutableSpec(experiment.source);
    const twins = candidates.filter((other) => originOf(other).specHash === hashOf(spec));
    // Where both a plain and a hashed name are live, the one that is not printed may be pruned.
    const { hashSuffix } = configOf(experiment, config).names;
    const same =
      twins.findLast(({ name }) => (name !== experiment.name) === hashSuffix) ?? twins.at(-1);
    if (!same) continue;
    const { record, mark, source } = originOf(same);
    const optOut = at(same.stored, ...OPT_OUT);
    kept.set(experiment, {
      name: same.name,
      edition: (record ?? mark)?.edition,
      labels:
        optOut && optOut !== at(source, ...OPT_OUT) ? { [KATIB_NAMESPACE_LABEL]: optOut } : {},
      before: source ? withoutCounts(mapAt(source, 'spec')) : spec,
      after: source ? withoutCounts(mapAt(same.stored, 'spec')) : immutableSpec(same.stored),
      changes: mark ? undefined : (record?.changes ?? []).filter(isToImmutableSpec),
    });
  }
  return kept;
}

function isToImmutableSpec([, [first, second = '']]: Change): boolean {
  return first === 'spec' && !TRIAL_COUNTS.includes(second);
}
