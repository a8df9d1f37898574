/** Containers that cannot start because of the pod's proxy, or because the pod has none. */
import { finding } from '../../findings/finding';
import { exclusionsOf, usesCni } from '../../istio/injector';
import { ISTIO_EXCLUDED_PORTS, ISTIO_NATIVE_SIDECAR } from '../../istio/keys';
import { AUTO_IMAGE, isIstioOverride } from '../../istio/overrides';
import { helpersStartingBeforeProxy } from '../../plan/helpers';
import { scalarText, splitCommaList } from '../../text/json';
import { containersOf } from '../../workloads/pod';
import { checkEachPod, type PodRule } from '../trial-pods';

/** A container with the image `auto` only overrides fields of the proxy, so it needs a proxy to be injected. */
const overridesWithoutProxy: PodRule = function* ({ pod, mesh, trial, place }) {
  if (mesh.proxy !== 'none' || !pod.spec) return;
  const written = trial.template.reader.map(pod.path);
  for (const container of containersOf(written.spec)) {
    if (container.image !== AUTO_IMAGE || !isIstioOverride(container, written)) continue;
    const problem = `${scalarText(container.name)} has the image ${AUTO_IMAGE}, and the pod gets no proxy to fill that in`;
    yield finding('pod-cannot-start', place(), { problem });
  }
};

/**
 * Under Istio's CNI plugin, an injected helper that is put before a native proxy has no network. Before a
 * classic proxy no init container has any, which the finding starts-before-proxy covers.
 */
const helpersAheadOfNativeProxy: PodRule = function* ({ pod, mesh, dataplane, place, inventory }) {
  const isNative = mesh.nativeSidecar ?? pod.annotations[ISTIO_NATIVE_SIDECAR] === 'true';
  if (dataplane !== 'sidecar' || (mesh.mayBeClassic && !isNative)) return;
  for (const { name, annotation, port } of helpersStartingBeforeProxy(pod.annotations)) {
    const excludedPorts = splitCommaList(
      exclusionsOf(pod.annotations, ISTIO_EXCLUDED_PORTS, inventory),
    );
    if (excludedPorts.includes(port) || usesCni(inventory) === false) continue;
    const found = finding('helper-starts-first', place(), { name, annotation, port });
    // The input may not show whether Istio uses the plugin.
    yield usesCni(inventory) ? found : { ...found, severity: 'info' };
  }
};

export const proxyConflicts = checkEachPod([overridesWithoutProxy, helpersAheadOfNativeProxy]);
