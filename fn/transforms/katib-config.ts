import { fail } from '../findings/finding';
import { KATIB_CONFIG_KEY, katibConfigIn } from '../inventory/config-maps';
import { onRegistry } from '../katib/collector-setup';
import { at, type Json, listAt, stringAt } from '../text/json';
import type { Transform } from './transform';

const COLLECTORS = ['runtime', 'metricsCollectors'];
const ENTRY = ['data', KATIB_CONFIG_KEY];

/** Collectors that Katib's webhook adds take `waitAllProcesses` from katib-config alone. */
export const configureKatib: Transform = function* ({ inventory, config }) {
  const { waitAllProcesses } = config.collector;
  if (waitAllProcesses === null) return;
  const katibConfig = katibConfigIn(inventory);
  const collectors = listAt(katibConfig?.content, ...COLLECTORS);
  if (!katibConfig || inventory.isSkipped(katibConfig.resource)) {
    const isSet = (entry: Json) => (at(entry, 'waitAllProcesses') ?? true) === waitAllProcesses;
    if (collectors.length === 0 || !collectors.every(isSet)) fail('katib-config-missing', {}, {});
    return;
  }

  if (collectors.length === 0)
    fail('wrong-shape', katibConfig.resource.place(ENTRY), {
      expected: 'YAML with a list at runtime.metricsCollectors',
    });
  yield {
    resource: katibConfig.resource,
    edit: (editor) => {
      for (const index of collectors.keys())
        editor.set([...ENTRY, ...COLLECTORS, index, 'waitAllProcesses'], waitAllProcesses);
    },
  };
};

/** They take their images from there too. */
export const mirrorCollectors: Transform = function* ({ inventory, config }) {
  const { registry } = config.collector;
  const katibConfig = registry === null ? undefined : katibConfigIn(inventory);
  if (!katibConfig || inventory.isSkipped(katibConfig.resource)) return;
  yield {
    resource: katibConfig.resource,
    edit: (editor) => {
      for (const [index, entry] of listAt(katibConfig.content, ...COLLECTORS).entries()) {
        const image = stringAt(entry, 'image');
        if (image)
          editor.set([...ENTRY, ...COLLECTORS, index, 'image'], onRegistry(image, registry));
      }
    },
  };
};
