/** How Istio reads a pod's labels and annotations. */
import { embeddedMap } from '../text/embedded';
import { type JsonMap, scalarText, splitCommaList, valueAt } from '../text/json';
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

/** The value of `sidecar.istio.io/inject`. If a pod has both the label and the annotation, Istio reads the label. */
const injectValue = ({ labels, annotations }: PodMetadata) =>
  scalarText(labels[ISTIO_INJECT] ?? annotations[ISTIO_INJECT]);

/** Whether a pod opts out of a sidecar. Before 1.27, Istio reads any value but an empty one or a form of "yes" as an opt-out. */
export function refusesSidecar(pod: PodMetadata): boolean {
  return !/^(?:|y|yes|true|on)$/i.test(injectValue(pod));
}

/** Whether a pod opts out with another value than `false`, such as `no`. From 1.27, Istio ignores such a value. */
export function hasMisspeltOptOut(pod: PodMetadata): boolean {
  return refusesSidecar(pod) && injectValue(pod) !== 'false';
}

/** Whether a pod opts in to a sidecar, by the inject label or a revision label. An annotation cannot opt in. */
export function asksForSidecar({ labels }: PodMetadata): boolean {
  return scalarText(labels[ISTIO_INJECT]) === 'true' || scalarText(labels[ISTIO_REVISION]) !== '';
}

/**
 * Whether a pod asks for another injection template than Istio's `sidecar`. Such a template may list
 * the proxy under `containers`. A native proxy is an init container, so the pod would then have two.
 */
export function hasCustomInjectionTemplate({ annotations }: PodMetadata): boolean {
  return splitCommaList(scalarText(annotations[ISTIO_TEMPLATES])).some(
    (name) => name !== 'sidecar',
  );
}

/** Whether a pod opts out of the ambient mesh. An opt-out of sidecars is taken for one, unless the pod asks for ambient. */
export function refusesAmbient(pod: PodMetadata): boolean {
  const dataplane = pod.labels[ISTIO_DATAPLANE];
  return dataplane === 'none' || (dataplane !== 'ambient' && refusesSidecar(pod));
}

/** A field of the proxy's config, from the pod's annotation or else from the mesh's default. */
function proxySetting(
  { annotations }: PodMetadata,
  mesh: JsonMap | undefined,
  ...path: string[]
): string {
  const podConfig = embeddedMap(scalarText(annotations[ISTIO_PROXY_CONFIG]));
  return scalarText(valueAt(podConfig, ...path) ?? valueAt(mesh, 'defaultConfig', ...path));
}

/** The port on which the proxy takes the request to quit. `mesh` is Istio's MeshConfig, if the input has it. */
export function statusPortOf(pod: PodMetadata, mesh: JsonMap | undefined): number {
  const given = [
    scalarText(pod.annotations[ISTIO_STATUS_PORT]),
    proxySetting(pod, mesh, 'statusPort'),
  ];
  const isValidPort = (port: number) => Number.isInteger(port) && port > 0 && port < 65536;
  return given.map(Number).find(isValidPort) ?? STATUS_PORT;
}

/** Whether the proxy answers the pod's DNS queries, which then fail once it has quit. */
export function capturesDns(pod: PodMetadata, mesh: JsonMap | undefined): boolean {
  return proxySetting(pod, mesh, 'proxyMetadata', 'ISTIO_META_DNS_CAPTURE') === 'true';
}
