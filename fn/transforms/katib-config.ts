/**
 * Edits the metrics collectors in katib-config, which is the only place where a collector that Katib's
 * webhook adds gets its image and its `waitAllProcesses`.
 *
 * With `waitAllProcesses: false` such a collector ends even though a native proxy still runs. But it
 * then loses trials that are stopped early, in every Experiment of the cluster. So `false` is written
 * only where something needs it.
 */
import { fail } from '../findings/finding';
import { findKatibConfig, KATIB_CONFIG_KEY } from '../inventory/config-maps';
import { findPolicyInEffect } from '../inventory/policy';
import { ISTIO_NATIVE_SIDECAR, QUIT_PATH } from '../istio/keys';
import { isStockCollector } from '../katib/collector';
import { withRegistry } from '../katib/collector-setup';
import { collectorKindOf } from '../katib/defaults';
import type { Resource } from '../krm/resource';
import type { Run } from '../plan';
import { embeddedMap } from '../text/embedded';
import {
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  scalarText,
  stringAt,
  valueAt,
  walkJson,
} from '../text/json';
import { setField, type Transform } from './transform';

const COLLECTORS_PATH = ['runtime', 'metricsCollectors'];
const WAIT_ALL_PROCESSES = 'waitAllProcesses';
const CONFIG_TEXT_PATH = ['data', KATIB_CONFIG_KEY];
/**
 * Says why `waitAllProcesses: false` was written. It also tells that value from a `false` of an earlier
 * release, which wrote one without being asked to.
 */
const REASON_ANNOTATION = 'config.katib-hydrate.dev/stops-waiting-for';

export const configureKatibCollectors: Transform = function* (run) {
  const { inventory, config } = run;
  const { waitAllProcesses: configured, registry } = config.collector;
  const katibConfig = findKatibConfig(inventory);
  if (!katibConfig) return;
  const { resource, content } = katibConfig;
  const collectors = listAt(content, ...COLLECTORS_PATH);

  if (inventory.isSkipped(resource)) {
    // This katib-config cannot be edited, so it has to agree with the setting already. Katib's default is true.
    const differs = (collector: Json) =>
      (valueAt(collector, WAIT_ALL_PROCESSES) ?? true) !== configured;
    if (configured !== null && collectors.some(differs)) {
      fail('katib-config-differs', resource.place(CONFIG_TEXT_PATH), { value: String(configured) });
    }
    return;
  }
  if (configured !== null && collectors.length === 0) {
    fail('wrong-shape', resource.place(CONFIG_TEXT_PATH), {
      expected: 'YAML with a list at runtime.metricsCollectors',
    });
  }

  const reason = findReasonNotToWait(run);
  const keepsEarlierFalse = configured === null && hasFalseFromEarlierRelease(resource, collectors);
  const fallback = keepsEarlierFalse || reason !== undefined ? false : undefined;
  const newValueFor = (collector: Json) =>
    configured ?? valueAt(collector, WAIT_ALL_PROCESSES) ?? fallback;

  const addsFalse = collectors.some(
    (collector) =>
      newValueFor(collector) === false && valueAt(collector, WAIT_ALL_PROCESSES) !== false,
  );
  if (addsFalse && reason !== undefined && !keepsEarlierFalse) {
    yield setField(resource, ['metadata', 'annotations', REASON_ANNOTATION], reason);
  }
  for (const [index, collector] of collectors.entries()) {
    const path = [...CONFIG_TEXT_PATH, ...COLLECTORS_PATH, index];
    const value = newValueFor(collector);
    if (value !== undefined) yield setField(resource, [...path, WAIT_ALL_PROCESSES], value);
    const image = stringAt(collector, 'image');
    if (image) yield setField(resource, [...path, 'image'], withRegistry(image, registry));
  }
};

/** Names what needs `waitAllProcesses: false`, in the words of the annotation. Undefined if nothing does. */
function findReasonNotToWait({ inventory, config, kept }: Run): string | undefined {
  if (config.collector.waitAllProcesses === false) return 'collector.waitAllProcesses';
  // The admission policy runs Katib's collector with `-w=false`, whatever katib-config says.
  if (findPolicyInEffect(inventory, config)) return undefined;
  if (config.collector.mode === 'webhook') return 'collector.mode';
  const keptExperimentNeedsIt = [...kept.values()].some(({ remembered }) =>
    hangsIfCollectorWaits(mapAt(remembered.stored, 'spec')),
  );
  return keptExperimentNeedsIt ? 'a live Experiment' : undefined;
}

/** Whether a spec has Katib's own collector beside a native proxy that nothing quits. Earlier releases wrote such specs. */
function hangsIfCollectorWaits(spec: JsonMap): boolean {
  if (!isStockCollector(collectorKindOf(spec.metricsCollectorSpec))) return false;
  const nodes = [...walkJson(spec)];
  const hasNativeProxy = nodes.some(
    ([path, value]) => path.at(-1) === ISTIO_NATIVE_SIDECAR && value === 'true',
  );
  const quitsProxy = nodes.some(
    ([, value]) => typeof value === 'string' && value.includes(QUIT_PATH),
  );
  return hasNativeProxy && !quitsProxy;
}

/**
 * Whether an earlier release hydrated this katib-config in place, and added a `false` without being asked
 * to. That value has to stay, because sweeps anywhere in the cluster may depend on it.
 */
function hasFalseFromEarlierRelease(
  resource: Resource,
  sourceCollectors: readonly Json[],
): boolean {
  if (resource.annotation(REASON_ANNOTATION) !== undefined) return false;
  const storedConfig = embeddedMap(scalarText(valueAt(resource.stored, ...CONFIG_TEXT_PATH)));
  const storedCollectors = listAt(storedConfig, ...COLLECTORS_PATH);
  return sourceCollectors.some(
    (collector, index) =>
      valueAt(storedCollectors[index], WAIT_ALL_PROCESSES) === false &&
      valueAt(collector, WAIT_ALL_PROCESSES) === undefined,
  );
}
