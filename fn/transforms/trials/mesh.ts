/** A pod's Istio labels and annotations. */
import type { Config } from '../../config/config';
import { databasePort } from '../../inventory/katib-install';
import {
  ISTIO_DATAPLANE,
  ISTIO_EXCLUDED_PORTS,
  ISTIO_INJECT,
  ISTIO_NATIVE_SIDECAR,
  ISTIO_PROXY_CONFIG,
} from '../../inventory/labels';
import { EARLY_STOPPING_PORT } from '../../katib/collector';
import { asText } from '../../text/json';
import type { PodEditor } from './pod-editor';
import { refusesSidecar } from './pod-plan';

const HOLD = 'holdApplicationUntilProxyStarts';

export function joinMesh(pod: PodEditor, config: Config): void {
  const { istio, collector, proxy } = pod.plan;
  switch (istio) {
    case 'native':
      if (refusesSidecar(pod.plan.pod)) optIn(pod);
      pod.setMetadata('annotations', { [ISTIO_NATIVE_SIDECAR]: 'true' });
      break;
    case 'wrap':
      optIn(pod);
      holdUntilProxyStarts(pod);
      break;
    case 'ambient':
    case 'disabled':
      pod.setMetadata('labels', {
        [ISTIO_INJECT]: 'false',
        [ISTIO_DATAPLANE]: istio === 'ambient' ? 'ambient' : 'none',
      });
      break;
    case 'ignore':
  }
  if (collector !== 'none' && (istio === 'wrap' || proxy.quit)) bypassProxy(pod, config);
}

/** Only a label opts in. An annotation that says otherwise goes, so that the pod does not contradict itself. */
function optIn(pod: PodEditor): void {
  pod.setMetadata('labels', { [ISTIO_INJECT]: 'true' });
  const annotation = pod.plan.pod.annotations[ISTIO_INJECT];
  if (annotation !== undefined && asText(annotation) !== 'true')
    pod.editor.remove(pod.metadataPath('annotations', ISTIO_INJECT));
}

/** The annotation may hold YAML or JSON of the user's, which is edited in its own style. */
function holdUntilProxyStarts(pod: PodEditor): void {
  const written = asText(pod.plan.pod.annotations[ISTIO_PROXY_CONFIG]);
  const path = pod.metadataPath('annotations', ISTIO_PROXY_CONFIG);
  if (written.trim() === '') {
    pod.editor.set(path, `${HOLD}: true`);
    return;
  }
  pod.editor.set(path, written);
  pod.editor.set([...path, HOLD], true);
}

/** The collector reports after the proxy has quit, when only excluded ports still get out. */
function bypassProxy(pod: PodEditor, config: Config): void {
  const { isShared, studies } = pod.template;
  const stopsEarly = isShared || studies.some((study) => study.stopsEarly);
  const written = asText(pod.plan.pod.annotations[ISTIO_EXCLUDED_PORTS]);
  const present = written.split(',').map(Number);
  const missing = [
    ...new Set([databasePort(config), ...(stopsEarly ? [EARLY_STOPPING_PORT] : [])]),
  ].filter((port) => !present.includes(port));
  if (missing.length === 0) return;
  pod.setMetadata('annotations', {
    [ISTIO_EXCLUDED_PORTS]: [...(written.trim() === '' ? [] : [written]), ...missing].join(','),
  });
}
