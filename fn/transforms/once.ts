/** Law 9. Whether a remembered Experiment would change shows only once it has been hydrated anew. */
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import type { Kept } from '../memory/kept';
import type { Recall } from '../memory/recall';
import { firstChange } from '../memory/stored-spec';
import { planRun, type Run } from '../plan';
import { addRecords, transform, type Transformed } from '.';
import { holdOutputToLimit } from './output-size';

/** Hydrates everything anew. If that changes or refuses any remembered Experiment, it starts over and keeps those. */
export function hydrateOnce(inventory: Inventory, config: Config, recall: Recall): Transformed {
  const planned = planRun({ inventory, config, ...recall, kept: new Map() });
  holdOutputToLimit(planned);
  const anew = transform(planned);
  const kept = keptIn(anew.run);
  const trials = planned.trials.filter(({ template }) => !kept.has(template.resource));
  const result = kept.size > 0 ? transform({ ...planned, trials, kept, refused: new Set() }) : anew;
  addRecords(result);
  return result;
}

function keptIn({ inventory, recalled, refused }: Run): Map<Resource, Kept> {
  const kept = new Map<Resource, Kept>();
  for (const [experiment, recollection] of recalled) {
    const differs = refused.has(experiment)
      ? ['spec']
      : firstChange(recollection.remembered.stored, inventory.current(experiment));
    if (differs) kept.set(experiment, { ...recollection, differs });
  }
  return kept;
}
