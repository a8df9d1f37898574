/**
 * Reads parts of a plan back from a kept Experiment's hydrated pods. Any release may have written
 * those pods, under a config that is no longer known.
 */
import type { Config, IstioMode } from '../../config/config';
import { exclusionsOf } from '../../istio/injector';
import {
  ISTIO_EXCLUDED_PORTS,
  ISTIO_NATIVE_SIDECAR,
  ISTIO_PROXY_CONFIG,
  READY_PORT,
} from '../../istio/keys';
import { isAmbient } from '../../istio/namespaces';
import { asksForSidecar, type PodMetadata, refusesSidecar, statusPortOf } from '../../istio/pods';
import { findDatabaseManager } from '../../katib/database';
import { optsOutOfWebhook } from '../../katib/labels';
import type { StrictReader } from '../../krm/strict-reader';
import { type JsonMap, scalarText, splitCommaList } from '../../text/json';
import type { Pod } from '../../workloads/pod';
import { NO_MESH } from '../mesh';
import type { MeshPlan, PodMode, ProxySteps, Reporter, Route } from '../plan';
import type { TemplateContext } from '../template-context';
import { type RecognisedWrapper, recogniseWrapper } from './generated-text';

export interface DeliveredPod {
  /** The pod as the Experiment's source has it. */
  source: Pod;
  /** The pod as it is delivered. */
  pod: Pod;
  /** The labels and annotations that hydration set. */
  added: PodMetadata;
  wrapper: RecognisedWrapper | undefined;
}

/** `reader` reads the hydrated Experiment. */
export function readDeliveredPod(source: Pod, pod: Pod, reader: StrictReader): DeliveredPod {
  return {
    source,
    pod,
    added: {
      labels: changedEntries(source.labels, pod.labels),
      annotations: changedEntries(source.annotations, pod.annotations),
    },
    wrapper: recogniseWrapper(pod.containers.map(({ path }) => reader.map(path))),
  };
}

function changedEntries(before: JsonMap, after: JsonMap): JsonMap {
  return Object.fromEntries(Object.entries(after).filter(([key, value]) => before[key] !== value));
}

/** The time limit is not read from the script: the current config's stands in for it. */
export function readProxySteps({ pod, wrapper }: DeliveredPod, config: Config): ProxySteps {
  const wait: ProxySteps['wait'] = {
    port: READY_PORT,
    seconds: config.istio.waitTimeoutSeconds,
    onTimeout: wrapper?.continuesWithoutProxy ? 'continue' : 'fail',
  };
  const quit = { port: statusPortOf(pod, undefined), onFailure: pod.restartPolicy === 'Never' };
  return {
    wait: wrapper?.waitsForProxy ? wait : undefined,
    quit: wrapper?.quitsProxy ? quit : undefined,
  };
}

/** The value of the setting `arguments` under which a command is read the way these pods run it. */
export function inferArgumentsSetting(
  pods: readonly DeliveredPod[],
  mode: PodMode,
): Config['arguments'] {
  const wrappers = pods.flatMap(({ wrapper }) => wrapper ?? []);
  if (wrappers.some(({ joinsArguments }) => joinsArguments)) return 'shell';
  if (mode !== 'webhook') return 'exact';
  // With no wrapper, Katib's webhook joins the arguments for a shell.
  if (wrappers.length === 0) return 'shell';
  return wrappers.some(({ protectsArguments }) => protectsArguments) ? 'exact' : 'auto';
}

/** The setting `entrypoints` for these pods. A wrapped command is written out even if the source left it to the image. */
export function inferEntrypoints(pods: readonly DeliveredPod[]): Config['entrypoints'] {
  const wrappers = pods.flatMap(({ wrapper }) => wrapper ?? []);
  return Object.fromEntries(wrappers.map(({ image, command }) => [image, { entrypoint: command }]));
}

/** The Istio mode that these pods were hydrated under, as far as they show it. */
export function inferIstioMode(pods: readonly DeliveredPod[]): IstioMode {
  const added = pods.map((pod) => pod.added);
  if (pods.some(({ wrapper }) => wrapper?.waitsForProxy)) return 'wrap';
  if (added.some(({ annotations }) => ISTIO_NATIVE_SIDECAR in annotations)) return 'native';
  if (added.some(asksForSidecar)) return 'wrap';
  if (added.some(({ labels }) => isAmbient({}, labels))) return 'ambient';
  return added.some(refusesSidecar) ? 'disabled' : 'ignore';
}

/**
 * `context.modes.istio` is the mode that the pods show. If they show none, the mode in the current
 * config, `configuredMode`, says which sort of proxy the mesh gives them.
 */
export function readMeshPlan(
  delivered: DeliveredPod,
  reporter: Reporter | undefined,
  configuredMode: IstioMode,
  context: TemplateContext,
): MeshPlan {
  const { pod, added } = delivered;
  const { modes, policy } = context;
  const base = { ...NO_MESH, labels: added.labels };
  if (pod.specFields.hostNetwork === true || refusesSidecar(pod)) {
    return { ...base, route: reporter ? 'direct' : undefined };
  }

  const mode = modes.istio === 'ignore' ? configuredMode : modes.istio;
  let proxy: MeshPlan['proxy'] = 'inherited';
  if (asksForSidecar(pod)) proxy = 'demanded';
  else if (mode === 'native' || mode === 'wrap') proxy = 'expected';

  // A pipeline's operator stops a classic proxy, so assuming one would clear a step's finding. A
  // setting alone must not do that, so for a step only the mode that the pods show counts.
  const isClassicByDefault = pod.isStep ? modes.istio === 'wrap' : mode === 'wrap';
  const nativeAnnotation = scalarText(pod.annotations[ISTIO_NATIVE_SIDECAR]);
  const asksForClassic = nativeAnnotation === 'false';
  // Hydration sets the proxy's config only to hold the trainer until a classic proxy is ready.
  const holdsTrainer = ISTIO_PROXY_CONFIG in added.annotations;
  const isClassic =
    holdsTrainer || asksForClassic || (isClassicByDefault && nativeAnnotation === '');
  // The policy recognises a trial's pod by a label that Katib's webhook adds.
  const policyHandlesProxy = policy !== undefined && !optsOutOfWebhook(pod.labels);
  return {
    ...base,
    proxy,
    nativeSidecar: nativeAnnotation === '' ? undefined : nativeAnnotation === 'true',
    mayBeClassic: isClassic && !policyHandlesProxy,
    route: reporter && readRoute(pod, reporter, context),
  };
}

function readRoute(
  pod: Pod,
  reporter: Reporter,
  { inventory, config, policy }: TemplateContext,
): Route {
  if (reporter === 'policy' && policy?.reportsDirectly) return 'direct';
  const excludedPorts = splitCommaList(
    exclusionsOf(pod.annotations, ISTIO_EXCLUDED_PORTS, inventory),
  );
  return excludedPorts.includes(String(findDatabaseManager(inventory, config).port))
    ? 'direct'
    : 'mesh';
}
