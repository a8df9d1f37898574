/** What Istio makes of a pod's labels and annotations. */
import { asText, type JsonMap } from '../text/json';
import { ISTIO_DATAPLANE, ISTIO_INJECT, ISTIO_STATUS_PORT, STATUS_PORT } from './keys';

export interface PodMetadata {
  labels: JsonMap;
  annotations: JsonMap;
}

export const SIDECAR_LABELS = { [ISTIO_INJECT]: 'true' };
export const AMBIENT_LABELS = { [ISTIO_INJECT]: 'false', [ISTIO_DATAPLANE]: 'ambient' };
export const OPT_OUT_LABELS = { [ISTIO_INJECT]: 'false', [ISTIO_DATAPLANE]: 'none' };

/** Istio's label beats its annotation, and it takes any other value than these for a no. */
export function refusesSidecar({ labels, annotations }: PodMetadata): boolean {
  return !/^(?:|y|yes|true|on)$/i.test(asText(labels[ISTIO_INJECT] ?? annotations[ISTIO_INJECT]));
}

/** Only a label opts in. */
export function asksForSidecar({ labels }: PodMetadata): boolean {
  return asText(labels[ISTIO_INJECT]) === 'true';
}

export function refusesAmbient(pod: PodMetadata): boolean {
  const dataplane = pod.labels[ISTIO_DATAPLANE];
  return dataplane === 'none' || (dataplane !== 'ambient' && refusesSidecar(pod));
}

/** The port on which the proxy takes the request to quit. */
export function statusPortOf({ annotations }: PodMetadata): number {
  const port = Number(asText(annotations[ISTIO_STATUS_PORT]));
  return Number.isInteger(port) && port > 0 && port < 65536 ? port : STATUS_PORT;
}
