/**
 * Plans the collector of the `native` and `container` modes. It has the image and the flags that
 * Katib's pod webhook would give a collector, but a generated script runs it when the wrapper asks.
 */
import { detectOpenShift } from '../../inventory/openshift';
import {
  collectorFlags,
  collectorName,
  METRICS_VOLUME,
  type MetricsLocation,
  metricsLocation,
  NUMBERS_ONLY_FILTER,
} from '../../katib/collector';
import { TRIAL_NAME_DEFINITION, TRIAL_NAME_VARIABLE } from '../../katib/command/words';
import { findDatabaseManager } from '../../katib/database';
import { TRAINING_JOB_NAME } from '../../katib/labels';
import type { TrialOwner } from '../../katib/trial-owner';
import {
  isMap,
  type JsonMap,
  listAt,
  mapAt,
  scalarText,
  stringAt,
  unusedName,
} from '../../text/json';
import { findEntrypoint } from '../../workloads/container';
import type { Pod } from '../../workloads/pod';
import { inlineOwner } from '../../workloads/templates';
import type { CollectorPlan, Handover, SharedVolume, Trainer } from '../plan';
import { reportingPods, type StockPod } from '../stock-pod';
import type { TemplateContext } from '../template-context';
import { lastCommandScript } from '../wrapper';
import { fittedResources, limitRangesIn } from './resources';
import { derivedSecurityContext, withAccessToAllFiles, withUserIfNeeded } from './security-context';
import { reportSeconds } from './timeout';
import { PROCESS_FOLDER, sharedMountAt, STATE_FOLDER, suggestionVolumeOf } from './volumes';

const DEFAULT_ENTRYPOINT = ['./file-metricscollector'];
const DEFAULT_TERMINATION_LOG = '/dev/termination-log';
const DEFAULT_GRACE_SECONDS = 30;

const FORMAT_BY_COLLECTOR_KIND: Partial<Record<string, Handover['format']>> = {
  StdOut: 'output',
  File: 'file',
  TensorFlowEvent: 'events',
};

/** The facts about one collector that each part of its plan needs. */
interface Collection {
  owner: TrialOwner;
  pod: Pod;
  trainer: Trainer;
  format: Handover['format'];
  /** Where the owner's collector spec puts the metrics. */
  configured: MetricsLocation;
  /** True in `native` mode. In `container` mode Katib adds the collector, as a Custom one. */
  isSidecar: boolean;
}

/** `isWrapped` says whether the trainer's command gets a wrapper. */
export function planCollector(
  stock: StockPod,
  context: TemplateContext,
  { isWrapped }: { isWrapped: boolean },
): CollectorPlan {
  const { template, inventory, setup, config } = context;
  const collection = collectionOf(stock, context);
  const { owner, pod, trainer, format, isSidecar } = collection;
  const storage = planStorage(collection, context);
  const { location, stateFolder } = storage;

  const securityContext = planSecurityContext(collection, context);
  const env = variablesForCollector(collection, storage.userMount);
  // TensorFlow needs a temporary folder that it can write to.
  if (format === 'events' && securityContext.readOnlyRootFilesystem) {
    env.push({ name: 'TMPDIR', value: stateFolder });
  }
  // An Experiment has only one Custom collector, which has to suit every primary pod.
  const servedPods = isSidecar ? [stock] : reportingPods(context.pods);
  const isPullPolicyDefault = isDefaultPullPolicy(setup.imagePullPolicy, setup.image);
  return {
    name: collectorName(owner.collectorKind),
    image: setup.image,
    isImageAssumed: setup.isImageAssumed,
    imagePullPolicy: isPullPolicyDefault ? undefined : setup.imagePullPolicy,
    entrypoint: findEntrypoint(setup.image, config)?.entrypoint ?? DEFAULT_ENTRYPOINT,
    flags: planFlags(collection, location.path, context),
    env,
    resources: fittedResources(setup.resources, {
      configured: config.collector.resources[owner.collectorKind],
      podSpec: isSidecar ? pod.specFields : undefined,
      podResources: pod.specFields.resources,
      limitRanges: limitRangesIn(owner.resource.namespace, inventory),
    }),
    securityContext,
    mounts: storage.mounts,
    handover: {
      ...location,
      format,
      isSidecar,
      isWrapped,
      mayUseWholeOutput: servedPods.some((served) => lastCommandScript(served, context)),
      stateFolder,
      restartsInPlace: pod.restartPolicy !== 'Never',
      hasRestartRules: servedPods.some((served) => hasRestartRules(served.trainer?.fields)),
      isSidecarRestartHarmless: !restartsCountAsFailures(pod),
      timeoutSeconds: reportSeconds(template, config),
      messagePath: stringAt(trainer.fields, 'terminationMessagePath') ?? DEFAULT_TERMINATION_LOG,
    },
    volumes: storage.volumes,
    source: storage.source,
    // With no wrapper to wait for the report, a sidecar has to report within the grace period.
    graceSeconds: isWrapped ? undefined : raisedGracePeriod(pod),
  };
}

function collectionOf(
  { pod, trainer }: StockPod,
  { template, modes }: TemplateContext,
): Collection {
  const owner = inlineOwner(template);
  const format = FORMAT_BY_COLLECTOR_KIND[owner?.collectorKind ?? ''];
  const configured = owner && metricsLocation(owner);
  // The choice of the collector mode has ruled out each of these cases.
  if (!owner || !trainer || !format || !configured) {
    throw new Error('This pod can have no collector');
  }
  return { owner, pod, trainer, format, configured, isSidecar: modes.collector === 'native' };
}

interface Storage extends Pick<CollectorPlan, 'mounts' | 'volumes' | 'source'> {
  /** Where the metrics will really be. */
  location: MetricsLocation;
  stateFolder: string;
  /** The trainer's own mount that holds the metrics, if the collector has to mount that too. */
  userMount: JsonMap | undefined;
}

/** Decides where the metrics and the state files are, and through which volumes they are shared. */
function planStorage(
  { owner, pod, trainer, format, configured, isSidecar }: Collection,
  { trialName }: TemplateContext,
): Storage {
  const podVolumes = listAt(pod.specFields, 'volumes');
  const suggestion = isSidecar ? suggestionVolumeOf(owner, trialName.text, podVolumes) : undefined;
  const trainerMounts = listAt(trainer.fields, 'volumeMounts').concat(suggestion?.mount ?? []);

  // The added volume goes at the metrics folder, unless the trainer already has a volume there.
  const existingMount = sharedMountAt(configured.folder, trainerMounts);
  const stateFolder = existingMount ? STATE_FOLDER : configured.folder;
  // The wrapper can capture output to any file, so that file need not be on the user's volume.
  const movesLog = existingMount !== undefined && format === 'output';
  const location = movesLog
    ? { path: `${STATE_FOLDER}/metrics.log`, folder: STATE_FOLDER }
    : configured;
  const userMount = movesLog ? undefined : existingMount;

  const name = isSidecar ? unusedName(METRICS_VOLUME, podVolumes) : METRICS_VOLUME;
  const stateMount = { name, mountPath: stateFolder };
  const volumes: SharedVolume[] = [];
  if (suggestion) volumes.push(suggestion);
  volumes.push({ volume: { name, emptyDir: {} }, mount: stateMount });

  const mounts: JsonMap[] = [];
  // For a Custom collector, Katib's webhook adds this mount.
  if (isSidecar) mounts.push(stateMount);
  if (userMount) mounts.push(userMount);
  if (format !== 'events' && configured.folder !== PROCESS_FOLDER) {
    mounts.push({ name, mountPath: PROCESS_FOLDER });
  }

  const source =
    existingMount || format === 'events'
      ? { kind: 'Directory', path: stateFolder }
      : { kind: 'File', path: configured.path };
  return { location, stateFolder, userMount, mounts, volumes, source };
}

function planSecurityContext(
  { owner, pod, trainer }: Collection,
  { inventory, config }: TemplateContext,
): JsonMap {
  const podContext = mapAt(pod.specFields, 'securityContext');
  const derived = derivedSecurityContext(mapAt(trainer.fields, 'securityContext'));
  const chosen = config.collector.securityContext ?? withAccessToAllFiles(derived, podContext);
  return withUserIfNeeded(chosen, podContext, detectOpenShift(inventory, owner.resource.namespace));
}

function planFlags(
  { owner, format, isSidecar }: Collection,
  metricsPath: string,
  { trialName, inventory, config }: TemplateContext,
): string[] {
  const flags = collectorFlags(owner, {
    // A Custom collector is outside the trial template, where Katib fills in no placeholder.
    trialName: isSidecar ? trialName.text : `$(${TRIAL_NAME_VARIABLE})`,
    dbManager: findDatabaseManager(inventory, config).address,
    path: metricsPath,
  });
  const hasFilter = flags.some(([flag]) => flag === '-f');
  if (format !== 'events' && !hasFilter) flags.push(['-f', NUMBERS_ONLY_FILTER]);
  // Only early-stopping rules need the objective's type, and this collector never has any.
  return flags.filter(([flag]) => flag !== '-o-type').map(([flag, value]) => `${flag}=${value}`);
}

/**
 * The trainer's variables that the collector needs too. Those in the `subPathExpr` of a shared mount
 * must mean the same in both containers, and a Custom collector's flags refer to the trial's name.
 */
function variablesForCollector(
  { trainer, isSidecar }: Collection,
  userMount: JsonMap | undefined,
): JsonMap[] {
  const available = trainer.env.filter(isMap);
  if (!available.some(({ name }) => name === TRIAL_NAME_VARIABLE)) {
    available.push(TRIAL_NAME_DEFINITION);
  }
  const referringTexts = [scalarText(userMount?.subPathExpr)];
  if (!isSidecar) referringTexts.push(`$(${TRIAL_NAME_VARIABLE})`);

  // Go backwards, because a needed variable's value may in turn refer to an earlier variable.
  const needed: JsonMap[] = [];
  for (const variable of available.toReversed()) {
    const reference = `$(${scalarText(variable.name)})`;
    if (!referringTexts.some((text) => text.includes(reference))) continue;
    needed.unshift(variable);
    referringTexts.push(scalarText(variable.value));
  }
  return needed;
}

function hasRestartRules(container: JsonMap | undefined): boolean {
  const policy = container?.restartPolicy ?? 'Never';
  return policy !== 'Never' || listAt(container, 'restartPolicyRules').length > 0;
}

/**
 * Whether the restart of a container counts against the job's `backoffLimit`. A training operator
 * also counts restarts under its `ExitCode` policy, though the pod then has `restartPolicy: Never`.
 */
function restartsCountAsFailures({ restartPolicy, mayRetry, runTimeLabelKeys }: Pod): boolean {
  const isTrainingOperatorPod = runTimeLabelKeys.includes(TRAINING_JOB_NAME);
  return restartPolicy !== 'Never' || (mayRetry && isTrainingOperatorPod);
}

/** Whether Kubernetes would default to this pull policy, so that it need not be written. */
function isDefaultPullPolicy(policy: string, image: string): boolean {
  const hasTagOrDigest = /[:@][^/]*$/.test(image);
  const isLatest = /:latest(?:@|$)/.test(image);
  return policy === 'IfNotPresent' && hasTagOrDigest && !isLatest;
}

/** Kubernetes' default grace period, if the pod asks for a shorter one. */
function raisedGracePeriod({ specFields }: Pod): number | undefined {
  const seconds = specFields.terminationGracePeriodSeconds;
  const isShort = typeof seconds === 'number' && seconds < DEFAULT_GRACE_SECONDS;
  return isShort ? DEFAULT_GRACE_SECONDS : undefined;
}
