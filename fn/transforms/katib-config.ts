import { fail } from '../findings/finding';
import { KATIB_CONFIG_KEY, katibConfigIn } from '../inventory/config-maps';
import { at, type Json, listAt } from '../text/json';
import type { Transform } from './transform';

/** Collectors that Katib's webhook adds take `waitAllProcesses` from katib-config alone. */
export const configureKatib: Transform = function* ({ inventory, config }) {
  const { waitAllProcesses } = config.collector;
  if (waitAllProcesses === null) return;
  const katibConfig = katibConfigIn(inventory);
  const list = ['runtime', 'metricsCollectors'];
  const collectors = listAt(katibConfig?.content, ...list);
  if (!katibConfig || inventory.isSkipped(katibConfig.resource)) {
    const isSet = (entry: Json) => (at(entry, 'waitAllProcesses') ?? true) === waitAllProcesses;
    if (collectors.length === 0 || !collectors.every(isSet)) fail('katib-config-missing', {}, {});
    return;
  }

  const path = ['data', KATIB_CONFIG_KEY];
  if (collectors.length === 0)
    fail('wrong-shape', katibConfig.resource.place(path), {
      expected: 'YAML with a list at runtime.metricsCollectors',
    });
  yield {
    resource: katibConfig.resource,
    edit: (editor) => {
      for (const index of collectors.keys())
        editor.set([...path, ...list, index, 'waitAllProcesses'], waitAllProcesses);
    },
  };
};
