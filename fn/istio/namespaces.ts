/** How Istio reads a namespace's labels, and which labels the config asks a namespace to have. */
import picomatch from 'picomatch/posix';
import type { Config, NamespaceRule } from '../config/config';
import { isAbsent, type JsonMap } from '../text/json';
import { memoize } from '../text/memoize';
import { ISTIO_DATAPLANE, ISTIO_INJECTION, ISTIO_REVISION } from './keys';
import { asksForSidecar, type PodMetadata, refusesSidecar } from './pods';

/** Changes to labels: a string sets a label, and null removes it. */
export type LabelChanges = Record<string, string | null>;

export const ISTIO_LABELS = [ISTIO_INJECTION, ISTIO_REVISION, ISTIO_DATAPLANE];

/** Whether Istio gives a sidecar by default to the pods in a namespace with these labels. */
export function injectsSidecars(labels: JsonMap): boolean {
  const injection = labels[ISTIO_INJECTION];
  return isAbsent(injection) ? !isAbsent(labels[ISTIO_REVISION]) : injection === 'enabled';
}

/** Whether a pod without a sidecar joins the ambient mesh. The pod's label overrides the namespace's. */
export function isAmbient(namespaceLabels: JsonMap, podLabels: JsonMap): boolean {
  return (podLabels[ISTIO_DATAPLANE] ?? namespaceLabels[ISTIO_DATAPLANE]) === 'ambient';
}

/** If a namespace sets `istio-injection` to anything but `enabled`, even a pod that asks for a sidecar gets none. */
export function forbidsSidecars(labels: JsonMap): boolean {
  return (labels[ISTIO_INJECTION] ?? 'enabled') !== 'enabled';
}

export type Dataplane = 'sidecar' | 'ambient' | 'none';

/** How a pod joins the mesh. A pod that gets a sidecar does not also join the ambient mesh. */
export function dataplaneOf(pod: PodMetadata, namespaceLabels: JsonMap): Dataplane {
  const isRequested = asksForSidecar(pod) || injectsSidecars(namespaceLabels);
  if (isRequested && !refusesSidecar(pod) && !forbidsSidecars(namespaceLabels)) return 'sidecar';
  return isAmbient(namespaceLabels, pod.labels) ? 'ambient' : 'none';
}

const compileGlob = memoize((glob) => picomatch(glob));

/** The entries of the config's `namespaces` whose glob matches a namespace. */
export function findNamespaceRules(namespace: string, { namespaces }: Config): NamespaceRule[] {
  return namespaces.filter(({ name }) => compileGlob(name)(namespace));
}

/**
 * The changes to a namespace's labels that make it follow the config's rules. Later rules win.
 *
 * Labels that would override the wanted ones are removed. In Istio, `istio-injection` overrides
 * `istio.io/rev` whatever its value, and a sidecar overrides ambient.
 */
export function istioLabelChanges(rules: readonly NamespaceRule[], current: JsonMap): LabelChanges {
  const lastRule = rules.findLast((rule) => rule.istio ?? rule.revision);
  if (!lastRule) return {};
  const { revision } = lastRule;
  const mode = rules.findLast((rule) => rule.istio)?.istio ?? 'enabled';
  if (mode === 'ambient') {
    // Ambient takes its revision from `istio.io/rev`. That label also asks for sidecars, so they
    // have to be turned off beside it.
    const disablesSidecars = revision !== undefined || current[ISTIO_INJECTION] === 'disabled';
    return {
      [ISTIO_DATAPLANE]: 'ambient',
      [ISTIO_INJECTION]: disablesSidecars ? 'disabled' : null,
      [ISTIO_REVISION]: revision ?? null,
    };
  }
  const changes: LabelChanges = {};
  if (current[ISTIO_DATAPLANE] === 'ambient') changes[ISTIO_DATAPLANE] = null;
  changes[ISTIO_INJECTION] = revision === undefined ? mode : null;
  changes[ISTIO_REVISION] = revision ?? null;
  return changes;
}
