/** The pod of an Experiment's suggestion service. */
import type { Inventory } from '../inventory/inventory';
import { resourcesFrom } from '../katib/collector-setup';
import { listedEntry } from '../katib/katib-config';
import type { Resource } from '../krm/resource';
import { type JsonMap, mapAt, stringAt } from '../text/json';

/** Its containers, as far as they are known: katib-config may give the first one any field, and the second few. */
export function suggestionPod(experiment: Resource, inventory: Inventory): JsonMap | undefined {
  const [algorithm = '', stopper] = ['algorithm', 'earlyStopping'].map((field) =>
    stringAt(experiment.source, 'spec', field, 'algorithmName'),
  );
  const containers: JsonMap[] = [];
  const entry = listedEntry(inventory, 'suggestions', algorithm);
  if (entry !== undefined)
    containers.push({
      name: 'suggestion',
      ...mapAt(entry),
      resources: resourcesFrom([mapAt(entry, 'resources')]),
    });
  if (stopper !== undefined) {
    const given = mapAt(listedEntry(inventory, 'earlyStoppings', stopper), 'resources');
    containers.push({ name: 'early-stopping', resources: resourcesFrom([given]) });
  }
  return containers.length > 0 ? { spec: { containers } } : undefined;
}
