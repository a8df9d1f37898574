import { loadConfig, readConfigFile } from '../config/load';
import { Inventory } from '../inventory/inventory';
import { Resource } from '../krm/resource';
import { objectsIn } from '../krm/stream';
import { planRun } from '../plan';
import { configText } from './builders';
import { toYaml } from './second-reader';

export const planOf = (objects, spec = {}) => plannedTrialOf(objects, spec).plan;

/** The first trial template among objects that are not hydrated, with its plan. */
export function plannedTrialOf(objects, spec = {}) {
  const input = objectsIn([{ name: 'input', text: toYaml(...objects) }]);
  const inventory = new Inventory(input.map((stored) => new Resource(stored)));
  const config = loadConfig(readConfigFile({ name: 'config', text: configText(spec) }));
  return planRun({ inventory, config, kept: new Map() }).trials[0];
}
