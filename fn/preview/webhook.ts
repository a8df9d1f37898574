/** Imitates Katib's pod webhook, for an Experiment's first trial. That trial has no early-stopping rules yet. */
import { posix } from 'node:path';
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import {
  collectorFlags,
  collectorName,
  isStockCollector,
  METRICS_VOLUME,
  metricsLocation,
  type MetricsLocation,
} from '../katib/collector';
import { ownShellOf } from '../katib/command/invocation';
import { TRIAL_NAME_DEFINITION } from '../katib/command/words';
import { webhookCollectorSetup } from '../katib/collector-setup';
import { findDatabaseManager } from '../katib/database';
import { decode } from '../katib/go/decode';
import { controllerSetting } from '../katib/katib-config';
import { KATIB_EXPERIMENT, KATIB_TRIAL } from '../katib/labels';
import type { TrialOwner } from '../katib/trial-owner';
import { suggestionVolumeOf } from '../plan/collector/volumes';
import {
  isEmptyCollection,
  isMap,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  scalarText,
  valueAt,
} from '../text/json';
import { buildCommand, findEntrypoint } from '../workloads/container';

interface TrialFacts {
  /** The Experiment, with the collector that its hydrated spec names. */
  owner: TrialOwner;
  experimentName: string;
  trialName: string;
  inventory: Inventory;
  config: Config;
}

/** Edits `pod` in place. The webhook refuses a pod that lacks the primary container. */
export function applyPodWebhook(
  { pod, isPrimary }: { pod: JsonMap; isPrimary: boolean },
  trial: TrialFacts,
): 'admitted' | 'refused' {
  const { owner, experimentName, trialName } = trial;
  const spec = mapAt(pod, 'spec');
  const primary = listAt(spec, 'containers').find(
    (container) => valueAt(container, 'name') === owner.primaryContainer,
  );
  if (!isMap(primary)) return 'refused';

  const labels = {
    ...mapAt(pod, 'metadata', 'labels'),
    ...trial.inventory.labelsOf(owner.resource),
    [KATIB_EXPERIMENT]: experimentName,
    [KATIB_TRIAL]: trialName,
  };
  pod.metadata = { ...mapAt(pod, 'metadata'), labels };
  append(primary, 'env', TRIAL_NAME_DEFINITION);
  if (isPrimary && owner.collectorKind !== 'Push') injectCollector(spec, primary, trial);
  return 'admitted';
}

function injectCollector(spec: JsonMap, primary: JsonMap, trial: TrialFacts): void {
  const { owner, experimentName, trialName, config } = trial;
  const collector = buildCollector(spec, trial);
  append(spec, 'containers', collector);
  spec.shareProcessNamespace = true;
  const checkpoints = suggestionVolumeOf(owner, trialName, [], experimentName);
  if (checkpoints) {
    append(primary, 'volumeMounts', checkpoints.mount);
    append(spec, 'volumes', checkpoints.volume);
  }
  const location = metricsLocation(owner);
  if (!location || owner.collectorKind === 'PrometheusMetric') return;
  for (const container of [primary, collector]) {
    append(container, 'volumeMounts', { name: METRICS_VOLUME, mountPath: location.folder });
  }
  append(spec, 'volumes', { name: METRICS_VOLUME, emptyDir: {} });
  if (isStockCollector(owner.collectorKind)) rewriteCommand(primary, location, owner, config);
}

/** Katib joins the command into one shell script, which leaves a marker for the collector when it succeeds. */
function rewriteCommand(
  primary: JsonMap,
  location: MetricsLocation,
  owner: TrialOwner,
  config: Config,
): void {
  // Katib asks the registry for the image's entrypoint. A preview has only the setting `entrypoints`.
  const image = findEntrypoint(scalarText(primary.image), config) ?? { entrypoint: ['ENTRYPOINT'] };
  const readField = (field: 'command' | 'args') => ({
    items: listAt(primary, field).map(scalarText),
    isInherited: false,
  });
  const { items } = buildCommand(readField('command'), readField('args'), image);

  const startsWithShell = Boolean(ownShellOf(items[0], items[1]));
  const script = startsWithShell ? items.slice(2) : [...items];
  if (owner.collectorKind === 'StdOut') script.push(`1>${location.path} 2>&1`);
  script.push('&& echo completed >', posix.join(location.folder, '$$$$.pid'));
  primary.command = startsWithShell ? items.slice(0, 2) : ['sh', '-c'];
  primary.args = [script.join(' ')];
}

function buildCollector(
  spec: JsonMap,
  { owner, trialName, inventory, config }: TrialFacts,
): JsonMap {
  if (owner.collectorKind === 'Custom') {
    return decode(mapAt(owner.collectorSpec, 'collector', 'customCollector'), 'Container').value;
  }
  const kind = owner.collectorKind;
  const { image, imagePullPolicy, resources, waitAll } = webhookCollectorSetup(kind, inventory);
  const collector: JsonMap = {
    name: collectorName(kind),
    image,
    imagePullPolicy,
    args: collectorFlags(owner, {
      trialName,
      dbManager: findDatabaseManager(inventory, config).address,
      path: metricsLocation(owner)?.path,
      waitAll,
    }).flat(),
  };
  if (!isEmptyCollection(resources)) collector.resources = resources;
  const securityContext = valueAt(spec, 'containers', 0, 'securityContext');
  if (securityContext && controllerSetting(inventory, 'injectSecurityContext') === true) {
    collector.securityContext = securityContext;
  }
  return collector;
}

function append(parent: JsonMap, field: string, item: Json): void {
  parent[field] = [...listAt(parent, field), item];
}
