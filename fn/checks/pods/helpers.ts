/** What other webhooks add to a trial's pod, and what starts before its proxy. */
import { finding } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { usesCni } from '../../istio/injector';
import { ISTIO_NATIVE_SIDECAR, PROXY_USER } from '../../istio/keys';
import { isStockCollector } from '../../katib/collector';
import type { MeshPlan } from '../../plan/plan';
import { asText, at, listAt } from '../../text/json';
import type { TrialTemplate } from '../../workloads/templates';
import { type Check, inUse } from '../check';
import { mayHaveProxy } from '../kinds/proxies';

export const lingeringHelpers: Check = function* ({ trials }) {
  for (const { template, plan } of inUse(trials)) {
    const kinds = template.owners.map(({ collectorKind }) => collectorKind);
    for (const { pod, sidecars, waitsForAll } of plan.pods) {
      if (pod.count === 0 || pod.isServer) continue;
      const isAwaited = !pod.isStep && pod.replicas.some((one) => one.bearing !== 'outlived');
      for (const { name, isNative, lacks } of sidecars.injected) {
        const place = template.resource.place(pod.path);
        if (lacks !== undefined && (isAwaited || waitsForAll))
          yield finding('helper-never-ends', place, { name, annotation: lacks });
        if (!isNative || !waitsForAll || kinds.every((kind) => kind === 'Push')) continue;
        const found = finding('collector-waits-forever', place, { what: name });
        yield kinds.some(isStockCollector) ? { ...found, severity: 'error' } : found;
      }
    }
  }
};

/** Istio's CNI plugin redirects a pod's traffic from its start, and a classic proxy starts after the init containers. */
export const offlineInitContainers: Check = function* ({ inventory, trials }) {
  for (const { template, plan } of inUse(trials)) {
    for (const { pod, mesh, sidecars } of plan.pods) {
      const own = listAt(pod.specFields, 'initContainers')
        .filter((container) => at(container, 'securityContext', 'runAsUser') !== PROXY_USER)
        .map((container) => asText(at(container, 'name')));
      const early = [...sidecars.injected.map(({ name }) => name), ...own, ...sidecars.promoted];
      const isNative = mesh.nativeSidecar ?? pod.annotations[ISTIO_NATIVE_SIDECAR] === 'true';
      if (early.length === 0 || !mesh.mayBeClassic || isNative) continue;
      const hasCni = usesCni(inventory);
      if (hasCni === false || !isMeshed(mesh, template, inventory)) continue;
      const found = finding('starts-before-proxy', template.resource.place(pod.path), {
        names: early.join(', '),
      });
      yield hasCni ? found : { ...found, severity: 'info' };
    }
  }
};

/** Where something starts before the trainer, a proxy that has to be quit is native all the same. */
export const restartedProxies: Check = function* ({ inventory, trials }) {
  for (const { template, plan } of inUse(trials)) {
    for (const { pod, mesh, wrapper } of plan.pods) {
      const isRestarted =
        mesh.nativeSidecar && wrapper?.proxy.quit && pod.restartPolicy !== 'Never';
      if (isRestarted && (pod.backoffLimit ?? Infinity) <= 1 && isMeshed(mesh, template, inventory))
        yield finding('proxy-restart-fails-job', template.resource.place(pod.path), {});
    }
  }
};

function isMeshed(mesh: MeshPlan, { owners }: TrialTemplate, inventory: Inventory): boolean {
  return owners.some(({ resource }) => mayHaveProxy(mesh, resource.namespace, inventory));
}
