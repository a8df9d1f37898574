/** Trials that may never end. */
import { finding } from '../findings/finding';
import { whyUnwrappable } from '../findings/reasons';
import { type Check, inUse } from './check';
import { mayHaveProxy } from './kinds/proxies';

export const waitingCollectors: Check = function* ({ inventory, trials }) {
  for (const { template, plan } of inUse(trials)) {
    if (template.owners.every(({ collectorKind }) => collectorKind === 'Push')) continue;
    for (const { pod, mesh, sidecars, waitsForAll, wrapper, unwrappable } of plan.pods) {
      if (!waitsForAll || pod.count === 0) continue;
      const waitsFor = (what: string) =>
        finding('collector-waits-forever', template.resource.place(pod.path), { what });
      if (sidecars.names.length > 0) yield waitsFor(`the sidecar ${sidecars.names.join(', ')}`);
      // Of a classic proxy, proxy-never-quits has said so already.
      if (wrapper?.proxy.quit || (mesh.mayBeClassic && unwrappable)) continue;
      if (
        !template.owners.some(({ resource }) => mayHaveProxy(mesh, resource.namespace, inventory))
      )
        continue;
      const isHandled = mesh.mayBeClassic || mesh.nativeSidecar;
      const isNeeded =
        pod.restartPolicy === 'Always'
          ? 'the pod always restarts'
          : 'the report has to go through it';
      const reason = unwrappable ? whyUnwrappable(unwrappable) : isNeeded;
      yield waitsFor(
        `the Istio proxy, which nothing quits because ${isHandled ? reason : 'Istio is ignored'}`,
      );
    }
  }
};
