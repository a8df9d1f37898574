/** Checks of the admission policy, and of what happens to Experiments that no render sees, such as an SDK's. */
import type { Config } from '../config/config';
import { finding } from '../findings/finding';
import { findKatibConfig, KATIB_CONFIG_KEY } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import {
  deliversPolicy,
  findOurPolicies,
  findPolicyInEffect,
  type PolicySettings,
  whyPolicyIsNotCounted,
} from '../inventory/policy';
import { injectsSidecars } from '../istio/namespaces';
import { STOCK_COLLECTORS } from '../katib/collector';
import { webhookCollectorSetup } from '../katib/collector-setup';
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import { cannotReachDatabase, whyDatabaseNeedsMtls } from '../plan/route';
import type { Check } from './check';

/** Policies in the input or the context that the run cannot count on, when there is none that it can. */
export const uncountedPolicies: Check = function* ({ inventory, config }) {
  if (findPolicyInEffect(inventory, config)) return;
  for (const policy of findOurPolicies(inventory)) {
    const flaw = whyPolicyIsNotCounted(policy, inventory);
    if (flaw) yield finding('policy-not-counted', policy.place(), { flaw });
  }
};

/**
 * Namespaces whose trials cannot send their report under the policy. Only the repository that delivers
 * the policy can fix that, so a run that has the policy as context reports nothing.
 */
export const blockedPolicyReports: Check = function* ({ inventory, config }) {
  const policy = findPolicyInEffect(inventory, config);
  if (!policy || !deliversPolicy(inventory, config)) return;
  for (const resource of inventory.ofKind('', 'Namespace')) {
    const labels = inventory.labelsOf(resource);
    if (labels[KATIB_NAMESPACE_LABEL] !== 'enabled' || !injectsSidecars(labels)) continue;
    const { name: namespace } = resource;
    const reason = whyReportIsBlocked(namespace, policy, inventory, config);
    if (reason) yield finding('policy-report-blocked', resource.place(), { namespace, reason });
  }
};

function whyReportIsBlocked(
  namespace: string,
  policy: PolicySettings,
  inventory: Inventory,
  config: Config,
): string | undefined {
  if (policy.reportsDirectly) return whyDatabaseNeedsMtls(inventory, config);
  return cannotReachDatabase({ namespace, labels: {} }, inventory, config)
    ? 'a Sidecar resource hides the database manager from their proxies'
    : undefined;
}

/**
 * By default Katib's own collector waits for every process in the pod, the proxy included. The cures are
 * the admission policy and `waitAllProcesses` in katib-config. This looks for a run that delivers
 * katib-config with neither, and for one that asks for `waitAllProcesses: false` but has no katib-config.
 */
export const hangingKatibCollectors: Check = function* ({ inventory, config }) {
  const katibConfig = findKatibConfig(inventory)?.resource;
  const { waitAllProcesses } = config.collector;
  if (!katibConfig) {
    if (waitAllProcesses === false) {
      const problem = 'katib-config, to which it is written, is not in the input';
      yield finding(
        'setting-has-no-target',
        {},
        { setting: 'collector.waitAllProcesses', problem },
      );
    }
    return;
  }
  if (inventory.isSkipped(katibConfig)) return;
  if (waitAllProcesses !== null || findPolicyInEffect(inventory, config)) return;
  const hasNoSidecars = config.istio.mode === 'disabled' || config.istio.mode === 'ambient';
  if (hasNoSidecars || config.collector.mode === 'webhook') return;

  const waitsByDefault = STOCK_COLLECTORS.every(
    (kind) => webhookCollectorSetup(kind, inventory).waitAll === undefined,
  );
  if (waitsByDefault) {
    yield finding('own-collector-hangs', katibConfig.place(['data', KATIB_CONFIG_KEY]), {});
  }
};
