/** What the mesh does to the pods of a sweep. */
import { finding } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { whyNoPlainText } from '../../istio/authorization';
import { bypassOf } from '../../istio/bypass';
import { egressOf } from '../../istio/policies';
import type { PodPlan } from '../../plan/plan';
import { hasPeers } from '../../workloads/pod';
import { type Check, inUse } from '../check';
import { mayHaveProxy } from './proxies';

/** The policy that stands in the way, and whether only for ports that were not excluded by hand. */
function riskTo({ pod, amongPeers }: PodPlan, namespace: string | undefined, inventory: Inventory) {
  const { inbound, outbound } = bypassOf({ ...pod.annotations, ...amongPeers.annotations });
  const workload = { namespace, labels: { ...pod.labels, ...pod.replicas[0]?.labels } };
  const cause = [
    inbound !== 'all' && (whyNoPlainText(inventory, { ...workload, isAmbient: false }) ?? false),
    outbound !== 'all' &&
      egressOf(inventory, workload).isRegistryOnly &&
      'outbound traffic is REGISTRY_ONLY',
  ].find((text) => text !== false);
  const isHandled = inbound !== 'none' && outbound !== 'none';
  return isHandled && cause === undefined
    ? undefined
    : { cause, isPinned: isHandled && inbound === 'some' };
}

export const workersBehindSidecars: Check = function* ({ inventory, trials }) {
  for (const { template, kind, plan } of inUse(trials)) {
    const pods = plan.pods.map(({ pod }) => pod);
    const risks = template.owners.flatMap(({ resource: { namespace } }) =>
      plan.pods
        .filter(({ pod, mesh }) => hasPeers(pod, pods) && mayHaveProxy(mesh, namespace, inventory))
        .flatMap((worker) => riskTo(worker, namespace, inventory) ?? []),
    );
    const risk = risks.find(({ cause }) => cause) ?? risks[0];
    if (!risk || (!kind.usesRandomPorts && risk.cause === undefined)) continue;
    const isSure = kind.usesRandomPorts === true && !risk.isPinned;
    const outlook =
      risk.cause === undefined
        ? 'may fail: they do under strict mTLS or REGISTRY_ONLY, though the input shows neither'
        : isSure
          ? `will fail, because ${risk.cause}`
          : `may fail: ${risk.cause}, which stops any port that is neither declared nor excluded`;
    const found = finding('workers-behind-sidecars', template.resource.place(template.path), {
      kind: kind.kind,
      outlook,
    });
    if (isSure && risk.cause !== undefined) yield { ...found, severity: 'error' };
    else yield kind.usesRandomPorts ? found : { ...found, severity: 'info' };
  }
};
