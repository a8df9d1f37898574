/** What Katib's pod webhook does to a pod of an Experiment's first trial, which has no stop rules yet. */
import { posix } from 'node:path';
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import {
  collectorFlags,
  collectorName,
  isStockCollector,
  METRICS_VOLUME,
  metricsLocation,
} from '../katib/collector';
import { ownShellOf } from '../katib/command/invocation';
import { TRIAL_NAME_DEFINITION } from '../katib/command/words';
import { webhookSetup } from '../katib/collector-setup';
import { databaseOf } from '../katib/database';
import { decode } from '../katib/go/decode';
import { controllerSetting } from '../katib/katib-config';
import { KATIB_EXPERIMENT, KATIB_TRIAL } from '../katib/labels';
import type { TrialOwner } from '../katib/trial-owner';
import { suggestionVolumeOf } from '../plan/collector/volumes';
import {
  asText,
  at,
  isEmptyCollection,
  isMap,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
} from '../text/json';
import { commandOf, entrypointOf } from '../workloads/container';

interface TrialFacts {
  /** With the collector that Katib is told of, after hydration. */
  owner: TrialOwner;
  experimentName: string;
  trialName: string;
  inventory: Inventory;
  config: Config;
}

/** Edits a pod template in place. False if the webhook refuses the pod, for lack of the primary container. */
export function admit(pod: JsonMap, isPrimary: boolean, trial: TrialFacts): boolean {
  const { owner, experimentName, trialName } = trial;
  const spec = mapAt(pod, 'spec');
  const primary = listAt(spec, 'containers').find(
    (item) => at(item, 'name') === owner.primaryContainer,
  );
  if (!isMap(primary)) return false;
  const labels = {
    ...mapAt(pod, 'metadata', 'labels'),
    ...trial.inventory.labelsOf(owner.resource),
    [KATIB_EXPERIMENT]: experimentName,
    [KATIB_TRIAL]: trialName,
  };
  pod.metadata = { ...mapAt(pod, 'metadata'), labels };
  append(primary, 'env', TRIAL_NAME_DEFINITION);
  if (!isPrimary || owner.collectorKind === 'Push') return true;

  const collector = collectorOf(spec, trial);
  append(spec, 'containers', collector);
  spec.shareProcessNamespace = true;
  const checkpoints = suggestionVolumeOf(owner, trialName, [], experimentName);
  if (checkpoints) {
    append(primary, 'volumeMounts', checkpoints.mount);
    append(spec, 'volumes', checkpoints.volume);
  }
  const location = metricsLocation(owner);
  if (!location || owner.collectorKind === 'PrometheusMetric') return true;
  for (const container of [primary, collector])
    append(container, 'volumeMounts', { name: METRICS_VOLUME, mountPath: location.folder });
  append(spec, 'volumes', { name: METRICS_VOLUME, emptyDir: {} });
  if (!isStockCollector(owner.collectorKind)) return true;

  // Katib asks the image's registry for what the container leaves out. We have only `entrypoints`.
  const image = entrypointOf(asText(primary.image), trial.config) ?? { entrypoint: ['ENTRYPOINT'] };
  const part = (field: string) => ({
    items: listAt(primary, field).map(asText),
    isInherited: false,
  });
  const words = commandOf(part('command'), part('args'), image).items;
  primary.command = ownShellOf(words[0], words[1]) ? words.splice(0, 2) : ['sh', '-c'];
  if (owner.collectorKind === 'StdOut') words.push(`1>${location.path} 2>&1`);
  primary.args = [
    [...words, '&& echo completed >', posix.join(location.folder, '$$$$.pid')].join(' '),
  ];
  return true;
}

function collectorOf(spec: JsonMap, { owner, trialName, inventory, config }: TrialFacts): JsonMap {
  if (owner.collectorKind === 'Custom')
    return decode(mapAt(owner.collectorSpec, 'collector', 'customCollector'), 'Container').value;
  const kind = owner.collectorKind;
  const { image, imagePullPolicy, resources, waitAll } = webhookSetup(kind, inventory);
  const securityContext =
    controllerSetting(inventory, 'injectSecurityContext') === true &&
    at(spec, 'containers', 0, 'securityContext');
  return {
    name: collectorName(kind),
    image,
    imagePullPolicy,
    args: collectorFlags(owner, {
      trialName,
      dbManager: databaseOf(inventory, config).address,
      path: metricsLocation(owner)?.path,
      waitAll,
    }).flat(),
    ...(!isEmptyCollection(resources) && { resources }),
    ...(securityContext && { securityContext }),
  };
}

function append(parent: JsonMap, list: string, item: Json): void {
  parent[list] = [...listAt(parent, list), item];
}
