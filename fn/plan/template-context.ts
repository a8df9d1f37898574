import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import type { PolicySettings } from '../inventory/policy';
import type { CollectorSetup } from '../katib/collector-setup';
import type { TrialTemplate } from '../workloads/templates';
import type { TrialPlan } from './plan';
import type { StockPod } from './stock-pod';

/** What holds for a whole template by the time that its pods are planned. */
export interface TemplateContext extends Pick<TrialPlan, 'modes' | 'trialName'> {
  template: TrialTemplate;
  inventory: Inventory;
  setup: CollectorSetup;
  config: Config;
  /** The admission policy, if it sees to the pods' collectors and proxies. */
  policy: PolicySettings | undefined;
  /** Every pod of the template. */
  pods: readonly StockPod[];
}
