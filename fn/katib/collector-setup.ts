/** A collector's image and resources: from our config, else katib-config, else what Katib ships. */
import type { Config } from '../config/config';
import { KATIB_CONFIG_KEY, katibConfigIn } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import { embeddedMap } from '../text/embedded';
import { asText, at, type JsonMap, listAt, mapAt, stringAt } from '../text/json';

const SHIPPED_FILE = { image: 'ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0' };
const SHIPPED_TENSORFLOW = {
  image: 'ghcr.io/kubeflow/katib/tfevent-metrics-collector:v0.19.0',
  resources: { limits: { memory: '1Gi' } },
};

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
  /** Undefined leaves the collector's own default, which is to wait. */
  waitAll: boolean | undefined;
  /** The input shows that, which is otherwise only assumed. */
  isWaitShown: boolean;
}

export function collectorSetup(kind: string, inventory: Inventory, config: Config): CollectorSetup {
  return lookUp(kind, inventory, ({ source }) => source, config.collector);
}

type Wanted = Pick<Config['collector'], 'images' | 'resources' | 'registry'>;

/** A collector that Katib's webhook adds knows only katib-config, as hydration leaves it. */
export function webhookSetup(kind: string, inventory: Inventory): CollectorSetup {
  const nothing = { images: {}, resources: {}, registry: null };
  return lookUp(kind, inventory, inventory.current, nothing);
}

function lookUp(
  kind: string,
  inventory: Inventory,
  valueOf: Inventory['current'],
  wanted: Wanted,
): CollectorSetup {
  const shipped = kind === 'TensorFlowEvent' ? SHIPPED_TENSORFLOW : SHIPPED_FILE;
  const resource = katibConfigIn(inventory)?.resource;
  const text = stringAt(resource && valueOf(resource), 'data', KATIB_CONFIG_KEY);
  const entries = listAt(text && embeddedMap(text), 'runtime', 'metricsCollectors');
  const entry = entries.findLast((candidate) => at(candidate, 'kind') === kind);
  const own = stringAt(wanted.images as JsonMap, kind);
  const listed = stringAt(entry, 'image');
  const policy = stringAt(entry, 'imagePullPolicy');
  const waitAll = at(entry, 'waitAllProcesses');
  // Context may say only how the cluster differs from what Katib ships.
  const isPartial = resource && inventory.isContext(resource) && !listed;
  const layers = [entry && !isPartial ? {} : shipped, entry].map((of) => mapAt(of, 'resources'));
  return {
    image: own ?? onRegistry(listed ?? shipped.image, wanted.registry),
    isImageAssumed: (own ?? listed) === undefined,
    imagePullPolicy: policy === 'Always' || policy === 'Never' ? policy : 'IfNotPresent',
    resources: resourcesFrom([...layers, mapAt(wanted.resources as JsonMap, kind)]),
    waitAll: typeof waitAll === 'boolean' ? waitAll : undefined,
    isWaitShown: (listed ?? waitAll) !== undefined,
  };
}

/** An image's first part is a host only if it has a dot or a port, or is `localhost`. */
export function onRegistry(image: string, registry: string | null): string {
  if (registry === null || image.startsWith(`${registry}/`)) return image;
  return `${registry}/${image.replace(/^(?:[^/]*[.:][^/]*|localhost)\//, '')}`;
}

/** Later layers win. As in Katib, zero takes the default and a negative quantity removes one. */
export function resourcesFrom(layers: readonly JsonMap[]): JsonMap {
  const sides = Object.entries(DEFAULT_RESOURCES).map(([side, defaults]) => {
    const given = layers.flatMap((layer) => Object.entries(mapAt(layer, side)));
    const set = given.filter(
      ([, quantity]) => quantity !== null && parseFloat(asText(quantity)) !== 0,
    );
    const merged = Object.entries({ ...defaults, ...Object.fromEntries(set) });
    return [side, merged.filter(([, quantity]) => !asText(quantity).startsWith('-'))] as const;
  });
  const used = sides.filter(([, quantities]) => quantities.length > 0);
  return Object.fromEntries(
    used.map(([side, quantities]) => [side, Object.fromEntries(quantities)]),
  );
}
