/** What Katib's pod webhook would add to a primary pod, decided at build time. */
import { collectorFlags, collectorName, metricsLocation } from '../katib/collector';
import { TRIAL_NAME_DEFINITION, TRIAL_NAME_VARIABLE } from '../katib/words';
import { asText, at, isMap, type Json, type JsonMap, mapAt } from '../text/json';
import { entrypointOf } from '../workloads/container';
import { soleOwner } from '../workloads/templates';
import type { Decided } from './decided';
import type { CollectorPlan, Handover } from './plan';
import { derivedSecurityContext, withUserIfNeeded } from './security-context';
import type { StockPod } from './stock-pod';
import { metricsVolumeAt, scratchVolume, STATE_FOLDER, suggestionVolumeOf } from './volumes';

const FILE_COLLECTOR = ['./file-metricscollector'];
const KUBERNETES_GRACE_SECONDS = 30;
const FORMATS: Partial<Record<string, Handover['format']>> = {
  StdOut: 'output',
  File: 'file',
  TensorFlowEvent: 'events',
};

interface Needs {
  isSidecar: boolean;
  isWrapped: boolean;
  /** We give the trainer the variable that Katib's webhook would. */
  definesTrialName: boolean;
  waitAll: boolean | undefined;
}

export function planCollector(
  { pod: { spec }, trainer }: StockPod,
  { template, setup, trialName, config }: Decided,
  { isSidecar, isWrapped, definesTrialName, waitAll }: Needs,
): CollectorPlan {
  const owner = soleOwner(template);
  if (!owner || !spec || !trainer) throw new Error('This pod can have no collector of ours');
  const { reader } = template;
  const volumes = reader.list([...spec, 'volumes']);
  const suggestionVolume = suggestionVolumeOf(owner, trialName.text, volumes);
  const mounts = reader
    .list([...trainer.path, 'volumeMounts'])
    .concat(suggestionVolume?.mount ?? []);
  const location = metricsLocation(owner);
  const metrics = location && metricsVolumeAt(location.folder, mounts, volumes);
  const common: CollectorPlan = {
    isSidecar,
    suggestionVolume,
    volumes: metrics?.added ? [metrics.added] : [],
    mounts: metrics ? [metrics.mount] : [],
    securityContext: withUserIfNeeded(
      config.collector.securityContext ??
        derivedSecurityContext(mapAt(trainer.fields, 'securityContext')),
      mapAt(reader.get(spec), 'securityContext'),
    ),
    stock: undefined,
    graceSeconds: undefined,
  };
  const format = FORMATS[owner.collectorKind];
  if (!format || !metrics) return common;

  const state = scratchVolume('katib-hydrate', STATE_FOLDER, volumes);
  const { image, isImageAssumed, imagePullPolicy, resources } = setup;
  const { stopsEarly } = owner;
  const { isScratch } = metrics;
  const present = reader.get([...spec, 'terminationGracePeriodSeconds']);
  return {
    ...common,
    volumes: [...common.volumes, state],
    mounts: [metrics.mount, state.mount],
    stock: {
      name: collectorName(owner.collectorKind),
      image,
      isImageAssumed,
      imagePullPolicy,
      entrypoint: entrypointOf(image, config)?.entrypoint ?? FILE_COLLECTOR,
      flags: collectorFlags(owner, {
        trialName: trialName.text,
        dbManager: config.collector.dbManager,
        waitAll,
      }),
      env: variablesOfMount(metrics.mount, trainer.env, definesTrialName),
      resources,
      handover: { ...location, format, isScratch, isWatched: !isSidecar, stopsEarly, isWrapped },
    },
    graceSeconds: isSidecar ? raisedGrace(present, format) : undefined,
  };
}

/** The variables in a shared mount's subPathExpr have to mean the same in both containers. */
function variablesOfMount(mount: JsonMap, env: Json[], definesTrialName: boolean): JsonMap[] {
  const lacksTrialName = !env.some((variable) => at(variable, 'name') === TRIAL_NAME_VARIABLE);
  return [...env, ...(definesTrialName && lacksTrialName ? [TRIAL_NAME_DEFINITION] : [])]
    .filter(isMap)
    .filter(({ name }) => asText(mount.subPathExpr).includes(`$(${asText(name)})`));
}

/** A native sidecar reports within the grace period. TensorFlow is slow to load. */
function raisedGrace(present: Json | undefined, format: Handover['format']): number | undefined {
  const seconds = format === 'events' ? 120 : 60;
  const given = present ?? KUBERNETES_GRACE_SECONDS;
  return typeof given === 'number' && given < seconds ? seconds : undefined;
}
