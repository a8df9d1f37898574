import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import type { PolicySettings } from '../inventory/policy';
import type { CollectorSetup } from '../katib/collector-setup';
import type { TrialTemplate } from '../workloads/templates';
import type { TrialPlan } from './plan';
import type { StockPod } from './stock-pod';

/** What is known about a whole template before its pods are planned. */
export interface TemplateContext extends Pick<TrialPlan, 'modes' | 'trialName'> {
  template: TrialTemplate;
  inventory: Inventory;
  /** The collector's image, pull policy and resources, before they are fitted to a pod. */
  setup: CollectorSetup;
  config: Config;
  /** The admission policy, if it handles the pods' collectors and proxies. */
  policy: PolicySettings | undefined;
  /** Every pod of the template. */
  pods: readonly StockPod[];
}
