/** How an Experiment's source gets the spec that is remembered. */
import { Failure } from '../findings/finding';
import { collectorKindOf } from '../katib/defaults';
import type { Resource } from '../krm/resource';
import type { Editor } from '../text/edit/editor';
import { reshape } from '../text/edit/reshape';
import { at, type JsonMap, mapAt, type Path } from '../text/json';
import { applyAdditions, WEBHOOK_LABEL } from './additions';
import { originOf, type Remembered } from './origin';
import { firstChange, immutableSpec, JOB_PATH } from './stored-spec';

export interface Recollection {
  /** Its `stored` has the whole spec that was delivered, whichever memory had it. */
  remembered: Remembered;
  /** What messages call that memory. */
  from: string;
}

export interface Kept extends Recollection {
  /** The first field that a new hydration would change. */
  differs: Path;
}

/** A remembered Experiment may be running, so it is kept where a new hydration of it fails. */
export function unlessRefused<T>(
  resource: Resource,
  { recalled, refused }: { recalled: ReadonlyMap<Resource, Recollection>; refused: Set<Resource> },
  hydrate: () => T,
): T | undefined {
  if (refused.has(resource)) return undefined;
  try {
    return hydrate();
  } catch (error) {
    const isRefusal = error instanceof Failure && error.finding.code !== 'limit-exceeded';
    if (!isRefusal || !recalled.has(resource)) throw error;
    refused.add(resource);
    return undefined;
  }
}

/** Edits a source until Katib cannot tell its immutable spec from that of the remembered Experiment. */
export function restoreSpec(editor: Editor, remembered: Remembered): void {
  const { source, additions, isMarked } = originOf(remembered);
  // Something may have rewritten the user's own fields after hydration, and the additions follow that.
  if (source) conform(editor, source);
  applyAdditions(editor, additions);
  const label = isMarked ? at(remembered.stored, ...WEBHOOK_LABEL) : undefined;
  if (label) editor.set(WEBHOOK_LABEL, label);
  // All is still to do under a mark. Otherwise, at most a default that the source now spells out.
  conform(editor, remembered.stored);
}

function conform(editor: Editor, wanted: JsonMap): void {
  const present = mapAt(editor.get([]));
  if (firstChange(wanted, present) === undefined) return;
  const before = comparable(present);
  // A collector's defaults go with its kind, so where that changes they cannot be taken as written.
  if (collectorKindOf(collectorOf(present)) !== collectorKindOf(collectorOf(wanted)))
    before.metricsCollectorSpec = mapAt(collectorOf(present));
  reshape(editor, ['spec'], before, comparable(wanted));
}

function collectorOf(experiment: JsonMap) {
  return at(experiment, 'spec', 'metricsCollectorSpec');
}

/** With Katib's defaults on both sides, they do not count as a difference. The job has none, and stays as written. */
function comparable(experiment: JsonMap): JsonMap {
  const spec = immutableSpec(experiment);
  const trialSpec = at(experiment, ...JOB_PATH);
  return trialSpec
    ? { ...spec, trialTemplate: { ...mapAt(spec, 'trialTemplate'), trialSpec } }
    : spec;
}
