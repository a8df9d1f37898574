/** Our collector: the one that Katib's pod webhook would add, under our script. */
import { openShiftIn } from '../../inventory/openshift';
import {
  collectorFlags,
  collectorName,
  METRICS_VOLUME,
  metricsLocation,
  NUMBERS_ONLY,
} from '../../katib/collector';
import { TRIAL_NAME_DEFINITION, TRIAL_NAME_VARIABLE } from '../../katib/command/words';
import { databaseOf } from '../../katib/database';
import {
  asText,
  at,
  freeName,
  isMap,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  stringAt,
} from '../../text/json';
import { TRAINING_JOB_NAME } from '../../katib/labels';
import { entrypointOf } from '../../workloads/container';
import type { Pod } from '../../workloads/pod';
import { soleOwner } from '../../workloads/templates';
import type { CollectorPlan, Handover } from '../plan';
import { reportingPods, type StockPod } from '../stock-pod';
import type { TemplateContext } from '../template-context';
import { lastCommandScript } from '../wrapper';
import { fittedResources, limitRangesIn } from './resources';
import { derivedSecurityContext, readingAnyFile, withUserIfNeeded } from './security-context';
import { reportSeconds } from './timeout';
import { PROCESS_FOLDER, sharedMountAt, STATE_FOLDER, suggestionVolumeOf } from './volumes';

const FILE_COLLECTOR = ['./file-metricscollector'];
const TERMINATION_LOG = '/dev/termination-log';
const KUBERNETES_GRACE_SECONDS = 30;
const FORMATS: Partial<Record<string, Handover['format']>> = {
  StdOut: 'output',
  File: 'file',
  TensorFlowEvent: 'events',
};

export function planCollector(
  stock: StockPod,
  context: TemplateContext,
  isWrapped: boolean,
): CollectorPlan {
  const { template, inventory, modes, setup, trialName, config } = context;
  const { pod, trainer } = stock;
  const owner = soleOwner(template);
  const format = FORMATS[owner?.collectorKind ?? ''];
  const wanted = owner && metricsLocation(owner);
  if (!owner || !trainer || !format || !wanted) throw new Error('This pod can have no collector');
  const isSidecar = modes.collector === 'native';
  const volumes = listAt(pod.specFields, 'volumes');
  const suggestion = isSidecar ? suggestionVolumeOf(owner, trialName.text, volumes) : undefined;
  const mounts = listAt(trainer.fields, 'volumeMounts').concat(suggestion?.mount ?? []);
  const taken = sharedMountAt(wanted.folder, mounts);
  // Output needs no file on a volume of the user's.
  const isMoved = taken !== undefined && format === 'output';
  const location = isMoved ? { path: `${STATE_FOLDER}/metrics.log`, folder: STATE_FOLDER } : wanted;
  const usersMount = isMoved ? undefined : taken;
  const stateFolder = taken ? STATE_FOLDER : wanted.folder;
  const name = isSidecar ? freeName(METRICS_VOLUME, volumes) : METRICS_VOLUME;
  const mount = { name, mountPath: stateFolder };
  const podContext = mapAt(pod.specFields, 'securityContext');
  const derived = derivedSecurityContext(mapAt(trainer.fields, 'securityContext'));
  const securityContext = withUserIfNeeded(
    config.collector.securityContext ?? readingAnyFile(derived, podContext),
    podContext,
    openShiftIn(inventory, owner.resource.namespace),
  );
  const isReadOnlyTensorFlow = format === 'events' && securityContext.readOnlyRootFilesystem;
  const needsProcessFolder = format !== 'events' && wanted.folder !== PROCESS_FOLDER;
  // One Custom collector serves every primary pod.
  const served = isSidecar ? [stock] : reportingPods(context.pods);
  const flags = collectorFlags(owner, {
    // Katib fills in no placeholder outside the template.
    trialName: isSidecar ? trialName.text : `$(${TRIAL_NAME_VARIABLE})`,
    dbManager: databaseOf(inventory, config).address,
    path: location.path,
  });
  if (format !== 'events' && !flags.some(([flag]) => flag === '-f'))
    flags.push(['-f', NUMBERS_ONLY]);
  return {
    name: collectorName(owner.collectorKind),
    image: setup.image,
    isImageAssumed: setup.isImageAssumed,
    imagePullPolicy: isImplied(setup.imagePullPolicy, setup.image)
      ? undefined
      : setup.imagePullPolicy,
    entrypoint: entrypointOf(setup.image, config)?.entrypoint ?? FILE_COLLECTOR,
    // Only stop rules need the objective's type.
    flags: flags.filter(([flag]) => flag !== '-o-type').map((pair) => pair.join('=')),
    env: [
      ...variablesFor(usersMount, trainer.env, !isSidecar),
      ...(isReadOnlyTensorFlow ? [{ name: 'TMPDIR', value: stateFolder }] : []),
    ],
    resources: fittedResources(setup.resources, {
      asked: config.collector.resources[owner.collectorKind],
      podSpec: isSidecar ? pod.specFields : undefined,
      budget: pod.specFields.resources,
      ranges: limitRangesIn(owner.resource.namespace, inventory),
    }),
    securityContext,
    mounts: [
      ...(isSidecar ? [mount] : []),
      ...(usersMount ? [usersMount] : []),
      ...(needsProcessFolder ? [{ name, mountPath: PROCESS_FOLDER }] : []),
    ],
    handover: {
      ...location,
      format,
      isSidecar,
      isWrapped,
      mayWiden: served.some((other) => lastCommandScript(other, context)),
      stateFolder,
      restartsInPlace: pod.restartPolicy !== 'Never',
      hasRestartRules: served.some((other) => hasRestartRules(other.trainer?.fields)),
      mayRestartSidecar: !countsRestarts(pod),
      timeoutSeconds: reportSeconds(template, config),
      messagePath: stringAt(trainer.fields, 'terminationMessagePath') ?? TERMINATION_LOG,
    },
    volumes: [...(suggestion ? [suggestion] : []), { volume: { name, emptyDir: {} }, mount }],
    source:
      taken || format === 'events'
        ? { kind: 'Directory', path: stateFolder }
        : { kind: 'File', path: wanted.path },
    graceSeconds: isWrapped ? undefined : raisedGrace(pod.specFields.terminationGracePeriodSeconds),
  };
}

function hasRestartRules(container: JsonMap | undefined): boolean {
  const policy = container?.restartPolicy ?? 'Never';
  return policy !== 'Never' || listAt(container, 'restartPolicyRules').length > 0;
}

/** A training operator counts a container's restarts under `ExitCode` too, though such a pod has `Never`. */
function countsRestarts({ restartPolicy, mayRetry, lateLabels }: Pod): boolean {
  return restartPolicy !== 'Never' || (mayRetry && lateLabels.includes(TRAINING_JOB_NAME));
}

/** Whether Kubernetes would choose that pull policy itself. */
function isImplied(policy: string, image: string): boolean {
  return policy === 'IfNotPresent' && /[:@][^/]*$/.test(image) && !/:latest(?:@|$)/.test(image);
}

/** The variables in a shared mount's subPathExpr have to mean the same in both containers. */
function variablesFor(mount: JsonMap | undefined, env: Json[], needsTrialName: boolean): JsonMap[] {
  const lacksTrialName = !env.some((variable) => at(variable, 'name') === TRIAL_NAME_VARIABLE);
  const variables = [...env, ...(lacksTrialName ? [TRIAL_NAME_DEFINITION] : [])].filter(isMap);
  // A value may refer to an earlier variable in turn.
  const texts = [asText(mount?.subPathExpr), needsTrialName ? `$(${TRIAL_NAME_VARIABLE})` : ''];
  const needed: JsonMap[] = [];
  for (const variable of variables.toReversed()) {
    if (!texts.some((text) => text.includes(`$(${asText(variable.name)})`))) continue;
    needed.unshift(variable);
    texts.push(asText(variable.value));
  }
  return needed;
}

/** With no wrapper, a sidecar reports in the grace period. */
function raisedGrace(present: Json | undefined): number | undefined {
  const isShort = typeof present === 'number' && present < KUBERNETES_GRACE_SECONDS;
  return isShort ? KUBERNETES_GRACE_SECONDS : undefined;
}
