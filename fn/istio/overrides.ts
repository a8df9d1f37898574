/**
 * A pod may list a container named `istio-proxy`, `istio-init` or `istio-validation` only to change
 * the settings of the one that Istio's injector adds. Such an override is not a container of its own.
 */
import { type Json, type JsonMap, listAt, mapAt, scalarText, valueAt } from '../text/json';
import { ISTIO_STATUS, PROXY_CONTAINER } from './keys';

const INJECTED_CONTAINERS = [PROXY_CONTAINER, 'istio-init', 'istio-validation'];

/** In an override, this image means the injector's own image. No node can pull it. */
export const AUTO_IMAGE = 'auto';

/** Whether a container is an override. `pod` is the pod or pod template that lists it. */
export function isIstioOverride(container: Json, pod: JsonMap): boolean {
  if (!INJECTED_CONTAINERS.includes(scalarText(valueAt(container, 'name')))) return false;
  // In a pod that was injected beforehand, a container with such a name is the real one.
  const isAlreadyInjected = valueAt(pod, 'metadata', 'annotations', ISTIO_STATUS) !== undefined;
  return !isAlreadyInjected;
}

export function specWithoutIstioOverrides(pod: JsonMap): JsonMap {
  const spec = { ...mapAt(pod, 'spec') };
  for (const field of ['initContainers', 'containers']) {
    const containers = listAt(spec, field);
    const remaining = containers.filter((container) => !isIstioOverride(container, pod));
    if (remaining.length < containers.length) spec[field] = remaining;
  }
  return spec;
}
