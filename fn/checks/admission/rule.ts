import { finding, type Finding, type Flaw } from '../../findings/finding';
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
import { TRIAL_COUNTS } from '../../undo/source-hash';

export interface Subject {
  experiment: Resource;
  /** As Go reads it: every value has its right type, and a zero value is absent. */
  spec: JsonMap;
  inventory: Inventory;
}

/** `isHarmless` marks what would run all the same if Katib's webhook were passed by. */
export type Refusal = Finding & { isHarmless?: boolean };

export type Rule = (subject: Subject) => Iterable<Refusal>;

/** One of the rules by which Katib v0.19.0 validates an Experiment. Its paths start within `spec`. */
export type SpecRule = (subject: Subject) => Iterable<Flaw>;

/** The finding for each field of `spec`, but for the template. */
const CODES = new Map([
  ...TRIAL_COUNTS.map((field) => [field, 'trial-counts'] as const),
  ['objective', 'invalid-objective'],
  ['algorithm', 'invalid-algorithm'],
  ['earlyStopping', 'invalid-algorithm'],
  ['resumePolicy', 'invalid-algorithm'],
  ['parameters', 'invalid-parameter'],
  ['nasConfig', 'invalid-parameter'],
  ['metricsCollectorSpec', 'invalid-collector'],
] as const);

export function refusal(experiment: Resource, [path, problem]: Flaw): Finding {
  const ofTemplate = path[1] === 'trialParameters' ? 'invalid-trial-parameter' : 'invalid-template';
  const code = CODES.get(String(path[0])) ?? ofTemplate;
  return finding(code, experiment.place(['spec', ...path]), { problem });
}

/** Why Katib finds no image for an algorithm or a collector, where the input shows katib-config. */
export function whyUnlisted(inventory: Inventory, list: RuntimeList, name: string) {
  if (!showsWholeConfig(inventory)) return undefined;
  const entry = listedEntry(inventory, list, name);
  if (entry !== undefined)
    return stringAt(entry, 'image')?.trim() ? undefined : `katib-config gives ${name} no image`;
  const known = listedNames(inventory, list);
  return `katib-config does not list ${name}${list === 'metricsCollectors' ? '' : didYouMean(name, known)}`;
}
