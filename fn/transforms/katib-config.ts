import { fail } from '../findings/finding';
import { KATIB_CONFIG_KEY, katibConfigIn } from '../inventory/config-maps';
import { onRegistry } from '../katib/collector-setup';
import { at, listAt, stringAt } from '../text/json';
import type { Transform } from './transform';

const COLLECTORS = ['runtime', 'metricsCollectors'];
const ENTRY = ['data', KATIB_CONFIG_KEY];

/**
 * Collectors that Katib's webhook adds take `waitAllProcesses` from katib-config alone. Only if it is
 * false do they end beside a native proxy, for Experiments that never pass through here too.
 */
export const configureKatib: Transform = function* ({ inventory, config }) {
  const { waitAllProcesses: wanted } = config.collector;
  const katibConfig = katibConfigIn(inventory);
  if (!katibConfig) return;
  const { resource, content } = katibConfig;
  const present = listAt(content, ...COLLECTORS).map((entry) => at(entry, 'waitAllProcesses'));
  if (inventory.isSkipped(resource)) {
    if (wanted !== null && present.some((value) => (value ?? true) !== wanted))
      fail('katib-config-differs', resource.place(ENTRY), { value: String(wanted) });
    return;
  }

  if (wanted !== null && present.length === 0)
    fail('wrong-shape', resource.place(ENTRY), {
      expected: 'YAML with a list at runtime.metricsCollectors',
    });
  yield {
    resource,
    edit: (editor) => {
      for (const [index, value] of present.entries())
        editor.set([...ENTRY, ...COLLECTORS, index, 'waitAllProcesses'], wanted ?? value ?? false);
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
