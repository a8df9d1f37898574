/** What keeps a trial from ending, or from starting: its helpers, its proxy, and a collector that waits for them. */
import { finding, type Finding } from '../findings/finding';
import { whyUnwrappable } from '../findings/reasons';
import { usesCni } from '../istio/injector';
import { ISTIO_NATIVE_SIDECAR, PROXY_USER } from '../istio/keys';
import { isStockCollector } from '../katib/collector';
import { webhookSetup } from '../katib/collector-setup';
import { asText, at, listAt } from '../text/json';
import { namespaceLabels } from '../workloads/namespaces';
import { ofEachPod, type PodRule } from './trial-pods';

const waitingCollector: PodRule = function* (trialPod) {
  const { pod, mesh, sidecars, wrapper, unwrappable, namespace, inventory } = trialPod;
  const kinds = trialPod.owners
    .filter(
      ({ resource, collectorKind }) => resource.namespace === namespace && collectorKind !== 'Push',
    )
    .map(({ collectorKind }) => collectorKind);
  const stock = kinds.filter(isStockCollector).map((kind) => webhookSetup(kind, inventory));
  const waitsForTrainerOnly = stock.filter(({ waitAll }) => waitAll === false);
  if (!trialPod.waitsForAll || waitsForTrainerOnly.length === kinds.length) return;
  const waitsFor = (what: string, isSure: boolean): Finding => ({
    ...finding('collector-waits-forever', trialPod.place(), { what }),
    severity: isSure ? 'error' : 'warning',
  });
  const isShown = stock.some(({ waitAll, isWaitShown }) => isWaitShown && waitAll !== false);
  for (const { name, isNative } of pod.isServer ? [] : sidecars.injected)
    if (isNative) yield waitsFor(name, stock.length > 0);
  if (sidecars.names.length > 0)
    yield waitsFor(`the sidecar ${sidecars.names.join(', ')}`, isShown);

  // Of a classic proxy, proxy-never-quits has said so already.
  if (trialPod.dataplane !== 'sidecar' || wrapper?.proxy.quit || (mesh.mayBeClassic && unwrappable))
    return;
  const isNeeded =
    pod.restartPolicy === 'Always' ? 'the pod always restarts' : 'the report has to go through it';
  const reason = unwrappable ? whyUnwrappable(unwrappable) : isNeeded;
  const isHandled =
    unwrappable?.code === 'kept-unwrapped' || mesh.mayBeClassic || mesh.nativeSidecar;
  const proxy = `the Istio proxy, which nothing quits because ${isHandled ? reason : 'Istio is ignored'}`;
  yield waitsFor(proxy, isShown && namespaceLabels(inventory, namespace) !== undefined);
};

const endlessHelpers: PodRule = function* ({ pod, sidecars, waitsForAll, place }) {
  if (pod.isServer) return;
  const matters = pod.replicas.some(({ bearing }) => bearing !== 'outlived');
  const isAwaited = pod.replicas.some(({ bearing }) => bearing === 'awaited');
  for (const { name, isEndless } of matters ? sidecars.helpers : []) {
    const outlook = isEndless ? ', and its command never ends' : '';
    const found = finding('helper-may-not-end', place(), { name, outlook });
    yield isEndless && isAwaited ? { ...found, severity: 'error' } : found;
  }
  for (const { name, lacks } of (matters && !pod.isStep) || waitsForAll ? sidecars.injected : [])
    if (lacks !== undefined)
      yield finding('helper-never-ends', place(), { name, annotation: lacks });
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

export const hangingPods = ofEachPod([waitingCollector, endlessHelpers, offline, restarted]);
