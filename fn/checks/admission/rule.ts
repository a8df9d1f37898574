import type { Finding } from '../../findings/finding';
import { didYouMean } from '../../findings/suggestion';
import type { Inventory } from '../../inventory/inventory';
import {
  listedEntry,
  listedNames,
  type RuntimeList,
  showsWholeConfig,
} from '../../katib/katib-config';
import type { Resource } from '../../krm/resource';
import { type JsonMap, stringAt } from '../../text/json';

export interface Subject {
  experiment: Resource;
  /** As Go reads it: every value has its right type, and a zero value is absent. */
  spec: JsonMap;
  inventory: Inventory;
}

/** `isHarmless` marks what would run all the same if Katib's webhook were passed by. */
export type Refusal = Finding & { isHarmless?: boolean };

/** One of the rules by which Katib v0.19.0 validates an Experiment. */
export type Rule = (subject: Subject) => Iterable<Refusal>;

/** Why Katib finds no image for an algorithm or a collector, where the input shows katib-config. */
export function whyUnlisted(
  inventory: Inventory,
  list: RuntimeList,
  name: string,
): string | undefined {
  if (!showsWholeConfig(inventory)) return undefined;
  const entry = listedEntry(inventory, list, name);
  if (entry !== undefined)
    return stringAt(entry, 'image')?.trim() ? undefined : `katib-config gives ${name} no image`;
  const known = listedNames(inventory, list);
  return `katib-config does not list ${name}${list === 'metricsCollectors' ? '' : didYouMean(name, known)}`;
}
