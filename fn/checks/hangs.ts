/** Trials that may never end. */
import { finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { ISTIO_INJECT, ISTIO_INJECTION } from '../inventory/labels';
import { injectsSidecars, namespaceLabels } from '../inventory/namespaces';
import { asText } from '../text/json';
import type { TrialPlan } from '../transforms/trials/plan';
import type { PodPlan } from '../transforms/trials/pod-plan';
import { type Check, plansInUse } from './check';

/** Where the input does not show the namespace, a sidecar mode is taken at its word. */
function mayHaveProxy(
  { istio, isOutsideMesh, pod }: PodPlan,
  { template }: TrialPlan,
  inventory: Inventory,
): boolean {
  if (isOutsideMesh || istio === 'ambient' || istio === 'disabled') return false;
  const optsIn = istio === 'wrap' || asText(pod.labels[ISTIO_INJECT]) === 'true';
  return template.studies.some(({ resource }) => {
    const labels = namespaceLabels(inventory, resource.namespace);
    if (!labels) return optsIn || istio === 'native';
    return labels[ISTIO_INJECTION] !== 'disabled' && (optsIn || injectsSidecars(labels));
  });
}

export const waitingCollectors: Check = function* (inventory, config) {
  for (const plan of plansInUse(inventory, config)) {
    const { resource, studies } = plan.template;
    if (studies.every(({ collectorKind }) => collectorKind === 'Push')) continue;
    for (const podPlan of plan.pods) {
      const { waitsForAll, sidecars, proxy, istio, untouchable, pod } = podPlan;
      if (!waitsForAll) continue;
      if (sidecars.length > 0)
        yield finding('collector-waits-forever', resource.place(pod.path), {
          what: `the sidecar ${sidecars.join(', ')}`,
        });
      // Under wrap, proxy-never-quits has said so already.
      if (
        proxy.quit ||
        (istio === 'wrap' && untouchable !== undefined) ||
        !mayHaveProxy(podPlan, plan, inventory)
      )
        continue;
      const reason =
        istio === 'ignore' ? 'Istio is ignored' : (untouchable ?? 'the pod always restarts');
      yield finding('collector-waits-forever', resource.place(pod.path), {
        what: `the Istio proxy, which nothing quits because ${reason}`,
      });
    }
  }
};

export const workersBehindSidecars: Check = function* (inventory, config) {
  for (const plan of plansInUse(inventory, config)) {
    const { kind, pods, template } = plan;
    const workers = pods.filter(({ pod }) => pod.containers.size > 0);
    const count = workers.reduce((sum, { pod }) => sum + pod.replicas.length, 0);
    if (
      kind.usesRandomPorts &&
      count > 1 &&
      workers.some((pod) => mayHaveProxy(pod, plan, inventory))
    ) {
      yield finding('workers-behind-sidecars', template.resource.place(template.path), {
        kind: kind.kind,
      });
    }
  }
};
