/** Reads katib-config, the ConfigMap that holds Katib's own settings. */
import { findKatibConfig } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import { type Json, listAt, scalarText, valueAt } from '../text/json';

/** The lists under `runtime` in katib-config, each with the field that names its entries. */
const NAME_FIELDS = {
  suggestions: 'algorithmName',
  earlyStoppings: 'algorithmName',
  metricsCollectors: 'kind',
};

export type RuntimeList = keyof typeof NAME_FIELDS;

/** Each field of an Experiment's spec that names an algorithm, with the list in katib-config that must have it. */
export const ALGORITHM_LISTS = [
  ['algorithm', 'suggestions'],
  ['earlyStopping', 'earlyStoppings'],
] as const;

/**
 * Whether the input has a complete katib-config, which always lists suggestions. A partial one only
 * passes a few settings to this tool, so the cluster may well have what it leaves out.
 */
export function hasCompleteKatibConfig(inventory: Inventory): boolean {
  return entriesOf(inventory, 'suggestions').length > 0;
}

/** The names of the entries in one of katib-config's lists. Empty if the input has no katib-config. */
export function listedNames(inventory: Inventory, list: RuntimeList): string[] {
  return entriesOf(inventory, list).map((entry) => scalarText(valueAt(entry, NAME_FIELDS[list])));
}

/** The entry with a name in one of katib-config's lists. If there are several, Katib uses the last. */
export function listedEntry(
  inventory: Inventory,
  list: RuntimeList,
  name: string,
): Json | undefined {
  return entriesOf(inventory, list).findLast((entry) => valueAt(entry, NAME_FIELDS[list]) === name);
}

export function controllerSetting(inventory: Inventory, name: string): Json | undefined {
  return valueAt(findKatibConfig(inventory)?.content, 'init', 'controller', name);
}

function entriesOf(inventory: Inventory, list: RuntimeList): Json[] {
  return listAt(findKatibConfig(inventory)?.content, 'runtime', list);
}
