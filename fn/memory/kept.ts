/** What it takes to give an Experiment's source the spec that is remembered. */
import { collectorKindOf } from '../katib/defaults';
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import type { Resource } from '../krm/resource';
import { at, type JsonMap, mapAt, type Path } from '../text/json';
import type { Change, UndoRecord } from '../undo/record';
import { TRIAL_COUNTS, withoutCounts } from '../undo/source-hash';
import { originOf } from './origin';
import type { Recollection } from './recall';
import { immutableSpec } from './stored-spec';

const OPT_OUT = ['metadata', 'labels', KATIB_NAMESPACE_LABEL];

export interface Kept extends Recollection {
  /** The first field that a new hydration would change. */
  differs: Path;
  pod: UndoRecord['pod'];
  /** The label that hydration gave it, for its suggestion's pod to skip the webhook as its trials do. */
  labels: JsonMap;
  /** Its spec before and after that hydration, without the counts. */
  before: JsonMap;
  after: JsonMap;
  /** How to undo the difference. Undefined if it has only a mark. */
  changes: Change[] | undefined;
}

export function keep(experiment: Resource, recollection: Recollection, differs: Path): Kept {
  const { stored } = recollection.remembered;
  const { record, source } = originOf(recollection.remembered);
  const optOut = at(stored, ...OPT_OUT);
  return {
    ...recollection,
    differs,
    pod: record?.pod,
    labels: optOut && optOut !== at(source, ...OPT_OUT) ? { [KATIB_NAMESPACE_LABEL]: optOut } : {},
    before: source ? withoutCounts(mapAt(source, 'spec')) : specBefore(experiment, stored),
    after: source ? withoutCounts(mapAt(stored, 'spec')) : comparable(stored),
    changes: record ? record.changes?.filter(isToImmutableSpec) : [],
  };
}

/** A collector's defaults go with its kind, so where that changes they cannot be taken as written. */
function specBefore({ source }: Resource, stored: JsonMap): JsonMap {
  const [own, kept] = [source, stored].map((object) => at(object, 'spec', 'metricsCollectorSpec'));
  const isReplaced = collectorKindOf(own) !== collectorKindOf(kept);
  return { ...comparable(source), ...(isReplaced && { metricsCollectorSpec: mapAt(own) }) };
}

/** A mark hides the source, so Katib's defaults must not count as ours. The job has none, and stays as written. */
function comparable(experiment: JsonMap): JsonMap {
  const spec = immutableSpec(experiment);
  const trialSpec = at(experiment, 'spec', 'trialTemplate', 'trialSpec');
  return trialSpec
    ? { ...spec, trialTemplate: { ...mapAt(spec, 'trialTemplate'), trialSpec } }
    : spec;
}

function isToImmutableSpec([, [first, second = '']]: Change): boolean {
  return first === 'spec' && !TRIAL_COUNTS.includes(second);
}
