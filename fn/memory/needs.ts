/** `revert` leaves live Experiments hydrated. This file finds the other objects that they depend on. */
import { findKatibConfig } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import { isStockCollector } from '../katib/collector';
import { collectorKindOf } from '../katib/defaults';
import { controllerRoles, katibWebhooks, katibWorkloads } from '../katib/install';
import { POD_OPT_OUT } from '../katib/labels';
import type { Resource } from '../krm/resource';
import { valueAt } from '../text/json';
import { someString } from '../text/strings';
import { isMarked } from '../undo/record';
import { templateReference } from '../workloads/templates';
import { findUnwatchedKind } from '../workloads/watched-kinds';

/** The Experiments and all the objects that they need. `inventory` has the hydrated values. */
export function findNeededResources(
  experiments: readonly Resource[],
  inventory: Inventory,
): Set<Resource> {
  const unhydrated = inventory.withValues(() => undefined);
  const needed = experiments.flatMap((experiment) => [
    experiment,
    ...dependenciesOf(experiment, inventory, unhydrated),
  ]);
  return new Set([...needed, ...findReferrersToHashedNames(experiments, inventory)]);
}

function dependenciesOf(
  experiment: Resource,
  inventory: Inventory,
  unhydrated: Inventory,
): Resource[] {
  const hydrated = inventory.current(experiment);
  // An Experiment that names no namespace may be applied to any of them.
  const dependencies = inventory
    .ofKind('', 'Namespace')
    .filter(({ name }) => experiment.namespace === undefined || name === experiment.namespace);

  const templateConfigMap = templateReference(experiment, inventory)?.configMap;
  if (templateConfigMap) dependencies.push(templateConfigMap);

  const collectorKind = collectorKindOf(valueAt(hydrated, 'spec', 'metricsCollectorSpec'));
  // Without hydration's edits to Katib's install, the controller would not watch this kind of job.
  const needsKindWatched = findUnwatchedKind(experiment, unhydrated) !== undefined;
  if (isStockCollector(collectorKind) || needsKindWatched) {
    const katibConfig = findKatibConfig(inventory);
    if (katibConfig) dependencies.push(katibConfig.resource);
  }
  if (needsKindWatched) {
    dependencies.push(...controllerRoles(inventory), ...katibWorkloads(inventory, 'controller'));
  }

  // A label that opts a pod out works only while Katib's webhooks have a selector for it.
  if (someString(hydrated, mentionsOptOutLabel)) {
    dependencies.push(...katibWebhooks(inventory).map(({ resource }) => resource));
  }
  return dependencies;
}

function mentionsOptOutLabel(text: string): boolean {
  return Object.keys(POD_OPT_OUT).some((label) => text.includes(label));
}

/** The objects that mention the hashed name of one of these Experiments. */
function findReferrersToHashedNames(
  experiments: readonly Resource[],
  inventory: Inventory,
): Resource[] {
  // A marked Experiment does not tell its source's name, so its own name may be a hashed one.
  const hashedNames = experiments
    .filter(
      (experiment) => inventory.nameOf(experiment) !== experiment.name || isMarked(experiment),
    )
    .map((experiment) => inventory.nameOf(experiment));
  if (hashedNames.length === 0) return [];
  const mentionsHashedName = (text: string) => hashedNames.some((name) => text.includes(name));
  return inventory.resources.filter((resource) =>
    someString(inventory.current(resource), mentionsHashedName),
  );
}
