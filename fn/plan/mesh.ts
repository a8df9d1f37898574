/**
 * Plans one pod's place in the mesh: whether it has a proxy and of which sort, which ports bypass the
 * proxy, and whether the wrapper waits for the proxy and quits it. A native proxy is a native sidecar.
 * A classic proxy is a regular container, which keeps the pod running until something quits it.
 */
import type { IstioMode } from '../config/config';
import { exclusionsOf } from '../istio/injector';
import {
  ISTIO_EXCLUDED_PORTS,
  ISTIO_INJECT,
  ISTIO_NATIVE_SIDECAR,
  READY_PORT,
} from '../istio/keys';
import {
  AMBIENT_LABELS,
  asksForSidecar,
  capturesDns,
  hasCustomInjectionTemplate,
  hasMisspeltOptOut,
  NO_SIDECAR_LABELS,
  OPT_OUT_LABELS,
  refusesAmbient,
  refusesSidecar,
  SIDECAR_LABELS,
  statusPortOf,
} from '../istio/pods';
import { meshConfigIn } from '../istio/policies';
import { EARLY_STOPPING_PORT } from '../katib/collector';
import { findDatabaseManager } from '../katib/database';
import { listAt, scalarText } from '../text/json';
import type { Pod } from '../workloads/pod';
import type { TemplateContext } from './template-context';
import type { MeshPlan, ProxySteps, Reporter, Route } from './plan';
import { preferredRoute } from './route';

const DNS_PORT = 53;

/** What the rest of a pod's plan has already decided. */
interface PodFacts {
  reporter: Reporter | undefined;
  /** The collector waits for every process in the pod to end, the proxy among them. */
  waitsForAll: boolean;
  isWrappable: boolean;
  /** The pod has native sidecars or injected helpers, which start before its regular containers. */
  hasSidecars: boolean;
  /** The user's own command quits the proxy. */
  commandQuitsProxy: boolean;
}

/** The plan for a pod that has no proxy and needs no edit. */
export const NO_MESH: MeshPlan = {
  proxy: 'none',
  isExempt: false,
  labels: {},
  dropsInjectAnnotation: false,
  nativeSidecar: undefined,
  mayBeClassic: false,
  excludedPorts: undefined,
  route: undefined,
};

interface MeshAndSteps {
  mesh: MeshPlan;
  /** What the wrapper has to do about the proxy. */
  steps: ProxySteps;
}

export function planMesh(pod: Pod, context: TemplateContext, facts: PodFacts): MeshAndSteps {
  const mode = context.modes.istio;
  const outside: MeshPlan = { ...NO_MESH, route: facts.reporter ? 'direct' : undefined };
  if (mode === 'disabled') return { mesh: { ...outside, labels: OPT_OUT_LABELS }, steps: {} };
  if (staysOutOfMesh(pod, mode, context)) {
    const isExempt = mode !== 'ignore';
    const correctsOptOut = isExempt && hasMisspeltOptOut(pod) && !context.policy;
    const labels = correctsOptOut ? NO_SIDECAR_LABELS : {};
    return { mesh: { ...outside, isExempt, labels }, steps: {} };
  }
  if (mode === 'ambient') return { mesh: { ...NO_MESH, labels: AMBIENT_LABELS }, steps: {} };
  if (mode === 'ignore') {
    const proxy = asksForSidecar(pod) ? 'demanded' : 'inherited';
    return { mesh: { ...NO_MESH, proxy }, steps: {} };
  }
  return planWithProxy(pod, context, facts);
}

function staysOutOfMesh(pod: Pod, mode: IstioMode, { config }: TemplateContext): boolean {
  if (pod.specFields.hostNetwork === true) return true;
  const optsOut = mode === 'ambient' ? refusesAmbient(pod) : refusesSidecar(pod);
  const overridesOptOut = config.istio.overrideOptOut && mode !== 'ignore';
  return optsOut && !overridesOptOut;
}

/** Plans a pod under the Istio modes `native` and `wrap`. */
function planWithProxy(pod: Pod, context: TemplateContext, facts: PodFacts): MeshAndSteps {
  const { inventory, config } = context;
  const isWrapMode = context.modes.istio === 'wrap';
  const isLeftToPolicy = context.policy !== undefined;
  // Such a pod takes whichever sort of proxy the mesh injects by default, so it must cope with a classic one.
  const takesAnyProxy = !isLeftToPolicy && (isWrapMode || nativeProxyWouldBreak(pod, facts));
  // In a pipeline's step, the operator stops the proxy.
  const wrapperManagesProxy = takesAnyProxy && facts.isWrappable && !pod.isStep;
  const { quitsProxy, route, bypassPorts, mustBeClassic } = isLeftToPolicy
    ? planEndingUnderPolicy(pod, context, facts)
    : planEnding(pod, context, { ...facts, wrapperManagesProxy });

  let nativeSidecar: boolean | undefined;
  if (mustBeClassic) nativeSidecar = false;
  else if (!takesAnyProxy && !isLeftToPolicy) nativeSidecar = true;

  // A pod that refuses a sidecar gets here only under `istio.overrideOptOut`.
  const addsInjectLabel = isWrapMode || refusesSidecar(pod);
  const injectAnnotation = pod.annotations[ISTIO_INJECT];
  const annotationRefuses =
    injectAnnotation !== undefined && scalarText(injectAnnotation) !== 'true';

  const exclusions = exclusionsOf(pod.annotations, ISTIO_EXCLUDED_PORTS, inventory);
  const isDatabaseExcluded = portsIn(exclusions).includes(
    findDatabaseManager(inventory, config).port,
  );

  const { waitTimeoutSeconds: seconds, onTimeout } = config.istio;
  const quitPort = statusPortOf(pod, meshConfigIn(inventory));
  // Outside `wrap` mode the pod may get no proxy at all, so holding the trainer back is left to Istio.
  const waitsForProxy = wrapperManagesProxy && isWrapMode;
  return {
    mesh: {
      ...NO_MESH,
      proxy: isWrapMode || asksForSidecar(pod) ? 'demanded' : 'expected',
      labels: addsInjectLabel ? SIDECAR_LABELS : {},
      dropsInjectAnnotation: addsInjectLabel && annotationRefuses,
      nativeSidecar,
      mayBeClassic: takesAnyProxy || mustBeClassic,
      excludedPorts: extendPortList(exclusions, bypassPorts),
      route: route && isDatabaseExcluded ? 'direct' : route,
    },
    steps: {
      wait: waitsForProxy ? { port: READY_PORT, seconds, onTimeout } : undefined,
      quit: quitsProxy ? { port: quitPort, onFailure: pod.restartPolicy === 'Never' } : undefined,
    },
  };
}

function portsIn(commaList: string): number[] {
  return commaList.split(',').map(Number);
}

/** The comma list with the ports that it lacks appended, or undefined if it lacks none. */
function extendPortList(commaList: string, ports: readonly number[]): string | undefined {
  const listed = portsIn(commaList);
  const missing = [...new Set(ports)].filter((port) => !listed.includes(port)).join(',');
  if (missing === '') return undefined;
  return commaList.trim() === '' ? missing : `${commaList},${missing}`;
}

/** Whether asking for a native proxy would break a pod that works with the mesh's default proxy. */
function nativeProxyWouldBreak(pod: Pod, { commandQuitsProxy }: PodFacts): boolean {
  if (pod.annotations[ISTIO_NATIVE_SIDECAR] === 'true') return false;
  // The kubelet restarts a native proxy that was quit, and under OnFailure that counts as a failure.
  const quitCountsAsFailure = commandQuitsProxy && pod.restartPolicy === 'OnFailure';
  return hasCustomInjectionTemplate(pod) || quitCountsAsFailure;
}

/** How a pod with a proxy reports and ends. */
interface Ending {
  /** The wrapper quits the proxy once the trainer has ended. */
  quitsProxy: boolean;
  route: Route | undefined;
  /** The outbound ports that have to bypass the proxy. */
  bypassPorts: number[];
  mustBeClassic: boolean;
}

/** With `wrapperManagesProxy`, the wrapper is to quit the proxy whatever the collector needs. */
function planEnding(
  pod: Pod,
  context: TemplateContext,
  facts: PodFacts & { wrapperManagesProxy: boolean },
): Ending {
  const { inventory, config } = context;
  const { reporter, waitsForAll, wrapperManagesProxy } = facts;
  const preferred = reporter && preferredRoute(pod, { reporter, waitsForAll }, context);
  const canQuit = facts.isWrappable && pod.restartPolicy !== 'Always';
  const collectorNeedsQuit = waitsForAll && preferred !== 'mesh';
  const quitsProxy = canQuit && (wrapperManagesProxy || collectorNeedsQuit);

  // Once the proxy has quit, only excluded ports get out. Katib's own collector reports after the
  // wrapper's quit. The hydrated collector reports before that, but after a quit in the user's command.
  const reportsAfterWrapperQuit = quitsProxy && reporter === 'other';
  const reportsAfterCommandQuit =
    facts.commandQuitsProxy && wrapperManagesProxy && reporter === 'ours';
  const reportsAfterQuit = reportsAfterWrapperQuit || reportsAfterCommandQuit;
  const route = reportsAfterQuit ? 'direct' : preferred;

  const bypassPorts: number[] = [];
  if (route === 'direct') bypassPorts.push(findDatabaseManager(inventory, config).port);
  if (reporter === 'other') bypassPorts.push(...earlyStoppingPorts(context));
  if (reportsAfterQuit && capturesDns(pod, meshConfigIn(inventory))) bypassPorts.push(DNS_PORT);

  // The kubelet would restart a native proxy that has quit, and that counts against the job's
  // backoffLimit. But a classic proxy starts after the init containers, which may need the network.
  const quitCountsAsFailure = quitsProxy && pod.restartPolicy === 'OnFailure';
  const hasEarlyContainers =
    listAt(pod.specFields, 'initContainers').length > 0 || facts.hasSidecars;
  const mustBeClassic = quitCountsAsFailure && (wrapperManagesProxy || !hasEarlyContainers);
  return { quitsProxy, route, bypassPorts, mustBeClassic };
}

/** The policy handles the proxy. The template excludes ports only if the report must be direct and the policy's is not. */
function planEndingUnderPolicy(pod: Pod, context: TemplateContext, { reporter }: PodFacts): Ending {
  const { inventory, config, policy } = context;
  const ending = { quitsProxy: false, bypassPorts: [], mustBeClassic: false };
  if (reporter === 'policy' && policy?.reportsDirectly) return { ...ending, route: 'direct' };
  const route = reporter && preferredRoute(pod, { reporter, waitsForAll: false }, context);
  if (route !== 'direct') return { ...ending, route };
  const bypassPorts = [findDatabaseManager(inventory, config).port, ...earlyStoppingPorts(context)];
  return { ...ending, route, bypassPorts };
}

/** Katib's early-stopping service never has a proxy, so calls to it may always bypass the mesh. */
function earlyStoppingPorts({ template }: TemplateContext): number[] {
  const mayStopEarly = template.isShared || template.owners.some((owner) => owner.stopsEarly);
  return mayStopEarly ? [EARLY_STOPPING_PORT] : [];
}
