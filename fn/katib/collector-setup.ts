/**
 * Chooses a collector's image and resources. This tool's config comes first, then Katib's own
 * ConfigMap, katib-config, and last the values that Katib ships with.
 */
import type { Config } from '../config/config';
import { findKatibConfig, KATIB_CONFIG_KEY } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import { embeddedMap } from '../text/embedded';
import { type JsonMap, listAt, mapAt, scalarText, stringAt, valueAt } from '../text/json';

const SHIPPED_FILE_COLLECTOR = { image: 'ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0' };
const SHIPPED_TENSORFLOW_COLLECTOR = {
  image: 'ghcr.io/kubeflow/katib/tfevent-metrics-collector:v0.19.0',
  resources: { limits: { memory: '1Gi' } },
};

/** What Katib gives a collector for each quantity that katib-config leaves out. */
const DEFAULT_RESOURCES = {
  requests: { cpu: '50m', memory: '10Mi', 'ephemeral-storage': '500Mi' },
  limits: { cpu: '500m', memory: '100Mi', 'ephemeral-storage': '5Gi' },
};

export interface CollectorSetup {
  image: string;
  /** Neither the config nor the input names the image. */
  isImageAssumed: boolean;
  imagePullPolicy: string;
  resources: JsonMap;
  /**
   * katib-config's `waitAllProcesses`: whether the collector waits for every process in the pod to
   * exit. Undefined leaves the collector's own default, which is to wait.
   */
  waitAll: boolean | undefined;
  /** The input shows whether the collector waits. If this is false, its waiting is only assumed. */
  isWaitKnown: boolean;
}

/** The setup of a collector that hydration adds. */
export function collectorSetup(kind: string, inventory: Inventory, config: Config): CollectorSetup {
  return buildSetup(kind, inventory, ({ source }) => source, config.collector);
}

type Overrides = Pick<Config['collector'], 'images' | 'resources' | 'registry'>;

/**
 * The setup of a collector that Katib's pod webhook adds. The webhook knows nothing of this tool's
 * config. It reads only katib-config, as hydration leaves it.
 */
export function webhookCollectorSetup(kind: string, inventory: Inventory): CollectorSetup {
  const noOverrides = { images: {}, resources: {}, registry: null };
  return buildSetup(kind, inventory, inventory.current, noOverrides);
}

/** `readValue` decides whether katib-config is read before or after this run's edits. */
function buildSetup(
  kind: string,
  inventory: Inventory,
  readValue: Inventory['current'],
  overrides: Overrides,
): CollectorSetup {
  const shipped =
    kind === 'TensorFlowEvent' ? SHIPPED_TENSORFLOW_COLLECTOR : SHIPPED_FILE_COLLECTOR;
  const configMap = findKatibConfig(inventory)?.resource;
  const text = stringAt(configMap && readValue(configMap), 'data', KATIB_CONFIG_KEY);
  const entries = listAt(text && embeddedMap(text), 'runtime', 'metricsCollectors');
  // If katib-config lists a kind twice, Katib uses the last entry.
  const entry = entries.findLast((candidate) => valueAt(candidate, 'kind') === kind);
  const overrideImage = stringAt(overrides.images as JsonMap, kind);
  const listedImage = stringAt(entry, 'image');
  const pullPolicy = stringAt(entry, 'imagePullPolicy');
  const waitAll = valueAt(entry, 'waitAllProcesses');
  // An entry normally replaces the shipped one. But a katib-config that is given as context may
  // hold only what differs from the shipped one, and then its entry has no image.
  const isPartialEntry = configMap && inventory.isContext(configMap) && !listedImage;
  const replacesShipped = entry && !isPartialEntry;
  return {
    image: overrideImage ?? withRegistry(listedImage ?? shipped.image, overrides.registry),
    isImageAssumed: (overrideImage ?? listedImage) === undefined,
    imagePullPolicy:
      pullPolicy === 'Always' || pullPolicy === 'Never' ? pullPolicy : 'IfNotPresent',
    resources: mergeCollectorResources([
      replacesShipped ? {} : mapAt(shipped, 'resources'),
      mapAt(entry, 'resources'),
      mapAt(overrides.resources as JsonMap, kind),
    ]),
    waitAll: typeof waitAll === 'boolean' ? waitAll : undefined,
    isWaitKnown: (listedImage ?? waitAll) !== undefined,
  };
}

/** The first part of an image's name is a host only if it has a dot or a port, or is `localhost`. */
const REGISTRY_HOST = /^(?:[^/]*[.:][^/]*|localhost)\//;

/** The name of the same image on another registry. A null registry leaves the name as it is. */
export function withRegistry(image: string, registry: string | null): string {
  if (registry === null || image.startsWith(`${registry}/`)) return image;
  return `${registry}/${image.replace(REGISTRY_HOST, '')}`;
}

/**
 * Merges `resources` maps over Katib's defaults, and later maps win. As in Katib, a quantity of
 * zero counts as left out, and a negative quantity removes that request or limit.
 */
export function mergeCollectorResources(layers: readonly JsonMap[]): JsonMap {
  const resources: JsonMap = {};
  for (const [section, defaults] of Object.entries(DEFAULT_RESOURCES)) {
    const given = layers
      .flatMap((layer) => Object.entries(mapAt(layer, section)))
      .filter(([, quantity]) => quantity !== null && parseFloat(scalarText(quantity)) !== 0);
    const merged = Object.entries({ ...defaults, ...Object.fromEntries(given) });
    const remaining = merged.filter(([, quantity]) => !scalarText(quantity).startsWith('-'));
    if (remaining.length > 0) resources[section] = Object.fromEntries(remaining);
  }
  return resources;
}
