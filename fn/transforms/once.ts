/**
 * An Experiment is hydrated only once, because Katib refuses any change to a live one. Whether this
 * release and config would change a remembered Experiment shows only by hydrating it again.
 */
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import type { Kept } from '../memory/kept';
import type { Recall } from '../memory/recall';
import { firstChange } from '../memory/stored-spec';
import { planRun, type Run } from '../plan';
import { addRecords, transform, type Transformed } from '.';
import { holdOutputToLimit } from './output-size';

export function hydrateOnce(inventory: Inventory, config: Config, recall: Recall): Transformed {
  const planned = planRun({ inventory, config, ...recall, kept: new Map() });
  holdOutputToLimit(planned);
  let result = transform(planned);

  const kept = experimentsToKeep(result.run);
  if (kept.size > 0) {
    // Start over. These now get what they were given before, in place of a new plan.
    const trials = planned.trials.filter(({ template }) => !kept.has(template.resource));
    result = transform({ ...planned, trials, kept, refused: new Set() });
  }
  addRecords(result);
  return result;
}

/** The remembered Experiments that the new hydration has changed, or has failed on. */
function experimentsToKeep({ inventory, recalled, refused }: Run): Map<Resource, Kept> {
  const kept = new Map<Resource, Kept>();
  for (const [experiment, recollection] of recalled) {
    const differs = refused.has(experiment)
      ? ['spec']
      : firstChange(recollection.remembered.stored, inventory.current(experiment));
    if (differs) kept.set(experiment, { ...recollection, differs });
  }
  return kept;
}
