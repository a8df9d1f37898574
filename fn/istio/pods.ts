/** What Istio makes of a pod's labels and annotations. */
import { embeddedMap } from '../text/embedded';
import { asText, at, commaList, type JsonMap } from '../text/json';
import {
  ISTIO_DATAPLANE,
  ISTIO_INJECT,
  ISTIO_PROXY_CONFIG,
  ISTIO_REVISION,
  ISTIO_STATUS_PORT,
  ISTIO_TEMPLATES,
  STATUS_PORT,
} from './keys';

export interface PodMetadata {
  labels: JsonMap;
  annotations: JsonMap;
}

export const SIDECAR_LABELS = { [ISTIO_INJECT]: 'true' };
export const NO_SIDECAR_LABELS = { [ISTIO_INJECT]: 'false' };
export const AMBIENT_LABELS = { ...NO_SIDECAR_LABELS, [ISTIO_DATAPLANE]: 'ambient' };
export const OPT_OUT_LABELS = { ...NO_SIDECAR_LABELS, [ISTIO_DATAPLANE]: 'none' };

/** Istio's label beats its annotation. */
const injectValue = ({ labels, annotations }: PodMetadata) =>
  asText(labels[ISTIO_INJECT] ?? annotations[ISTIO_INJECT]);

/** Before 1.27, Istio takes any other value than these for a no. */
export function refusesSidecar(pod: PodMetadata): boolean {
  return !/^(?:|y|yes|true|on)$/i.test(injectValue(pod));
}

/** From 1.27 it ignores any other no than `false`. */
export function hasMisspeltOptOut(pod: PodMetadata): boolean {
  return refusesSidecar(pod) && injectValue(pod) !== 'false';
}

/** Only a label opts in. One that names a revision does too. */
export function asksForSidecar({ labels }: PodMetadata): boolean {
  return asText(labels[ISTIO_INJECT]) === 'true' || asText(labels[ISTIO_REVISION]) !== '';
}

/** A template of the user's may name the proxy among the containers, and a native one would then be there twice. */
export function hasCustomTemplate({ annotations }: PodMetadata): boolean {
  return commaList(asText(annotations[ISTIO_TEMPLATES])).some((name) => name !== 'sidecar');
}

export function refusesAmbient(pod: PodMetadata): boolean {
  const dataplane = pod.labels[ISTIO_DATAPLANE];
  return dataplane === 'none' || (dataplane !== 'ambient' && refusesSidecar(pod));
}

/** A field of the proxy's config: the pod's annotation beats the mesh's default. */
function proxySetting(
  { annotations }: PodMetadata,
  mesh: JsonMap | undefined,
  ...path: string[]
): string {
  const own = embeddedMap(asText(annotations[ISTIO_PROXY_CONFIG]));
  return asText(at(own, ...path) ?? at(mesh, 'defaultConfig', ...path));
}

/** The port on which the proxy takes the request to quit. */
export function statusPortOf(pod: PodMetadata, mesh: JsonMap | undefined): number {
  const given = [asText(pod.annotations[ISTIO_STATUS_PORT]), proxySetting(pod, mesh, 'statusPort')];
  return (
    given.map(Number).find((port) => Number.isInteger(port) && port > 0 && port < 65536) ??
    STATUS_PORT
  );
}

/** Whether the proxy answers the pod's DNS queries, which then fail once it has quit. */
export function capturesDns(pod: PodMetadata, mesh: JsonMap | undefined): boolean {
  return proxySetting(pod, mesh, 'proxyMetadata', 'ISTIO_META_DNS_CAPTURE') === 'true';
}
