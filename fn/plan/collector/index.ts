/** What Katib's pod webhook would add to a primary pod, decided at build time. */
import { collectorFlags, collectorName, metricsLocation } from '../../katib/collector';
import { TRIAL_NAME_DEFINITION, TRIAL_NAME_VARIABLE } from '../../katib/command/words';
import { asText, at, isMap, type Json, type JsonMap, mapAt, stringAt } from '../../text/json';
import { entrypointOf } from '../../workloads/container';
import { soleOwner } from '../../workloads/templates';
import type { TemplateContext } from '../template-context';
import type { CollectorPlan, Handover } from '../plan';
import { derivedSecurityContext, withUserIfNeeded } from './security-context';
import type { StockPod } from '../stock-pod';
import { metricsVolumeAt, scratchVolume, STATE_FOLDER, suggestionVolumeOf } from './volumes';

const FILE_COLLECTOR = ['./file-metricscollector'];
const TERMINATION_LOG = '/dev/termination-log';
const KUBERNETES_GRACE_SECONDS = 30;
const FORMATS: Partial<Record<string, Handover['format']>> = {
  StdOut: 'output',
  File: 'file',
  TensorFlowEvent: 'events',
};

interface Needs {
  isSidecar: boolean;
  isWrapped: boolean;
  /** The pod has containers besides the trainer, the proxy and the collector. */
  hasHelpers: boolean;
  waitAll: boolean | undefined;
}

export function planCollector(
  { pod: { spec, restartPolicy }, trainer }: StockPod,
  { template, setup, trialName, config }: TemplateContext,
  { isSidecar, isWrapped, hasHelpers, waitAll }: Needs,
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
    // As under stock Katib. A helper that is its container's first process ignores SIGTERM.
    sharesProcesses: !isSidecar || hasHelpers,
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

  const { image, isImageAssumed, imagePullPolicy, resources } = setup;
  // Nothing else writes to the volume that we add for StdOut, so the state can live there too.
  const state =
    format === 'output' && metrics.added
      ? undefined
      : scratchVolume('katib-hydrate', STATE_FOLDER, volumes);
  const handover: Handover = {
    path: location.path,
    folder: location.folder,
    format,
    isScratch: metrics.isScratch,
    isWatched: !isSidecar,
    isWrapped,
    stateFolder: state ? STATE_FOLDER : location.folder,
    restartsInPlace: restartPolicy !== 'Never',
    timeoutSeconds: config.collector.reportTimeoutSeconds,
    messagePath: stringAt(trainer.fields, 'terminationMessagePath') ?? TERMINATION_LOG,
  };
  const needsTemporaryFolder =
    format === 'events' && common.securityContext.readOnlyRootFilesystem === true;
  const grace = reader.get([...spec, 'terminationGracePeriodSeconds']);
  return {
    ...common,
    volumes: [...common.volumes, ...(state ? [state] : [])],
    mounts: [metrics.mount, ...(state ? [state.mount] : [])],
    stock: {
      name: collectorName(owner.collectorKind),
      image,
      isImageAssumed,
      imagePullPolicy: isImplied(imagePullPolicy, image) ? undefined : imagePullPolicy,
      entrypoint: entrypointOf(image, config)?.entrypoint ?? FILE_COLLECTOR,
      flags: collectorFlags(owner, {
        trialName: trialName.text,
        dbManager: config.collector.dbManager,
        waitAll,
      }),
      env: [
        ...variablesOfMount(metrics.mount, trainer.env),
        ...(needsTemporaryFolder ? [{ name: 'TMPDIR', value: STATE_FOLDER }] : []),
      ],
      resources,
      handover,
    },
    graceSeconds: isSidecar && !isWrapped ? raisedGrace(grace) : undefined,
  };
}

/** Whether Kubernetes would choose that pull policy itself. */
function isImplied(policy: string, image: string): boolean {
  return policy === 'IfNotPresent' && /[:@][^/]*$/.test(image) && !/:latest(?:@|$)/.test(image);
}

/** The variables in a shared mount's subPathExpr have to mean the same in both containers. */
function variablesOfMount(mount: JsonMap, env: Json[]): JsonMap[] {
  const lacksTrialName = !env.some((variable) => at(variable, 'name') === TRIAL_NAME_VARIABLE);
  return [...env, ...(lacksTrialName ? [TRIAL_NAME_DEFINITION] : [])]
    .filter(isMap)
    .filter(({ name }) => asText(mount.subPathExpr).includes(`$(${asText(name)})`));
}

/** With no wrapper, a sidecar reports in the grace period. */
function raisedGrace(present: Json | undefined): number | undefined {
  const isShort = typeof present === 'number' && present < KUBERNETES_GRACE_SECONDS;
  return isShort ? KUBERNETES_GRACE_SECONDS : undefined;
}
