/** Containers that a pod lists only to tune those that Istio's injector adds under the same names. */
import { asText, at, type Json, type JsonMap, listAt, mapAt } from '../text/json';

const INJECTED = ['istio-proxy', 'istio-init', 'istio-validation'];
/** A pod that has it was injected beforehand, so such containers are whole. */
const INJECTION_STATUS = 'sidecar.istio.io/status';

/** The image that stands for whichever the injector has. No node can pull it. */
export const AUTO_IMAGE = 'auto';

/** `pod` has a `metadata` and a `spec`. */
export function isOverride(container: Json, pod: JsonMap): boolean {
  const hasName = INJECTED.includes(asText(at(container, 'name')));
  return hasName && at(pod, 'metadata', 'annotations', INJECTION_STATUS) === undefined;
}

export function specWithoutOverrides(pod: JsonMap): JsonMap {
  const spec = { ...mapAt(pod, 'spec') };
  for (const field of ['initContainers', 'containers']) {
    const containers = listAt(spec, field);
    const own = containers.filter((container) => !isOverride(container, pod));
    if (own.length < containers.length) spec[field] = own;
  }
  return spec;
}
