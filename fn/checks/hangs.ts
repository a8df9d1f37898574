/**
 * What keeps a trial's pod from ending, or from starting: its proxy, its helpers (the containers beside
 * the trainer), and a collector that waits for them.
 */
import { finding, type Finding } from '../findings/finding';
import { whyUnwrappable } from '../findings/reasons';
import { usesCni } from '../istio/injector';
import { ISTIO_NATIVE_SIDECAR, PROXY_USER } from '../istio/keys';
import { isStockCollector } from '../katib/collector';
import { webhookCollectorSetup } from '../katib/collector-setup';
import { listAt, scalarText, valueAt } from '../text/json';
import { namespaceLabels } from '../workloads/namespaces';
import { checkEachPod, type PodInNamespace, type PodRule } from './trial-pods';

/** A collector that Katib's webhook adds waits for every process in the pod, unless katib-config says otherwise. */
const collectorThatWaitsForever: PodRule = function* (trialPod) {
  const { pod, sidecars, namespace, inventory } = trialPod;
  if (!trialPod.waitsForAll) return;
  const collectorKinds = trialPod.owners
    .filter(({ resource }) => resource.namespace === namespace)
    .map(({ collectorKind }) => collectorKind)
    .filter((kind) => kind !== 'Push');
  const setups = collectorKinds
    .filter(isStockCollector)
    .map((kind) => webhookCollectorSetup(kind, inventory));
  const waitingForTrainerOnly = setups.filter(({ waitAll }) => waitAll === false);
  if (waitingForTrainerOnly.length === collectorKinds.length) return;

  const waitsFor = (what: string, { isCertain }: { isCertain: boolean }): Finding => ({
    ...finding('collector-waits-forever', trialPod.place(), { what }),
    severity: isCertain ? 'error' : 'warning',
  });
  const hasStockCollector = setups.length > 0;
  const isKnownToWait = setups.some(({ waitAll, isWaitKnown }) => isWaitKnown && waitAll !== false);

  if (!pod.isServer) {
    for (const { name, isNative } of sidecars.injected) {
      if (isNative) yield waitsFor(name, { isCertain: hasStockCollector });
    }
  }
  if (sidecars.names.length > 0) {
    yield waitsFor(`the sidecar ${sidecars.names.join(', ')}`, { isCertain: isKnownToWait });
  }

  const reason = whyProxyKeepsRunning(trialPod);
  if (reason === undefined) return;
  const isNamespaceKnown = namespaceLabels(inventory, namespace) !== undefined;
  yield waitsFor(`the Istio proxy, which nothing stops because ${reason}`, {
    isCertain: isKnownToWait && isNamespaceKnown,
  });
};

/** Undefined if the pod has no proxy, if its wrapper quits the proxy, or if another check reports it. */
function whyProxyKeepsRunning({
  pod,
  mesh,
  wrapper,
  unwrappable,
  dataplane,
}: PodInNamespace): string | undefined {
  if (dataplane !== 'sidecar' || wrapper?.proxy.quit) return undefined;
  // The check for unwrappable commands reports this case, as proxy-never-quits.
  if (mesh.mayBeClassic && unwrappable) return undefined;
  const isIstioHandled =
    unwrappable?.code === 'kept-unwrapped' || mesh.mayBeClassic || mesh.nativeSidecar;
  if (!isIstioHandled) return 'the pod was not set up for Istio';
  if (unwrappable) return whyUnwrappable(unwrappable);
  return pod.restartPolicy === 'Always'
    ? 'the pod always restarts'
    : 'the metrics have to be sent through it';
}

/** A container beside the trainer that never exits keeps the pod running. */
const helpersThatNeverEnd: PodRule = function* ({ pod, sidecars, waitsForAll, place }) {
  if (pod.isServer) return;
  // A job cannot succeed before an `awaited` pod has, and succeeds while an `outlived` one still runs.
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
  const waitsForInjectedHelpers = waitsForAll || (jobMayWait && !pod.isStep);
  if (!waitsForInjectedHelpers) return;
  for (const { name, missingAnnotation: annotation } of sidecars.injected) {
    if (annotation !== undefined) yield finding('helper-never-ends', place(), { name, annotation });
  }
};

/**
 * Istio's CNI plugin redirects a pod's traffic from the start, but a classic proxy starts only after the
 * init containers. They have no network, unless they run as the proxy's user, whose traffic is exempt.
 */
const containersThatStartBeforeProxy: PodRule = function* ({
  pod,
  mesh,
  sidecars,
  dataplane,
  place,
  inventory,
}) {
  const isNative = mesh.nativeSidecar ?? pod.annotations[ISTIO_NATIVE_SIDECAR] === 'true';
  if (dataplane !== 'sidecar' || !mesh.mayBeClassic || isNative) return;
  const initContainers = listAt(pod.specFields, 'initContainers')
    .filter((container) => valueAt(container, 'securityContext', 'runAsUser') !== PROXY_USER)
    .map((container) => scalarText(valueAt(container, 'name')));
  const injected = sidecars.injected.map(({ name }) => name);
  const names = [...injected, ...initContainers, ...sidecars.promoted];
  if (names.length === 0 || usesCni(inventory) === false) return;
  const found = finding('starts-before-proxy', place(), { names: names.join(', ') });
  // The input may not show whether Istio uses the plugin.
  yield usesCni(inventory) ? found : { ...found, severity: 'info' };
};

/** The kubelet restarts a native proxy that was quit, and under OnFailure the Job counts that against its backoffLimit. */
const proxyRestartThatFailsJob: PodRule = function* ({ pod, mesh, wrapper, dataplane, place }) {
  const quitsNativeProxy = dataplane === 'sidecar' && mesh.nativeSidecar && wrapper?.proxy.quit;
  const failsOnOneRestart =
    pod.restartPolicy === 'OnFailure' && (pod.backoffLimit ?? Infinity) <= 1;
  if (quitsNativeProxy && failsOnOneRestart) yield finding('proxy-restart-fails-job', place(), {});
};

export const hangingPods = checkEachPod([
  collectorThatWaitsForever,
  helpersThatNeverEnd,
  containersThatStartBeforeProxy,
  proxyRestartThatFailsJob,
]);
