/** What the rules in this folder share. Each imitates a part of the validating webhook of Katib v0.19.0. */
import { finding, type Finding, type Flaw } from '../../findings/finding';
import { didYouMean } from '../../findings/did-you-mean';
import type { Inventory } from '../../inventory/inventory';
import {
  hasCompleteKatibConfig,
  listedEntry,
  listedNames,
  type RuntimeList,
} from '../../katib/katib-config';
import type { Resource } from '../../krm/resource';
import { type Path, stringAt } from '../../text/json';
import type { DecodedExperiment } from '../experiment-rule';

/** A finding that says that Katib's webhook refuses an Experiment. */
export interface Refusal extends Finding {
  /** The Experiment would run all the same if it bypassed the webhook. */
  isHarmless?: boolean;
}

/** Yields a path and a problem for each thing that Katib refuses. The paths start inside `spec`. */
export type SpecRule = (decoded: DecodedExperiment) => Iterable<Flaw>;

/** Builds the finding for a problem at a path inside an Experiment's `spec`. */
export function buildRefusal(experiment: Resource, pathInSpec: Path, problem: string): Finding {
  return finding(codeForPath(pathInSpec), experiment.place(['spec', ...pathInSpec]), { problem });
}

function codeForPath([field, subfield]: Path) {
  switch (field) {
    case 'maxTrialCount':
    case 'parallelTrialCount':
    case 'maxFailedTrialCount':
      return 'trial-counts';
    case 'objective':
      return 'invalid-objective';
    case 'algorithm':
    case 'earlyStopping':
    case 'resumePolicy':
      return 'invalid-algorithm';
    case 'parameters':
    case 'nasConfig':
      return 'invalid-parameter';
    case 'metricsCollectorSpec':
      return 'invalid-collector';
    default:
      // The only other field of the spec is trialTemplate.
      return subfield === 'trialParameters' ? 'invalid-trial-parameter' : 'invalid-template';
  }
}

/**
 * Why Katib finds no image for an algorithm or a collector in katib-config. Undefined if it finds one,
 * or if the input does not show the whole katib-config.
 */
export function whyKatibFindsNoImage(
  inventory: Inventory,
  list: RuntimeList,
  name: string,
): string | undefined {
  if (!hasCompleteKatibConfig(inventory)) return undefined;
  const entry = listedEntry(inventory, list, name);
  if (entry === undefined) {
    const hint = list === 'metricsCollectors' ? '' : didYouMean(name, listedNames(inventory, list));
    return `katib-config does not list ${name}${hint}`;
  }
  return stringAt(entry, 'image')?.trim() ? undefined : `katib-config gives ${name} no image`;
}
