/** What an Istio mode means for one pod. */
import type { IstioMode } from '../config/config';
import { ISTIO_EXCLUDED_PORTS, ISTIO_INJECT, READY_PORT } from '../istio/keys';
import {
  AMBIENT_LABELS,
  asksForSidecar,
  OPT_OUT_LABELS,
  refusesAmbient,
  refusesSidecar,
  SIDECAR_LABELS,
  statusPortOf,
} from '../istio/pods';
import { EARLY_STOPPING_PORT } from '../katib/collector';
import { databasePort } from '../katib/install';
import { asText } from '../text/json';
import type { Pod } from '../workloads/pod';
import type { Decided } from './decided';
import type { MeshPlan, ProxySteps } from './plan';

interface Needs {
  /** It has a collector, ours or the webhook's. */
  reports: boolean;
  waitsForAll: boolean;
  isWrappable: boolean;
}

const LEFT_ALONE: MeshPlan = {
  proxy: 'none',
  isExempt: false,
  labels: {},
  dropsInjectAnnotation: false,
  nativeSidecar: undefined,
  mayBeClassic: false,
  bypassedPorts: [],
};

export function planMesh(
  pod: Pod,
  decided: Decided,
  needs: Needs,
): { mesh: MeshPlan; steps: ProxySteps } {
  const mode = decided.modes.istio;
  if (mode === 'disabled') return { mesh: { ...LEFT_ALONE, labels: OPT_OUT_LABELS }, steps: {} };
  if (staysOut(pod, mode, decided))
    return { mesh: { ...LEFT_ALONE, isExempt: mode !== 'ignore' }, steps: {} };
  if (mode === 'ambient') return { mesh: { ...LEFT_ALONE, labels: AMBIENT_LABELS }, steps: {} };
  if (mode === 'ignore')
    return {
      mesh: { ...LEFT_ALONE, proxy: asksForSidecar(pod) ? 'demanded' : 'inherited' },
      steps: {},
    };
  return withSidecar(pod, mode === 'wrap', decided, needs);
}

function staysOut(pod: Pod, mode: IstioMode, { template, config }: Decided): boolean {
  if (pod.spec && template.reader.get([...pod.spec, 'hostNetwork']) === true) return true;
  const optsOut = mode === 'ambient' ? refusesAmbient(pod) : refusesSidecar(pod);
  return optsOut && (mode === 'ignore' || !config.istio.overrideOptOut);
}

function withSidecar(
  pod: Pod,
  mayBeClassic: boolean,
  decided: Decided,
  { reports, waitsForAll, isWrappable }: Needs,
): { mesh: MeshPlan; steps: ProxySteps } {
  const { waitTimeoutSeconds: seconds, onTimeout } = decided.config.istio;
  const quits = (mayBeClassic || waitsForAll) && isWrappable && pod.restartPolicy !== 'Always';
  const optsIn = mayBeClassic || refusesSidecar(pod);
  const annotation = pod.annotations[ISTIO_INJECT];
  return {
    mesh: {
      proxy: mayBeClassic || asksForSidecar(pod) ? 'demanded' : 'expected',
      isExempt: false,
      labels: optsIn ? SIDECAR_LABELS : {},
      dropsInjectAnnotation: optsIn && annotation !== undefined && asText(annotation) !== 'true',
      nativeSidecar: mayBeClassic ? undefined : true,
      mayBeClassic,
      bypassedPorts: reports && (mayBeClassic || quits) ? reportingPorts(pod, decided) : [],
    },
    steps: {
      wait: mayBeClassic && isWrappable ? { port: READY_PORT, seconds, onTimeout } : undefined,
      quit: quits
        ? { port: statusPortOf(pod), onFailure: pod.restartPolicy === 'Never' }
        : undefined,
    },
  };
}

/** The collector reports after the proxy has quit, when only excluded ports still get out. */
function reportingPorts(pod: Pod, { template, config }: Decided): number[] {
  const stopsEarly = template.isShared || template.owners.some((owner) => owner.stopsEarly);
  const present = asText(pod.annotations[ISTIO_EXCLUDED_PORTS]).split(',').map(Number);
  const ports = new Set([databasePort(config), ...(stopsEarly ? [EARLY_STOPPING_PORT] : [])]);
  return [...ports].filter((port) => !present.includes(port));
}
