import { fail } from '../findings/finding';
import { KATIB_CONFIG_KEY, katibConfigIn } from '../inventory/config-maps';
import { policyIn } from '../inventory/policy';
import { ISTIO_NATIVE_SIDECAR, QUIT_PATH } from '../istio/keys';
import { isStockCollector } from '../katib/collector';
import { onRegistry } from '../katib/collector-setup';
import { collectorKindOf } from '../katib/defaults';
import type { Resource } from '../krm/resource';
import type { Run } from '../plan';
import { embeddedMap } from '../text/embedded';
import {
  asText,
  at,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  nodesIn,
  stringAt,
} from '../text/json';
import { setting, type Transform } from './transform';

const COLLECTORS = ['runtime', 'metricsCollectors'];
const WAITS = 'waitAllProcesses';
const ENTRY = ['data', KATIB_CONFIG_KEY];
/** Beside a `false` that this release writes, to tell it from one that an earlier release wrote unasked. */
const REASON_ANNOTATION = 'config.katib-hydrate.dev/stops-waiting-for';

/**
 * Collectors that Katib's webhook adds take their image and `waitAllProcesses` from katib-config alone.
 * If that is false they end beside a native proxy, but lose trials that are stopped early, in every
 * Experiment of the cluster. So it is written only for a reason.
 */
export const configureKatib: Transform = function* (run) {
  const { inventory, config } = run;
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
  const reason = reasonNotToWait(run);
  const inherited = wanted === null && wasWrittenUnasked(resource, entries);
  const fallback = inherited || reason ? false : undefined;
  const values = entries.map((entry) => wanted ?? at(entry, WAITS) ?? fallback);
  const addsFalse = entries.some(
    (entry, index) => values[index] === false && at(entry, WAITS) !== false,
  );
  if (addsFalse && reason && !inherited)
    yield setting(resource, ['metadata', 'annotations', REASON_ANNOTATION], reason);
  for (const [index, entry] of entries.entries()) {
    const path = [...ENTRY, ...COLLECTORS, index];
    const image = stringAt(entry, 'image');
    if (values[index] !== undefined) yield setting(resource, [...path, WAITS], values[index]);
    if (image) yield setting(resource, [...path, 'image'], onRegistry(image, registry));
  }
};

function reasonNotToWait({ inventory, config, kept }: Run): string | undefined {
  if (config.collector.waitAllProcesses === false) return 'collector.waitAllProcesses';
  if (policyIn(inventory, config)) return undefined;
  if (config.collector.mode === 'webhook') return 'collector.mode';
  const hasDependent = [...kept.values()].some(({ remembered }) =>
    needsNoWait(mapAt(remembered.stored, 'spec')),
  );
  return hasDependent ? 'a live Experiment' : undefined;
}

/** Katib's own collector beside a native proxy that nothing quits, as earlier releases wrote it. */
function needsNoWait(spec: JsonMap): boolean {
  const nodes = [...nodesIn(spec)];
  return (
    isStockCollector(collectorKindOf(spec.metricsCollectorSpec)) &&
    nodes.some(([path, value]) => path.at(-1) === ISTIO_NATIVE_SIDECAR && value === 'true') &&
    !nodes.some(([, value]) => typeof value === 'string' && value.includes(QUIT_PATH))
  );
}

/** Whether the input is katib-config as an earlier release hydrated it in place. Sweeps anywhere may depend on that. */
function wasWrittenUnasked(resource: Resource, sourceEntries: readonly Json[]): boolean {
  if (resource.annotation(REASON_ANNOTATION) !== undefined) return false;
  const stored = listAt(embeddedMap(asText(at(resource.stored, ...ENTRY))), ...COLLECTORS);
  return sourceEntries.some(
    (entry, index) => at(stored[index], WAITS) === false && at(entry, WAITS) === undefined,
  );
}
