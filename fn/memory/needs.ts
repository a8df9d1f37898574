/** What `revert` has to leave in place for the live Experiments that it spares. */
import { katibConfigIn } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import { isStockCollector } from '../katib/collector';
import { collectorKindOf } from '../katib/defaults';
import { controllerRoles, katibWebhooks, katibWorkloads } from '../katib/install';
import { POD_OPT_OUT } from '../katib/labels';
import type { Resource } from '../krm/resource';
import { at } from '../text/json';
import { isMarked } from '../undo/record';
import { templateReference } from '../workloads/templates';
import { unwatchedKind } from '../workloads/watched-kinds';

/** The Experiments themselves are among them. `inventory` has the hydrated values. */
export function needsOf(experiments: readonly Resource[], inventory: Inventory): Set<Resource> {
  const asWritten = inventory.withValues(() => undefined);
  const needs = experiments.flatMap((experiment) => {
    const value = inventory.current(experiment);
    const text = JSON.stringify(value);
    const usesStock = isStockCollector(collectorKindOf(at(value, 'spec', 'metricsCollectorSpec')));
    const isUnwatched = unwatchedKind(experiment, asWritten) !== undefined;
    const optsOut = Object.keys(POD_OPT_OUT).some((label) => text.includes(label));
    return [
      experiment,
      // One that names no namespace may go to any.
      ...inventory
        .ofKind('', 'Namespace')
        .filter(({ name }) => name === (experiment.namespace ?? name)),
      templateReference(experiment, inventory)?.configMap,
      usesStock || isUnwatched ? katibConfigIn(inventory)?.resource : undefined,
      ...(isUnwatched
        ? [...controllerRoles(inventory), ...katibWorkloads(inventory, 'controller')]
        : []),
      ...(optsOut ? katibWebhooks(inventory).map(({ resource }) => resource) : []),
    ];
  });
  // A mark does not tell the source's name, so there any name may be a hashed one.
  const hashedNames = experiments
    .filter((one) => inventory.nameOf(one) !== one.name || isMarked(one))
    .map((experiment) => inventory.nameOf(experiment));
  const refersToOne = (resource: Resource) => {
    const text = JSON.stringify(inventory.current(resource));
    return hashedNames.some((name) => text.includes(name));
  };
  const referrers = hashedNames.length > 0 ? inventory.resources.filter(refersToOne) : [];
  return new Set([...needs.filter((need) => need !== undefined), ...referrers]);
}
