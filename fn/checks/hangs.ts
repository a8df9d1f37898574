/** Trials that may never end. */
import { finding, type Finding } from '../findings/finding';
import { whyUnwrappable } from '../findings/reasons';
import { isStockCollector } from '../katib/collector';
import { collectorSetup } from '../katib/collector-setup';
import type { TrialOwner } from '../katib/trial-owner';
import { namespaceLabels } from '../workloads/namespaces';
import { type Check, inUse } from './check';
import { mayHaveProxy } from './kinds/proxies';

export const waitingCollectors: Check = function* ({ inventory, trials }) {
  for (const { template, plan, config } of inUse(trials)) {
    if (template.owners.every(({ collectorKind }) => collectorKind === 'Push')) continue;
    const sureOwners = template.owners.filter(({ collectorKind }) => {
      const { waitAll, isWaitShown } = collectorSetup(collectorKind, inventory, config);
      return isStockCollector(collectorKind) && isWaitShown && waitAll !== false;
    });
    for (const { pod, mesh, sidecars, waitsForAll, wrapper, unwrappable } of plan.pods) {
      if (!waitsForAll || pod.count === 0) continue;
      const waitsFor = (what: string, isSure: boolean): Finding => ({
        ...finding('collector-waits-forever', template.resource.place(pod.path), { what }),
        severity: isSure ? 'error' : 'warning',
      });
      if (sidecars.names.length > 0)
        yield waitsFor(`the sidecar ${sidecars.names.join(', ')}`, sureOwners.length > 0);
      // Of a classic proxy, proxy-never-quits has said so already.
      if (wrapper?.proxy.quit || (mesh.mayBeClassic && unwrappable)) continue;
      const isMeshed = ({ resource }: TrialOwner) =>
        mayHaveProxy(mesh, resource.namespace, inventory);
      if (!template.owners.some(isMeshed)) continue;
      const isHandled = mesh.mayBeClassic || mesh.nativeSidecar;
      const isNeeded =
        pod.restartPolicy === 'Always'
          ? 'the pod always restarts'
          : 'the report has to go through it';
      const reason = unwrappable ? whyUnwrappable(unwrappable) : isNeeded;
      yield waitsFor(
        `the Istio proxy, which nothing quits because ${isHandled ? reason : 'Istio is ignored'}`,
        sureOwners.some(
          (owner) => isMeshed(owner) && namespaceLabels(inventory, owner.resource.namespace),
        ),
      );
    }
  }
};

export const endlessHelpers: Check = function* ({ trials }) {
  for (const { template, plan } of inUse(trials)) {
    for (const { pod, sidecars } of plan.pods) {
      if (pod.isServer || pod.replicas.every(({ bearing }) => bearing === 'outlived')) continue;
      const isAwaited = pod.replicas.some(({ bearing }) => bearing === 'awaited');
      for (const { name, isEndless } of sidecars.helpers) {
        const found = finding('helper-may-not-end', template.resource.place(pod.path), {
          name,
          outlook: isEndless ? ', and its command never ends' : '',
        });
        yield isEndless && isAwaited ? { ...found, severity: 'error' } : found;
      }
    }
  }
};
