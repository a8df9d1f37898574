import { fail } from '../findings/finding';
import { KATIB_CONFIG_KEY, katibConfigIn } from '../inventory/config-maps';
import { onRegistry } from '../katib/collector-setup';
import { at, listAt, stringAt } from '../text/json';
import { setting, type Transform } from './transform';

const COLLECTORS = ['runtime', 'metricsCollectors'];
const WAITS = 'waitAllProcesses';
const ENTRY = ['data', KATIB_CONFIG_KEY];

/**
 * Collectors that Katib's webhook adds take their image and `waitAllProcesses` from katib-config alone.
 * Only if that is false do they end beside a native proxy, for Experiments that never pass through here too.
 */
export const configureKatib: Transform = function* ({ inventory, config }) {
  const { waitAllProcesses: wanted, registry } = config.collector;
  const katibConfig = katibConfigIn(inventory);
  if (!katibConfig) return;
  const { resource, content } = katibConfig;
  const entries = listAt(content, ...COLLECTORS);
  if (inventory.isSkipped(resource)) {
    if (wanted !== null && entries.some((entry) => (at(entry, WAITS) ?? true) !== wanted))
      fail('katib-config-differs', resource.place(ENTRY), { value: String(wanted) });
    return;
  }

  if (wanted !== null && entries.length === 0)
    fail('wrong-shape', resource.place(ENTRY), {
      expected: 'YAML with a list at runtime.metricsCollectors',
    });
  for (const [index, entry] of entries.entries()) {
    const [path, image] = [[...ENTRY, ...COLLECTORS, index], stringAt(entry, 'image')];
    yield setting(resource, [...path, WAITS], wanted ?? at(entry, WAITS) ?? false);
    if (image) yield setting(resource, [...path, 'image'], onRegistry(image, registry));
  }
};
