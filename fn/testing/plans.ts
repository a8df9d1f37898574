import { configIn, loadConfig } from '../config/load';
import { Inventory } from '../inventory/inventory';
import { readStream } from '../krm/stream';
import { planRun } from '../plan';
import { configText } from './builders';
import { toYaml } from './second-reader';

/** The plan of the first trial template among objects that are not hydrated. */
export function planOf(objects, spec = {}) {
  const { manifests } = readStream([{ name: 'input', text: toYaml(...objects) }]);
  const inventory = new Inventory(manifests.flatMap(({ resources }) => resources));
  const config = loadConfig(configIn({ name: 'config', text: configText(spec) }));
  return planRun(inventory, config).trials[0].plan;
}
