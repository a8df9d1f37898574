/** Parts of a pod that do not get on with its proxy, or with the lack of one. */
import { finding } from '../../findings/finding';
import { exclusionsOf, usesCni } from '../../istio/injector';
import { ISTIO_EXCLUDED_PORTS, ISTIO_NATIVE_SIDECAR } from '../../istio/keys';
import { AUTO_IMAGE, isOverride } from '../../istio/overrides';
import { helpersThatGoFirst } from '../../plan/helpers';
import { asText, commaList } from '../../text/json';
import { containersOf } from '../../workloads/pod';
import { ofEachPod, type PodRule } from '../trial-pods';

const idleOverrides: PodRule = function* ({ pod, mesh, trial, place }) {
  if (mesh.proxy !== 'none' || !pod.spec) return;
  const written = trial.template.reader.map(pod.path);
  for (const container of containersOf(written.spec)) {
    if (container.image !== AUTO_IMAGE || !isOverride(container, written)) continue;
    const problem = `${asText(container.name)} has the image ${AUTO_IMAGE}, and the pod gets no proxy to fill that in`;
    yield finding('pod-cannot-start', place(), { problem });
  }
};

/** Before a classic proxy every init container is offline, which `starts-before-proxy` says. */
const aheadOfNativeProxy: PodRule = function* ({ pod, mesh, dataplane, place, inventory }) {
  const isNative = mesh.nativeSidecar ?? pod.annotations[ISTIO_NATIVE_SIDECAR] === 'true';
  if (dataplane !== 'sidecar' || (mesh.mayBeClassic && !isNative)) return;
  for (const { name, annotation, port } of helpersThatGoFirst(pod.annotations)) {
    const excluded = commaList(exclusionsOf(pod.annotations, ISTIO_EXCLUDED_PORTS, inventory));
    if (excluded.includes(port) || usesCni(inventory) === false) continue;
    const found = finding('helper-starts-first', place(), { name, annotation, port });
    yield usesCni(inventory) ? found : { ...found, severity: 'info' };
  }
};

export const proxyConflicts = ofEachPod([idleOverrides, aheadOfNativeProxy]);
