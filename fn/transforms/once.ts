/** Law 9. Whether a remembered Experiment would change shows only once it has been hydrated anew. */
import type { Config } from '../config/config';
import { Failure } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { keep, type Kept } from '../memory/kept';
import type { Recall } from '../memory/recall';
import { firstChange } from '../memory/stored-spec';
import { planRun } from '../plan';
import type { JsonMap, Path } from '../text/json';
import { transform, type Transformed } from '.';

/** Plans and transforms, and does so again without the remembered Experiments that this changed or refused. */
export function hydrateOnce(inventory: Inventory, config: Config, recall: Recall): Transformed {
  const kept = new Map<Resource, Kept>();
  /** Returns whether it found any more to keep. */
  const keepWhere = (difference: (experiment: Resource, stored: JsonMap) => Path | undefined) => {
    const before = kept.size;
    for (const [experiment, found] of recall.recalled) {
      const path = !kept.has(experiment) && difference(experiment, found.remembered.stored);
      if (path) kept.set(experiment, keep(experiment, found, path));
    }
    return kept.size > before;
  };

  for (;;) {
    try {
      const transformed = transform(planRun({ inventory, config, ...recall, kept }));
      const { current } = transformed.run.inventory;
      if (!keepWhere((experiment, stored) => firstChange(stored, current(experiment))))
        return transformed;
    } catch (error) {
      const refused = error instanceof Failure ? error.finding.object : undefined;
      if (!keepWhere(({ reference }) => (reference === refused ? ['spec'] : undefined)))
        throw error;
    }
  }
}
