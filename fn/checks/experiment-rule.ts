/** The types of the rules that look at one Experiment's spec at a time. */
import type { Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import type { JsonMap } from '../text/json';

export interface DecodedExperiment {
  experiment: Resource;
  /** The source's spec as Katib's Go types read it: every value has its right type, and a zero value is absent. */
  spec: JsonMap;
  inventory: Inventory;
}

export type ExperimentRule = (decoded: DecodedExperiment) => Iterable<Finding>;
