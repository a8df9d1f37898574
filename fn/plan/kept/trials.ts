/** Law 10: the plan that a kept Experiment's pods carry out, for the checks to judge as they do a new one. */
import type { Config, IstioMode } from '../../config/config';
import { configOf } from '../../config/object-config';
import { Failure } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { policyIn, type PolicySettings } from '../../inventory/policy';
import { isStockCollector, metricsLocation } from '../../katib/collector';
import { webhookSetup } from '../../katib/collector-setup';
import { collectorKindOf } from '../../katib/defaults';
import { KATIB_TRIAL } from '../../katib/labels';
import type { TrialOwner } from '../../katib/trial-owner';
import { Resource } from '../../krm/resource';
import { StrictReader } from '../../krm/strict-reader';
import { caught } from '../../text/error';
import { asText, at, type JsonMap, listAt, sameValue } from '../../text/json';
import { primaryPodLabelsOf } from '../../workloads/defaults';
import { jobKindOf, podsOf } from '../../workloads/job-kinds';
import { containerNamed } from '../../workloads/pod';
import { findTemplates, soleOwner, type TrialTemplate } from '../../workloads/templates';
import type { PlannedTrial, Run } from '..';
import { obstacleToPolicy, type PolicySituation } from '../collector/policy';
import type { PodMode, PodPlan, SidecarPlan } from '../plan';
import { planPod } from '../pod';
import { planSidecars } from '../sidecars';
import { type StockPod, stockPodsOf } from '../stock-pod';
import type { TemplateContext } from '../template-context';
import { planWrapper } from '../wrapper';
import {
  argumentsOf,
  type DeliveredPod,
  deliveredPod,
  entrypointsOf,
  hasOurScript,
  istioModeOf,
  meshOf,
  proxyStepsOf,
} from './delivered-pod';

/** The run's inventory has the values that will be delivered. */
export function keptTrials({ inventory, config, kept }: Run): PlannedTrial[] {
  return findTemplates(inventory).templates.flatMap((template) => {
    if (!kept.has(template.resource)) return [];
    // A template that cannot be read has no pod to judge, and is delivered as it was.
    const trial = caught(Failure, () => keptTrial(template, inventory, config));
    return trial instanceof Failure ? [] : (trial ?? []);
  });
}

function keptTrial(
  template: TrialTemplate,
  inventory: Inventory,
  common: Config,
): PlannedTrial | undefined {
  const today = configOf(template.resource, common);
  const job = template.reader.map(template.path);
  const kind = jobKindOf(asText(job.apiVersion), asText(job.kind), today);
  const owner = soleOwner(template);
  if (!kind || !owner) return undefined;

  const { asRead, namespace } = template.resource;
  const resource = new Resource(asRead, namespace, inventory.current(template.resource));
  const reader = new StrictReader(resource);
  const hydratedPods = podsOf({ ...template, resource, reader }, kind, inventory);
  const delivered = podsOf(template, kind, inventory).map((written, index) =>
    deliveredPod(written, hydratedPods[index] ?? written, reader),
  );
  const hydratedAs = collectorModeOf(owner, resource.source);
  const config = {
    ...addingNothing(today),
    arguments: argumentsOf(delivered, hydratedAs),
    entrypoints: entrypointsOf(delivered),
  };
  const labels = primaryPodLabelsOf({ ...owner, resource });
  const primaryLabels = sameValue(labels, primaryPodLabelsOf(owner)) ? undefined : labels;
  // A pod is chosen to report only where hydration has replaced the labels that miss it.
  const stockPods = stockPodsOf(template, kind, inventory, config).map((stock): StockPod =>
    stock.primary === 'chosen' && !primaryLabels ? { ...stock, primary: 'none' } : stock,
  );
  const policy = policyFor(hydratedAs, policyIn(inventory, common), {
    template,
    pods: stockPods,
    inventory,
    config,
  });
  const modes = {
    istio: istioModeOf(delivered, today),
    collector: policy && hydratedAs === 'webhook' ? ('policy' as const) : hydratedAs,
  };
  const trialName = { text: '' };
  const setup = webhookSetup(owner.collectorKind, inventory);
  const context = { template, inventory, modes, setup, trialName, config, policy, pods: stockPods };
  const pods = stockPods.flatMap((stock, index) => {
    const pod = delivered[index];
    return pod ? keptPod(stock, pod, today.istio.mode, context) : [];
  });
  const plan = {
    modes,
    obstacles: [],
    trialName,
    labels: {},
    primaryLabels,
    blamed: undefined,
    pods,
  };
  return { template, kind, config, plan };
}

/** Hydration shows its mode by the kind that it gives the collector. */
function collectorModeOf(owner: TrialOwner, delivered: JsonMap): PodMode {
  const kind = collectorKindOf(at(delivered, ...owner.collectorPath));
  if (kind === owner.collectorKind) return kind === 'Push' ? 'none' : 'webhook';
  // Release 0.1 also moved the user's own collector into the pod.
  if (!isStockCollector(owner.collectorKind) || !metricsLocation(owner)) return 'none';
  return kind === 'Push' ? 'native' : 'container';
}

/** The policy serves a kept pod as it does any other, unless that has a collector of ours. */
function policyFor(
  mode: PodMode,
  policy: PolicySettings | undefined,
  situation: Omit<PolicySituation, 'policy'>,
) {
  if (!policy || mode === 'native' || mode === 'container') return undefined;
  return obstacleToPolicy({ ...situation, policy }) ? undefined : policy;
}

/** No setting reaches a kept pod. Under `container`, no helper is made a native sidecar unasked. */
function addingNothing(config: Config): Config {
  return {
    ...config,
    istio: { ...config.istio, workerBypass: [], overrideOptOut: false },
    collector: {
      ...config.collector,
      mode: 'container',
      route: 'auto',
      images: {},
    },
    sidecars: { add: [], promote: [] },
  };
}

function keptPod(
  stock: StockPod,
  delivered: DeliveredPod,
  expected: IstioMode,
  context: TemplateContext,
): PodPlan {
  // Our collector serves a trainer, so a pod in which none is known has none.
  const isPassedOver = !stock.trainer && ['native', 'container'].includes(context.modes.collector);
  const planned = planPod(isPassedOver ? { ...stock, primary: 'none' } : stock, context);
  const { collector, reporter } = planned;
  const isWrapped = delivered.script !== undefined;
  const unwrappable = isWrapped
    ? undefined
    : (planned.unwrappable ?? { code: 'kept-unwrapped' as const });
  const command = { isRewritten: reporter === 'other', viaEnvironment: [], unwrappable };
  const steps = proxyStepsOf(delivered, context.config);
  return {
    ...planned,
    webhookLabels: KATIB_TRIAL in delivered.added.labels ? delivered.added.labels : undefined,
    mesh: meshOf(delivered, reporter, expected, context),
    amongPeers: delivered.added,
    sidecars: sidecarsOf(stock, delivered, context),
    collector: collector && { ...collector, isImageAssumed: false },
    wrapper: planWrapper(stock, command, steps, collector?.handover, context),
    unwrappable,
  };
}

function sidecarsOf(
  stock: StockPod,
  { written, pod }: DeliveredPod,
  context: TemplateContext,
): SidecarPlan {
  const initContainers = listAt(pod.specFields, 'initContainers').filter(
    (container) => !hasOurScript(container),
  );
  const specFields = { ...pod.specFields, initContainers };
  const sidecars = planSidecars({ ...stock, pod: { ...pod, specFields } }, context);
  return { ...sidecars, promoted: sidecars.names.filter((name) => containerNamed(written, name)) };
}
