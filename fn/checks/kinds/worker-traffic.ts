/**
 * Workers that talk to each other through their Istio sidecars. A sidecar has no route for a random
 * port, so it passes that traffic on as plain text, or under REGISTRY_ONLY not at all.
 */
import { finding } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { whyPlainTextIsRefused } from '../../istio/authorization';
import { bypassOf } from '../../istio/bypass';
import { egressOf } from '../../istio/policies';
import type { PodPlan } from '../../plan/plan';
import { hasPeers } from '../../workloads/pod';
import { type Check, trialsInUse } from '../check';
import { mayHaveProxy } from '../dataplane';

interface Risk {
  /** The policy in the input that blocks the traffic, as a clause. Undefined if the input shows none. */
  cause: string | undefined;
  /** The user has excluded certain ports from the proxy, and the workers may use only those. */
  hasExcludedPorts: boolean;
}

export const workersBehindSidecars: Check = function* ({ inventory, trials }) {
  for (const { template, kind, plan } of trialsInUse(trials)) {
    const pods = plan.pods.map(({ pod }) => pod);
    const risks = template.owners.flatMap(({ resource: { namespace } }) =>
      plan.pods
        .filter(({ pod, mesh }) => hasPeers(pod, pods) && mayHaveProxy(mesh, namespace, inventory))
        .flatMap((worker) => findRisk(worker, namespace, inventory) ?? []),
    );
    const risk = risks.find(({ cause }) => cause) ?? risks[0];
    if (!risk) continue;

    const report = (outlook: string) =>
      finding('workers-behind-sidecars', template.resource.place(template.path), {
        kind: kind.kind,
        outlook,
      });
    if (risk.cause === undefined) {
      if (kind.usesRandomPorts) {
        yield report(
          'may fail. That happens if the mesh has strict mTLS or REGISTRY_ONLY outbound traffic, but the input shows neither',
        );
      }
    } else if (kind.usesRandomPorts && !risk.hasExcludedPorts) {
      yield { ...report(`will fail, because ${risk.cause}`), severity: 'error' };
    } else {
      const found = report(
        `may fail: ${risk.cause}, which stops any port that is neither declared nor excluded`,
      );
      yield kind.usesRandomPorts ? found : { ...found, severity: 'info' };
    }
  }
};

/** Undefined if traffic bypasses the proxy in both directions, and the input shows no policy against the rest. */
function findRisk(
  { pod, peerMetadata }: PodPlan,
  namespace: string | undefined,
  inventory: Inventory,
): Risk | undefined {
  const { inbound, outbound } = bypassOf({ ...pod.annotations, ...peerMetadata.annotations });
  const workload = { namespace, labels: { ...pod.labels, ...pod.replicas[0]?.labels } };

  let cause: string | undefined;
  if (inbound !== 'all') {
    cause = whyPlainTextIsRefused(inventory, { ...workload, isAmbient: false });
  }
  if (cause === undefined && outbound !== 'all' && egressOf(inventory, workload).isRegistryOnly) {
    cause = 'outbound traffic is REGISTRY_ONLY';
  }

  const bypassesBothWays = inbound !== 'none' && outbound !== 'none';
  if (bypassesBothWays && cause === undefined) return undefined;
  return { cause, hasExcludedPorts: bypassesBothWays && inbound === 'some' };
}
