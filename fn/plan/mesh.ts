/** What an Istio mode means for one pod. */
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
  hasCustomTemplate,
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
import { databaseOf } from '../katib/database';
import { asText, listAt } from '../text/json';
import type { Pod } from '../workloads/pod';
import type { TemplateContext } from './template-context';
import type { MeshPlan, ProxySteps, Reporter } from './plan';
import { wantedRoute } from './route';

const DNS_PORT = 53;

interface Needs {
  reporter: Reporter | undefined;
  waitsForAll: boolean;
  isWrappable: boolean;
  hasSidecars: boolean;
  /** The user's own command quits the proxy. */
  quitsByItself: boolean;
}

const LEFT_ALONE: MeshPlan = {
  proxy: 'none',
  isExempt: false,
  labels: {},
  dropsInjectAnnotation: false,
  nativeSidecar: undefined,
  mayBeClassic: false,
  excludedPorts: undefined,
  route: undefined,
};

interface Joined {
  mesh: MeshPlan;
  steps: ProxySteps;
}

export function planMesh(pod: Pod, context: TemplateContext, needs: Needs): Joined {
  const mode = context.modes.istio;
  const outside = { ...LEFT_ALONE, route: needs.reporter && ('direct' as const) };
  if (mode === 'disabled') return { mesh: { ...outside, labels: OPT_OUT_LABELS }, steps: {} };
  if (staysOut(pod, mode, context)) {
    const isExempt = mode !== 'ignore';
    const labels = isExempt && hasMisspeltOptOut(pod) && !context.policy ? NO_SIDECAR_LABELS : {};
    return { mesh: { ...outside, isExempt, labels }, steps: {} };
  }
  if (mode === 'ambient') return { mesh: { ...LEFT_ALONE, labels: AMBIENT_LABELS }, steps: {} };
  const proxy = asksForSidecar(pod) ? 'demanded' : 'inherited';
  if (mode === 'ignore') return { mesh: { ...LEFT_ALONE, proxy }, steps: {} };
  return withSidecar(pod, context, needs);
}

function staysOut(pod: Pod, mode: IstioMode, { config }: TemplateContext): boolean {
  if (pod.specFields.hostNetwork === true) return true;
  const optsOut = mode === 'ambient' ? refusesAmbient(pod) : refusesSidecar(pod);
  return optsOut && (mode === 'ignore' || !config.istio.overrideOptOut);
}

function withSidecar(pod: Pod, context: TemplateContext, needs: Needs): Joined {
  const isWrapMode = context.modes.istio === 'wrap';
  const { inventory, config } = context;
  const { waitTimeoutSeconds: seconds, onTimeout } = config.istio;
  const isLeftToPolicy = context.policy !== undefined;
  const takesAnyProxy = !isLeftToPolicy && (isWrapMode || mustNotAskForNative(pod, needs));
  const runsProxy = takesAnyProxy && needs.isWrappable && !pod.isStep;
  const { quits, route, ports, mustBeClassic } = isLeftToPolicy
    ? endingUnderPolicy(pod, context, needs)
    : ending(pod, context, needs, runsProxy);
  const asksForNative = takesAnyProxy || isLeftToPolicy ? undefined : true;
  const optsIn = isWrapMode || refusesSidecar(pod);
  const annotation = pod.annotations[ISTIO_INJECT];
  const written = exclusionsOf(pod.annotations, ISTIO_EXCLUDED_PORTS, inventory);
  const present = written.split(',').map(Number);
  const missing = [...new Set(ports)].filter((port) => !present.includes(port));
  const isExcluded = present.includes(databaseOf(inventory, config).port);
  const excluded = [...(written.trim() ? [written] : []), ...missing].join(',');
  const port = statusPortOf(pod, meshConfigIn(inventory));
  return {
    mesh: {
      ...LEFT_ALONE,
      proxy: isWrapMode || asksForSidecar(pod) ? 'demanded' : 'expected',
      labels: optsIn ? SIDECAR_LABELS : {},
      dropsInjectAnnotation: optsIn && annotation !== undefined && asText(annotation) !== 'true',
      nativeSidecar: mustBeClassic ? false : asksForNative,
      mayBeClassic: takesAnyProxy || mustBeClassic,
      excludedPorts: missing.length > 0 ? excluded : undefined,
      route: route && isExcluded ? 'direct' : route,
    },
    steps: {
      // Without `wrap` the pod may have no proxy to wait for, so it is left to Istio to hold it.
      wait: runsProxy && isWrapMode ? { port: READY_PORT, seconds, onTimeout } : undefined,
      quit: quits ? { port, onFailure: pod.restartPolicy === 'Never' } : undefined,
    },
  };
}

/** Where a native proxy would break a pod that works with the mesh's default. */
function mustNotAskForNative(pod: Pod, { quitsByItself }: Needs): boolean {
  if (pod.annotations[ISTIO_NATIVE_SIDECAR] === 'true') return false;
  return hasCustomTemplate(pod) || (quitsByItself && pod.restartPolicy === 'OnFailure');
}

/**
 * How a pod with a proxy reports and ends, and the outbound ports that pass the proxy by. With
 * `runsProxy`, the command is to wait for the proxy and quit it, whatever its collector needs.
 */
function ending(pod: Pod, context: TemplateContext, needs: Needs, runsProxy: boolean) {
  const { reporter, waitsForAll, isWrappable, hasSidecars } = needs;
  const canQuit = isWrappable && pod.restartPolicy !== 'Always';
  const wanted = reporter && wantedRoute(pod, reporter, waitsForAll, context);
  const quits = canQuit && (runsProxy || (waitsForAll && wanted !== 'mesh'));
  // Our collector reports before the wrapper's quit, but not before the command's. After a quit, only excluded ports get out.
  const reportsAfterQuit =
    (quits && reporter === 'other') || (needs.quitsByItself && runsProxy && reporter === 'ours');
  const route = reportsAfterQuit ? 'direct' : wanted;
  const needsDns = reportsAfterQuit && capturesDns(pod, meshConfigIn(context.inventory));
  const startsEarly = listAt(pod.specFields, 'initContainers').length > 0 || hasSidecars;
  return {
    quits,
    route,
    ports: [
      ...(route === 'direct' ? [databaseOf(context.inventory, context.config).port] : []),
      ...(reporter === 'other' ? earlyStoppingPorts(context) : []),
      ...(needsDns ? [DNS_PORT] : []),
    ],
    // The kubelet would restart a native proxy, and that counts against the job's backoffLimit.
    // But a classic one starts after the init containers, which may need the network.
    mustBeClassic: quits && pod.restartPolicy === 'OnFailure' && (runsProxy || !startsEarly),
  };
}

/** The policy sees to the proxy. The template names ports only if the policy's own route would not arrive. */
function endingUnderPolicy(pod: Pod, context: TemplateContext, { reporter }: Needs) {
  const isDirectAlready = reporter === 'policy' && context.policy?.reportsDirectly === true;
  const wanted = reporter && wantedRoute(pod, reporter, false, context);
  const ports = [
    databaseOf(context.inventory, context.config).port,
    ...earlyStoppingPorts(context),
  ];
  return {
    quits: false,
    route: isDirectAlready ? ('direct' as const) : wanted,
    ports: wanted === 'direct' && !isDirectAlready ? ports : [],
    mustBeClassic: false,
  };
}

/** That service never has a proxy. */
function earlyStoppingPorts({ template }: TemplateContext): number[] {
  const stopsEarly = template.isShared || template.owners.some((owner) => owner.stopsEarly);
  return stopsEarly ? [EARLY_STOPPING_PORT] : [];
}
