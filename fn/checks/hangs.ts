/** What keeps a trial from ending, or from starting: its helpers, its proxy, and a collector that waits for them. */
import { finding, type Finding } from '../findings/finding';
import { whyUnwrappable } from '../findings/reasons';
import { usesCni } from '../istio/injector';
import { ISTIO_NATIVE_SIDECAR, PROXY_USER } from '../istio/keys';
import { isStockCollector } from '../katib/collector';
import { webhookSetup } from '../katib/collector-setup';
import { asText, at, listAt } from '../text/json';
import { namespaceLabels } from '../workloads/namespaces';
import { ofEachPod, type PodRule, type TrialPod } from './trial-pods';

/** A collector that the webhook adds waits for every process in the pod, unless katib-config says otherwise. */
const waitingCollector: PodRule = function* (trialPod) {
  const { pod, sidecars, namespace, inventory } = trialPod;
  if (!trialPod.waitsForAll) return;
  const collectorKinds = trialPod.owners
    .filter(({ resource }) => resource.namespace === namespace)
    .map(({ collectorKind }) => collectorKind)
    .filter((kind) => kind !== 'Push');
  const setups = collectorKinds
    .filter(isStockCollector)
    .map((kind) => webhookSetup(kind, inventory));
  const waitingForTrainerOnly = setups.filter(({ waitAll }) => waitAll === false);
  if (waitingForTrainerOnly.length === collectorKinds.length) return;

  const waitsFor = (what: string, isCertain: boolean): Finding => ({
    ...finding('collector-waits-forever', trialPod.place(), { what }),
    severity: isCertain ? 'error' : 'warning',
  });
  if (!pod.isServer) {
    for (const { name, isNative } of sidecars.injected)
      if (isNative) yield waitsFor(name, setups.length > 0);
  }
  const isKnownToWait = setups.some(({ waitAll, isWaitShown }) => isWaitShown && waitAll !== false);
  if (sidecars.names.length > 0)
    yield waitsFor(`the sidecar ${sidecars.names.join(', ')}`, isKnownToWait);

  const reason = whyProxyStays(trialPod);
  if (reason === undefined) return;
  const isNamespaceKnown = namespaceLabels(inventory, namespace) !== undefined;
  yield waitsFor(
    `the Istio proxy, which nothing quits because ${reason}`,
    isKnownToWait && isNamespaceKnown,
  );
};

/** Undefined if the pod has no proxy, if its wrapper quits the proxy, or if another check reports it. */
function whyProxyStays({
  pod,
  mesh,
  wrapper,
  unwrappable,
  dataplane,
}: TrialPod): string | undefined {
  if (dataplane !== 'sidecar' || wrapper?.proxy.quit) return undefined;
  // That is the finding proxy-never-quits.
  if (mesh.mayBeClassic && unwrappable) return undefined;
  const isIstioHandled =
    unwrappable?.code === 'kept-unwrapped' || mesh.mayBeClassic || mesh.nativeSidecar;
  if (!isIstioHandled) return 'Istio is ignored';
  if (unwrappable) return whyUnwrappable(unwrappable);
  return pod.restartPolicy === 'Always'
    ? 'the pod always restarts'
    : 'the report has to go through it';
}

/** A container beside the trainer that never exits keeps the pod running. */
const endlessHelpers: PodRule = function* ({ pod, sidecars, waitsForAll, place }) {
  if (pod.isServer) return;
  const jobMayWait = pod.replicas.some(({ dependence }) => dependence !== 'outlived');
  const jobWaits = pod.replicas.some(({ dependence }) => dependence === 'awaited');
  if (jobMayWait) {
    for (const { name, isEndless } of sidecars.helpers) {
      const outlook = isEndless ? ', and its command never ends' : '';
      const found = finding('helper-may-not-end', place(), { name, outlook });
      yield isEndless && jobWaits ? { ...found, severity: 'error' } : found;
    }
  }

  // A pipeline's controller stops the injected containers of a step by itself.
  const injectedOnesMatter = waitsForAll || (jobMayWait && !pod.isStep);
  if (!injectedOnesMatter) return;
  for (const { name, lacks } of sidecars.injected)
    if (lacks !== undefined)
      yield finding('helper-never-ends', place(), { name, annotation: lacks });
};

/** Istio's CNI plugin redirects a pod's traffic from its start, and a classic proxy starts after the init containers. */
const startsBeforeProxy: PodRule = function* ({
  pod,
  mesh,
  sidecars,
  dataplane,
  place,
  inventory,
}) {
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

/** The kubelet restarts a native proxy that was quit, and under OnFailure the Job counts that against its backoffLimit. */
const proxyRestartFailsJob: PodRule = function* ({ pod, mesh, wrapper, dataplane, place }) {
  const isQuit = dataplane === 'sidecar' && mesh.nativeSidecar && wrapper?.proxy.quit;
  if (isQuit && pod.restartPolicy === 'OnFailure' && (pod.backoffLimit ?? Infinity) <= 1)
    yield finding('proxy-restart-fails-job', place(), {});
};

export const hangingPods = ofEachPod([
  waitingCollector,
  endlessHelpers,
  startsBeforeProxy,
  proxyRestartFailsJob,
]);
