/** Trials that may never end. */
import { finding } from '../findings/finding';
import { whyUnwrappable } from '../findings/reasons';
import type { Inventory } from '../inventory/inventory';
import { forbidsSidecars, injectsSidecars } from '../istio/namespaces';
import type { MeshPlan } from '../plan/plan';
import { namespaceLabels } from '../workloads/namespaces';
import type { TrialTemplate } from '../workloads/templates';
import { type Check, inUse } from './check';

/** Where the input does not show the namespace, a sidecar mode is taken at its word. */
function mayHaveProxy({ proxy }: MeshPlan, template: TrialTemplate, inventory: Inventory): boolean {
  if (proxy === 'none') return false;
  return template.owners.some(({ resource }) => {
    const labels = namespaceLabels(inventory, resource.namespace);
    if (!labels) return proxy !== 'inherited';
    return !forbidsSidecars(labels) && (proxy === 'demanded' || injectsSidecars(labels));
  });
}

export const waitingCollectors: Check = function* ({ inventory, trials }) {
  for (const { template, plan } of inUse(trials)) {
    if (template.owners.every(({ collectorKind }) => collectorKind === 'Push')) continue;
    for (const { pod, mesh, sidecars, waitsForAll, wrapper, unwrappable } of plan.pods) {
      if (!waitsForAll) continue;
      const waitsFor = (what: string) =>
        finding('collector-waits-forever', template.resource.place(pod.path), { what });
      if (sidecars.names.length > 0) yield waitsFor(`the sidecar ${sidecars.names.join(', ')}`);
      // Of a classic proxy, proxy-never-quits has said so already.
      if (wrapper?.proxy.quit || (mesh.mayBeClassic && unwrappable)) continue;
      if (!mayHaveProxy(mesh, template, inventory)) continue;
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

export const workersBehindSidecars: Check = function* ({ inventory, trials }) {
  for (const { template, kind, plan } of inUse(trials)) {
    const workers = plan.pods.filter(({ pod }) => pod.containers.length > 0);
    const count = workers.reduce((sum, { pod }) => sum + pod.replicas.length, 0);
    if (
      kind.usesRandomPorts &&
      count > 1 &&
      workers.some(({ mesh }) => mayHaveProxy(mesh, template, inventory))
    ) {
      yield finding('workers-behind-sidecars', template.resource.place(template.path), {
        kind: kind.kind,
      });
    }
  }
};
