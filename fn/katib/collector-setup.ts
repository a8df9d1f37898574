/** A collector's image and resources: from our config, else katib-config, else what Katib ships. */
import type { Config } from '../config/config';
import { katibConfigIn } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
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
}

export function collectorSetup(kind: string, inventory: Inventory, config: Config): CollectorSetup {
  return inventory.once(`collector ${kind}`, () => {
    const shipped = kind === 'TensorFlowEvent' ? SHIPPED_TENSORFLOW : SHIPPED_FILE;
    const entries = listAt(katibConfigIn(inventory)?.content, 'runtime', 'metricsCollectors');
    const entry = entries.findLast((candidate) => at(candidate, 'kind') === kind);
    const image = stringAt(config.collector.images as JsonMap, kind) ?? stringAt(entry, 'image');
    const policy = stringAt(entry, 'imagePullPolicy');
    const waitAll = config.collector.waitAllProcesses ?? at(entry, 'waitAllProcesses');
    return {
      image: image ?? shipped.image,
      isImageAssumed: image === undefined,
      imagePullPolicy: policy === 'Always' || policy === 'Never' ? policy : 'IfNotPresent',
      resources: resourcesFrom([
        mapAt(entry ?? shipped, 'resources'),
        mapAt(config.collector.resources as JsonMap, kind),
      ]),
      waitAll: typeof waitAll === 'boolean' ? waitAll : undefined,
    };
  });
}

/** Later layers win. As in Katib, zero takes the default and a negative quantity removes one. */
function resourcesFrom(layers: readonly JsonMap[]): JsonMap {
  const sides = Object.entries(DEFAULT_RESOURCES).map(([side, defaults]) => {
    const given = layers.flatMap((layer) => Object.entries(mapAt(layer, side)));
    const set = given.filter(
      ([, quantity]) => quantity !== null && parseFloat(asText(quantity)) !== 0,
    );
    const merged = Object.entries({ ...defaults, ...Object.fromEntries(set) });
    return [side, merged.filter(([, quantity]) => !asText(quantity).startsWith('-'))] as const;
  });
  return Object.fromEntries(
    sides.flatMap(([side, quantities]) =>
      quantities.length > 0 ? [[side, Object.fromEntries(quantities)]] : [],
    ),
  );
}
