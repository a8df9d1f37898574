/** What Katib reads in its ConfigMap. */
import { katibConfigIn } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import { asText, at, type Json, listAt } from '../text/json';

const KEYS = {
  suggestions: 'algorithmName',
  earlyStoppings: 'algorithmName',
  metricsCollectors: 'kind',
};

export type RuntimeList = keyof typeof KEYS;

/** The fields of an Experiment's spec that name an algorithm, and where katib-config lists those. */
export const ALGORITHM_LISTS = [
  ['algorithm', 'suggestions'],
  ['earlyStopping', 'earlyStoppings'],
] as const;

/** One that is there only to give us a few settings says nothing by what it lacks. */
export function showsWholeConfig(inventory: Inventory): boolean {
  return entriesOf(inventory, 'suggestions').length > 0;
}

/** Empty if the input has no katib-config. */
export function listedNames(inventory: Inventory, list: RuntimeList): string[] {
  return entriesOf(inventory, list).map((entry) => asText(at(entry, KEYS[list])));
}

/** The last of a name counts. */
export function listedEntry(
  inventory: Inventory,
  list: RuntimeList,
  name: string,
): Json | undefined {
  return entriesOf(inventory, list).findLast((entry) => at(entry, KEYS[list]) === name);
}

export function controllerSetting(inventory: Inventory, name: string): Json | undefined {
  return at(katibConfigIn(inventory)?.content, 'init', 'controller', name);
}

function entriesOf(inventory: Inventory, list: RuntimeList): Json[] {
  return listAt(katibConfigIn(inventory)?.content, 'runtime', list);
}
