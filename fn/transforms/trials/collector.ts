/** What Katib's pod webhook would do to a primary pod, done at build time. */
import { posix } from 'node:path';
import type { Config } from '../../config/config';
import {
  collectorFlags,
  collectorName,
  type MetricsLocation,
  metricsLocation,
} from '../../katib/collector';
import type { CollectorSettings } from '../../katib/collector-settings';
import { type Study, suggestionFolder, suggestionName } from '../../katib/study';
import {
  containerScript,
  nativeFileScript,
  nativeTensorFlowScript,
  preStopScript,
  tensorFlowCommand,
} from '../../scripts/collector';
import { commandFor, STATE_FOLDER } from '../../scripts/shell';
import type { Collection } from '../../scripts/trainer';
import { asText, at, isAbsent, isEmptyCollection, type JsonMap, mapAt } from '../../text/json';
import { entrypointOf } from '../../workloads/command';
import type { PodEditor } from './pod-editor';
import { derivedSecurityContext, withUserIfNeeded } from './security-context';

const FILE_COLLECTOR = ['./file-metricscollector'];
const MOUNT_FIELDS = ['name', 'mountPath', 'subPath', 'subPathExpr'];
const KUBERNETES_GRACE_SECONDS = 30;
/** A native sidecar reports within the grace period. TensorFlow is slow to load. */
const graceSeconds = (kind: string) => (kind === 'TensorFlowEvent' ? 120 : 60);

/** Returns what the trainer's wrapper has to do for the collector, if anything. */
export function addCollector(
  pod: PodEditor,
  study: Study,
  settings: CollectorSettings,
  config: Config,
): Collection | undefined {
  const { collector: mode, waitAll, untouchable } = pod.plan;
  if (mode !== 'native' && mode !== 'container') return undefined;
  const { editor } = pod;
  const { collectorKind: kind, stopsEarly } = study;
  editor.set([...study.collectorPath, 'collector', 'kind'], 'Push');
  if (mode === 'container') editor.set(pod.spec('shareProcessNamespace'), true);
  mountSuggestionVolume(pod, study);
  const location = metricsLocation(study);
  const metrics = location && shareMetricsVolume(pod, location);
  const securityContext = withUserIfNeeded(
    config.collector.securityContext ??
      derivedSecurityContext(mapAt(editor.get(pod.trainer('securityContext')))),
    mapAt(editor.get(pod.spec('securityContext'))),
  );
  if (kind === 'Custom' || !location || !metrics) {
    addCustomCollector(pod, study, securityContext, metrics?.mount);
    return undefined;
  }

  const isWrapped = untouchable === undefined;
  const state = pod.shareVolume('katib-hydrate', { emptyDir: {} }, { mountPath: STATE_FOLDER });
  const { image, imagePullPolicy, resources } = settings;
  const stock =
    kind === 'TensorFlowEvent'
      ? tensorFlowCommand(mode)
      : (entrypointOf(image, config)?.entrypoint ?? FILE_COLLECTOR);
  const native = kind === 'TensorFlowEvent' ? nativeTensorFlowScript : nativeFileScript;
  // The variables in a shared mount's subPathExpr have to mean the same in both containers.
  const env = editor
    .list(pod.trainer('env'))
    .filter((variable) =>
      asText(metrics.mount.subPathExpr).includes(`$(${asText(at(variable, 'name'))})`),
    );
  const hook = {
    preStop: { exec: { command: ['sh', '-c', preStopScript(location.folder, isWrapped)] } },
  };
  pod.addContainer(mode === 'native' ? 'initContainers' : 'containers', {
    name: collectorName(kind),
    image,
    imagePullPolicy,
    ...(mode === 'native' && { restartPolicy: 'Always' }),
    command: [...commandFor(mode === 'native' ? native(isWrapped) : containerScript()), ...stock],
    args: collectorFlags(study, {
      trialName: pod.trialName(),
      dbManager: config.collector.dbManager,
      waitAll,
    }),
    ...(mode === 'native' && kind !== 'TensorFlowEvent' && { lifecycle: hook }),
    ...(env.length > 0 && { env }),
    ...(!isEmptyCollection(resources) && { resources }),
    ...(!isEmptyCollection(securityContext) && { securityContext }),
    volumeMounts: [metrics.mount, state],
  });
  if (mode === 'native') raiseGracePeriod(pod, graceSeconds(kind));
  return { mode, kind, ...location, isScratch: metrics.isScratch, stopsEarly };
}

/** A second mount at one path would be refused, so a volume that the user has there is shared instead. */
function shareMetricsVolume(
  pod: PodEditor,
  { folder }: MetricsLocation,
): { mount: JsonMap; isScratch: boolean } {
  const { editor } = pod;
  const isThere = (path: string) => posix.relative('/', `/${path}`) === posix.relative('/', folder);
  const own = editor
    .list(pod.trainer('volumeMounts'))
    .find((mount) => isThere(asText(at(mount, 'mountPath'))));
  if (own === undefined)
    return {
      mount: pod.shareVolume('metrics-volume', { emptyDir: {} }, { mountPath: folder }),
      isScratch: true,
    };
  const volume = editor
    .list(pod.spec('volumes'))
    .find((candidate) => at(candidate, 'name') === at(own, 'name'));
  const shared = Object.entries(mapAt(own)).filter(([field]) => MOUNT_FIELDS.includes(field));
  return { mount: Object.fromEntries(shared), isScratch: at(volume, 'emptyDir') !== undefined };
}

function mountSuggestionVolume(pod: PodEditor, study: Study): void {
  const mountPath = suggestionFolder(study);
  if (mountPath === undefined) return;
  const source = { persistentVolumeClaim: { claimName: suggestionName(study) ?? '' } };
  pod.shareVolume('suggestion-volume', source, {
    mountPath,
    subPath: `${study.experiment?.name ?? ''}/${pod.trialName()}`,
  });
}

function addCustomCollector(
  pod: PodEditor,
  study: Study,
  securityContext: JsonMap,
  mount: JsonMap | undefined,
): void {
  const { editor } = pod;
  const from = [...study.collectorPath, 'collector', 'customCollector'];
  const path = pod.placeFor('containers', asText(editor.get([...from, 'name'])));
  editor.transfer('copy', from, path);
  const mounts = [...path, 'volumeMounts'];
  if (mount && !editor.list(mounts).some((own) => at(own, 'mountPath') === mount.mountPath))
    editor.append(mounts, mount);
  const context = [...path, 'securityContext'];
  if (isAbsent(editor.get(context)) && !isEmptyCollection(securityContext))
    editor.set(context, securityContext);
}

function raiseGracePeriod(pod: PodEditor, seconds: number): void {
  const path = pod.spec('terminationGracePeriodSeconds');
  const present = pod.editor.get(path) ?? KUBERNETES_GRACE_SECONDS;
  if (typeof present === 'number' && present < seconds) pod.editor.set(path, seconds);
}
