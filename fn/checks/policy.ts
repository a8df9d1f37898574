/** The admission policy, and what becomes of the Experiments that no render sees. */
import { finding } from '../findings/finding';
import { KATIB_CONFIG_KEY, katibConfigIn } from '../inventory/config-maps';
import { deliversPolicy, flawOf, policiesIn, policyIn } from '../inventory/policy';
import { STOCK_COLLECTORS } from '../katib/collector';
import { webhookSetup } from '../katib/collector-setup';
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import { injectsSidecars } from '../istio/namespaces';
import { isHiddenFrom, whyOnlyMtls } from '../plan/route';
import type { Check } from './check';

export const flawedPolicies: Check = function* ({ inventory, config }) {
  if (policyIn(inventory, config)) return;
  for (const policy of policiesIn(inventory)) {
    const flaw = flawOf(policy, inventory);
    if (flaw) yield finding('policy-not-counted', policy.place(), { flaw });
  }
};

/** Only the repo that delivers the policy can mend this, so one that has it as context is not told. */
export const blockedPolicyReports: Check = function* ({ inventory, config }) {
  const policy = policyIn(inventory, config);
  if (!policy || !deliversPolicy(inventory, config)) return;
  for (const resource of inventory.ofKind('', 'Namespace')) {
    const labels = inventory.labelsOf(resource);
    if (labels[KATIB_NAMESPACE_LABEL] !== 'enabled' || !injectsSidecars(labels)) continue;
    const { name: namespace } = resource;
    const reason = policy.reportsDirectly
      ? whyOnlyMtls(inventory, config)
      : isHiddenFrom({ namespace, labels: {} }, inventory, config) &&
        'a Sidecar hides the database manager from their proxies';
    if (reason) yield finding('policy-report-blocked', resource.place(), { namespace, reason });
  }
};

export const hangingOwnCollector: Check = function* ({ inventory, config }) {
  const resource = katibConfigIn(inventory)?.resource;
  const isOursToEdit = resource !== undefined && !inventory.isSkipped(resource);
  const { waitAllProcesses } = config.collector;
  if (!resource && waitAllProcesses === false) {
    const problem = 'katib-config, to which it is written, is not in the input';
    yield finding('setting-has-no-target', {}, { setting: 'collector.waitAllProcesses', problem });
  }
  if (!isOursToEdit || waitAllProcesses !== null || policyIn(inventory, config)) return;
  const hasNoSidecars = config.istio.mode === 'disabled' || config.istio.mode === 'ambient';
  if (hasNoSidecars || config.collector.mode === 'webhook') return;
  if (STOCK_COLLECTORS.every((kind) => webhookSetup(kind, inventory).waitAll === undefined))
    yield finding('own-collector-hangs', resource.place(['data', KATIB_CONFIG_KEY]), {});
};
