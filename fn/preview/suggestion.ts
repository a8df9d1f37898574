/** The pod of an Experiment's suggestion service. */
import type { Inventory } from '../inventory/inventory';
import { mergeCollectorResources } from '../katib/collector-setup';
import { listedEntry } from '../katib/katib-config';
import type { Resource } from '../krm/resource';
import { type JsonMap, mapAt, stringAt } from '../text/json';

/**
 * The suggestion's pod, with as much of its containers as the input shows. katib-config may set any
 * field of the suggestion container, but only a few of the early-stopping container.
 */
export function buildSuggestionPod(
  experiment: Resource,
  inventory: Inventory,
): JsonMap | undefined {
  const containers: JsonMap[] = [];

  const algorithm = stringAt(experiment.source, 'spec', 'algorithm', 'algorithmName') ?? '';
  const suggestionEntry = listedEntry(inventory, 'suggestions', algorithm);
  if (suggestionEntry) {
    const resources = mergeCollectorResources([mapAt(suggestionEntry, 'resources')]);
    containers.push({ name: 'suggestion', ...mapAt(suggestionEntry), resources });
  }

  const stoppingAlgorithm = stringAt(experiment.source, 'spec', 'earlyStopping', 'algorithmName');
  if (stoppingAlgorithm) {
    const stoppingEntry = listedEntry(inventory, 'earlyStoppings', stoppingAlgorithm);
    const resources = mergeCollectorResources([mapAt(stoppingEntry, 'resources')]);
    containers.push({ name: 'early-stopping', resources });
  }
  return containers.length > 0 ? { spec: { containers } } : undefined;
}
