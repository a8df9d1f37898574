/** Writes a pod's Istio labels and annotations. */
import {
  HOLD_APPLICATION,
  ISTIO_EXCLUDED_PORTS,
  ISTIO_INJECT,
  ISTIO_NATIVE_SIDECAR,
  ISTIO_PROXY_CONFIG,
} from '../../istio/keys';
import { scalarText } from '../../text/json';
import type { PodEditor } from './pod-editor';

export function setIstioMetadata(pod: PodEditor): void {
  const { mesh } = pod.plan;
  pod.setMetadata('labels', mesh.labels);
  if (mesh.dropsInjectAnnotation) pod.editor.remove(pod.metadataPath('annotations', ISTIO_INJECT));
  if (mesh.nativeSidecar !== undefined) {
    pod.setMetadata('annotations', { [ISTIO_NATIVE_SIDECAR]: String(mesh.nativeSidecar) });
  }
  if (mesh.mayBeClassic) holdUntilProxyStarts(pod);
  if (mesh.excludedPorts !== undefined) {
    pod.setMetadata('annotations', { [ISTIO_EXCLUDED_PORTS]: mesh.excludedPorts });
  }
}

/**
 * Has Istio start the trainer only once a classic proxy is ready. The annotation may already hold the
 * user's own YAML or JSON, which is then edited in its own style.
 */
function holdUntilProxyStarts(pod: PodEditor): void {
  const written = scalarText(pod.plan.pod.annotations[ISTIO_PROXY_CONFIG]);
  const path = pod.metadataPath('annotations', ISTIO_PROXY_CONFIG);
  if (written.trim() === '') {
    pod.editor.set(path, `${HOLD_APPLICATION}: true`);
    return;
  }
  // The pod may only inherit the annotation, so the text is written here before it is edited.
  pod.editor.set(path, written);
  pod.editor.set([...path, HOLD_APPLICATION], true);
}
