/** The pod of an Experiment's suggestion service. */
import type { Inventory } from '../inventory/inventory';
import { resourcesFrom } from '../katib/collector-setup';
import { listedEntry } from '../katib/katib-config';
import type { Resource } from '../krm/resource';
import { type Json, type JsonMap, mapAt, stringAt } from '../text/json';

/** Its containers, as far as they are known: katib-config may give the first one any field, and the second few. */
export function suggestionPod(experiment: Resource, inventory: Inventory): JsonMap | undefined {
  const [algorithm = '', stopper] = ['algorithm', 'earlyStopping'].map((field) =>
    stringAt(experiment.source, 'spec', field, 'algorithmName'),
  );
  const entry = listedEntry(inventory, 'suggestions', algorithm);
  const resourcesOf = (of: Json | undefined) => resourcesFrom([mapAt(of, 'resources')]);
  const containers: JsonMap[] = [];
  if (entry)
    containers.push({ name: 'suggestion', ...mapAt(entry), resources: resourcesOf(entry) });
  if (stopper) {
    const resources = resourcesOf(listedEntry(inventory, 'earlyStoppings', stopper));
    containers.push({ name: 'early-stopping', resources });
  }
  return containers.length > 0 ? { spec: { containers } } : undefined;
}
