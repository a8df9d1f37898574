/** What other webhooks add to a trial's pod, and what starts before its proxy. */
import { finding } from '../../findings/finding';
import { usesCni } from '../../istio/injector';
import { ISTIO_NATIVE_SIDECAR, PROXY_USER } from '../../istio/keys';
import { isStockCollector } from '../../katib/collector';
import { asText, at, listAt } from '../../text/json';
import { ofEachPod, type PodRule } from '../trial-pods';

const lingering: PodRule = function* ({ pod, sidecars, waitsForAll, trial, place }) {
  const kinds = trial.template.owners.map(({ collectorKind }) => collectorKind);
  const isAwaited = !pod.isStep && pod.replicas.some(({ bearing }) => bearing !== 'outlived');
  for (const { name, isNative, lacks } of pod.isServer ? [] : sidecars.injected) {
    if (lacks !== undefined && (isAwaited || waitsForAll))
      yield finding('helper-never-ends', place(), { name, annotation: lacks });
    if (!isNative || !waitsForAll || kinds.every((kind) => kind === 'Push')) continue;
    const found = finding('collector-waits-forever', place(), { what: name });
    yield kinds.some(isStockCollector) ? { ...found, severity: 'error' } : found;
  }
};

/** Istio's CNI plugin redirects a pod's traffic from its start, and a classic proxy starts after the init containers. */
const offline: PodRule = function* ({ pod, mesh, sidecars, dataplane, place, inventory }) {
  const isNative = mesh.nativeSidecar ?? pod.annotations[ISTIO_NATIVE_SIDECAR] === 'true';
  if (dataplane !== 'sidecar' || !mesh.mayBeClassic || isNative) return;
  const own = listAt(pod.specFields, 'initContainers')
    .filter((container) => at(container, 'securityContext', 'runAsUser') !== PROXY_USER)
    .map((container) => asText(at(container, 'name')));
  const early = [...sidecars.injected.map(({ name }) => name), ...own, ...sidecars.promoted];
  if (early.length === 0 || usesCni(inventory) === false) return;
  const found = finding('starts-before-proxy', place(), { names: early.join(', ') });
  yield usesCni(inventory) ? found : { ...found, severity: 'info' };
};

/** Where something starts before the trainer, a proxy that has to be quit is native all the same. */
const restarted: PodRule = function* ({ pod, mesh, wrapper, dataplane, place }) {
  const isQuit = dataplane === 'sidecar' && mesh.nativeSidecar && wrapper?.proxy.quit;
  if (isQuit && pod.restartPolicy === 'OnFailure' && (pod.backoffLimit ?? Infinity) <= 1)
    yield finding('proxy-restart-fails-job', place(), {});
};

export const helpersAndProxies = ofEachPod([lingering, offline, restarted]);
