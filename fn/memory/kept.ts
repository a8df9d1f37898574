/**
 * Katib refuses changes to a live Experiment's spec. So where a new hydration would change a
 * remembered Experiment, the Experiment is kept: its source is edited to have the remembered spec.
 */
import { Failure } from '../findings/finding';
import { collectorKindOf } from '../katib/defaults';
import type { Resource } from '../krm/resource';
import type { Editor } from '../text/edit/editor';
import { applyDifference } from '../text/edit/apply-difference';
import { type JsonMap, mapAt, type Path, valueAt } from '../text/json';
import { applyAdditions, WEBHOOK_LABEL_PATH } from './additions';
import { originOf, type RememberedExperiment } from './origin';
import { firstImmutableChange, immutableSpec, JOB_PATH } from './stored-spec';

/** A remembered Experiment that was made from the same source as an Experiment in the input. */
export interface MemoryMatch {
  /** `remembered.stored` has the whole spec that was delivered, even if the memory is a lock. */
  remembered: RememberedExperiment;
  /** The name of the memory in messages, such as "the lock". */
  memoryTitle: string;
}

/** A remembered Experiment that a new hydration would change. */
export interface KeptExperiment extends MemoryMatch {
  /** The path of the first field that would change. */
  firstChangedPath: Path;
}

/**
 * Runs one step of hydrating a resource. If the step fails for a remembered Experiment, the
 * Experiment is added to `refused` and its later steps are skipped. It may be running, so it will
 * be kept as it is. Any other failure is thrown, and so is an exceeded limit.
 */
export function tryHydrationStep<T>(
  resource: Resource,
  { recalled, refused }: { recalled: ReadonlyMap<Resource, MemoryMatch>; refused: Set<Resource> },
  step: () => T,
): T | undefined {
  if (refused.has(resource)) return undefined;
  try {
    return step();
  } catch (error) {
    const isRefusal = error instanceof Failure && error.finding.code !== 'limit-exceeded';
    if (!isRefusal || !recalled.has(resource)) throw error;
    refused.add(resource);
    return undefined;
  }
}

/** Edits a source until Katib cannot tell its immutable spec from that of the remembered Experiment. */
export function restoreSpec(editor: Editor, remembered: RememberedExperiment): void {
  const { source, additions, isMarked } = originOf(remembered);
  // Another tool may have rewritten the user's own fields after hydration. The additions fit the
  // rewritten fields, so those come first.
  if (source) matchSpec(editor, source);
  applyAdditions(editor, additions);
  const label = isMarked ? valueAt(remembered.stored, ...WEBHOOK_LABEL_PATH) : undefined;
  if (label) editor.set(WEBHOOK_LABEL_PATH, label);
  // A marked Experiment has no list of additions, so this call makes all of its edits. For any
  // other, all that can still differ is a default that the source has since written out.
  matchSpec(editor, remembered.stored);
}

/** Edits the editor's Experiment wherever its immutable spec differs from that of `wanted`. */
function matchSpec(editor: Editor, wanted: JsonMap): void {
  const current = mapAt(editor.get([]));
  if (firstImmutableChange(wanted, current) === undefined) return;
  const before = comparableSpec(current);
  // Katib's defaults for a collector depend on its kind. If the kind changes, the old defaults no
  // longer apply, so only the fields that are really written count as present.
  const currentCollector = collectorSpecOf(current);
  if (collectorKindOf(currentCollector) !== collectorKindOf(collectorSpecOf(wanted))) {
    before.metricsCollectorSpec = mapAt(currentCollector);
  }
  applyDifference(editor, ['spec'], before, comparableSpec(wanted));
}

function collectorSpecOf(experiment: JsonMap) {
  return valueAt(experiment, 'spec', 'metricsCollectorSpec');
}

/**
 * The immutable spec with Katib's defaults filled in, so that a default does not count as a
 * difference. Katib fills in no defaults in the trial's job, so the job stays as it is written.
 */
function comparableSpec(experiment: JsonMap): JsonMap {
  const spec = immutableSpec(experiment);
  const trialSpec = valueAt(experiment, ...JOB_PATH);
  if (!trialSpec) return spec;
  return { ...spec, trialTemplate: { ...mapAt(spec, 'trialTemplate'), trialSpec } };
}
