/**
 * Katib refuses any change to the spec of a live Experiment, so each Experiment is hydrated only once.
 * A live Experiment that this release or this config would hydrate differently is kept: it gets what
 * it was given before.
 */
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import type { KeptExperiment } from '../memory/kept';
import type { Recall } from '../memory/recall';
import { firstImmutableChange } from '../memory/stored-spec';
import { planRun, type Run } from '../plan';
import { addUndoRecords, applyTransforms, type Transformed } from '.';
import { refuseOversizedOutput } from './output-size';

/** The plan and transform stages. `recall` says which Experiments are live, and what each was given. */
export function hydrateOnce(inventory: Inventory, config: Config, recall: Recall): Transformed {
  // Only hydrating a live Experiment shows whether it would change, so at first none is kept.
  const planned = planRun({ inventory, config, ...recall, kept: new Map() });
  refuseOversizedOutput(planned);
  let result = applyTransforms(planned);

  const kept = findExperimentsToKeep(result.run);
  if (kept.size > 0) {
    // Transform the sources again, without the plans of the kept Experiments.
    const trials = planned.trials.filter(({ template }) => !kept.has(template.resource));
    result = applyTransforms({ ...planned, trials, kept, refused: new Set() });
  }
  addUndoRecords(result);
  return result;
}

/** Finds the live Experiments whose new hydration either failed, or differs from what they were given. */
function findExperimentsToKeep({
  inventory,
  recalled,
  refused,
}: Run): Map<Resource, KeptExperiment> {
  const kept = new Map<Resource, KeptExperiment>();
  for (const [experiment, recollection] of recalled) {
    // A failed hydration has no result to compare, so the whole spec counts as changed.
    const changedPath = refused.has(experiment)
      ? ['spec']
      : firstImmutableChange(recollection.remembered.stored, inventory.current(experiment));
    if (changedPath) kept.set(experiment, { ...recollection, firstChangedPath: changedPath });
  }
  return kept;
}
