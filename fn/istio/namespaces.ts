/** What Istio makes of a namespace's labels. */
import picomatch from 'picomatch/posix';
import type { Config, NamespaceRule } from '../config/config';
import { isAbsent, type JsonMap } from '../text/json';
import { memoize } from '../text/memoize';
import { ISTIO_DATAPLANE, ISTIO_INJECTION, ISTIO_REVISION } from './keys';
import { asksForSidecar, type PodMetadata, refusesSidecar } from './pods';

/** The labels to set, and with null those to remove. */
export type Labels = Record<string, string | null>;

export const ISTIO_LABELS = [ISTIO_INJECTION, ISTIO_REVISION, ISTIO_DATAPLANE];

/** Whether a namespace with these labels has sidecars injected into pods that do not ask. */
export function injectsSidecars(labels: JsonMap): boolean {
  const injection = labels[ISTIO_INJECTION];
  return isAbsent(injection) ? !isAbsent(labels[ISTIO_REVISION]) : injection === 'enabled';
}

/** Whether a pod without a sidecar joins the ambient mesh. Its own label beats its namespace's. */
export function isAmbient(ofNamespace: JsonMap, ofPod: JsonMap): boolean {
  return (ofPod[ISTIO_DATAPLANE] ?? ofNamespace[ISTIO_DATAPLANE]) === 'ambient';
}

/** Any other value than `enabled` beats a pod's opt-in. */
export function forbidsSidecars(labels: JsonMap): boolean {
  return (labels[ISTIO_INJECTION] ?? 'enabled') !== 'enabled';
}

export type Dataplane = 'sidecar' | 'ambient' | 'none';

/** How a pod in a namespace with these labels joins the mesh. A sidecar beats ambient. */
export function dataplaneOf(pod: PodMetadata, labels: JsonMap): Dataplane {
  const isAsked = asksForSidecar(pod) || injectsSidecars(labels);
  if (isAsked && !refusesSidecar(pod) && !forbidsSidecars(labels)) return 'sidecar';
  return isAmbient(labels, pod.labels) ? 'ambient' : 'none';
}

const matcherOf = memoize((glob) => picomatch(glob));

export function rulesFor(namespace: string, { namespaces }: Config): NamespaceRule[] {
  return namespaces.filter(({ name }) => matcherOf(name)(namespace));
}

/** `istio-injection` beats `istio.io/rev` whatever its value, and a sidecar beats ambient. */
export function istioLabels(rules: readonly NamespaceRule[], present: JsonMap): Labels {
  const last = rules.findLast((rule) => rule.istio ?? rule.revision);
  const mode = rules.findLast((rule) => rule.istio)?.istio ?? 'enabled';
  const revision = last?.revision;
  if (!last) return {};
  if (mode === 'ambient') {
    // Ambient takes its revision from the same label that asks for sidecars.
    const injection =
      revision !== undefined || present[ISTIO_INJECTION] === 'disabled' ? 'disabled' : null;
    return {
      [ISTIO_DATAPLANE]: 'ambient',
      [ISTIO_INJECTION]: injection,
      [ISTIO_REVISION]: revision ?? null,
    };
  }
  const leaveAmbient: Labels =
    present[ISTIO_DATAPLANE] === 'ambient' ? { [ISTIO_DATAPLANE]: null } : {};
  if (revision !== undefined)
    return { ...leaveAmbient, [ISTIO_INJECTION]: null, [ISTIO_REVISION]: revision };
  return { ...leaveAmbient, [ISTIO_INJECTION]: mode, [ISTIO_REVISION]: null };
}
