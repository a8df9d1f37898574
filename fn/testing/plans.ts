import { configIn, loadConfig } from '../config/load';
import { Inventory } from '../inventory/inventory';
import { readStream } from '../krm/stream';
import { planRun } from '../plan';
import { configText } from './builders';
import { toYaml } from './second-reader';

export const planOf = (objects, spec = {}) => plannedTrialOf(objects, spec).plan;

/** The first trial template among objects that are not hydrated, with its plan. */
export function plannedTrialOf(objects, spec = {}) {
  const { manifests } = readStream([{ name: 'input', text: toYaml(...objects) }]);
  const inventory = new Inventory(manifests.flatMap(({ resources }) => resources));
  const config = loadConfig(configIn({ name: 'config', text: configText(spec) }));
  return planRun(inventory, config).trials[0];
}
