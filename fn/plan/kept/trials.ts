/**
 * A kept Experiment is delivered with the pods that it was first given, so no new plan describes it.
 * This file reconstructs the plan that those pods carry out. The checks then examine what will really
 * run, in the same way as they examine a new plan.
 */
import type { Config, IstioMode } from '../../config/config';
import { configForObject } from '../../config/object-config';
import { Failure } from '../../findings/finding';
import type { Unwrappable } from '../../findings/reasons';
import type { Inventory } from '../../inventory/inventory';
import { findPolicyInEffect, type PolicySettings } from '../../inventory/policy';
import { isStockCollector, metricsLocation } from '../../katib/collector';
import { webhookCollectorSetup } from '../../katib/collector-setup';
import { collectorKindOf } from '../../katib/defaults';
import { KATIB_TRIAL } from '../../katib/labels';
import type { TrialOwner } from '../../katib/trial-owner';
import { Resource } from '../../krm/resource';
import { StrictReader } from '../../krm/strict-reader';
import { resultOrError } from '../../text/error';
import { type JsonMap, listAt, sameValue, scalarText, valueAt } from '../../text/json';
import { primaryPodLabelsOf } from '../../workloads/defaults';
import { findJobKind, findPods } from '../../workloads/job-kinds';
import { containerNamed } from '../../workloads/pod';
import { findTemplates, inlineOwner, type TrialTemplate } from '../../workloads/templates';
import type { PlannedTrial, Run } from '..';
import { obstacleToPolicy, type PolicySituation } from '../collector/policy';
import type { PodMode, PodPlan, SidecarPlan } from '../plan';
import { addsCollector, planReporting } from '../pod';
import { planSidecars } from '../sidecars';
import { type StockPod, stockPodsOf } from '../stock-pod';
import type { TemplateContext } from '../template-context';
import { planWrapper } from '../wrapper';
import {
  type DeliveredPod,
  inferArgumentsSetting,
  inferEntrypoints,
  inferIstioMode,
  readDeliveredPod,
  readMeshPlan,
  readProxySteps,
} from './delivered-pod';
import { hasGeneratedScript } from './generated-text';

/** The run's inventory must have the values that will be delivered. */
export function readKeptTrials({ inventory, config, kept }: Run): PlannedTrial[] {
  if (kept.size === 0) return [];
  const clusterPolicy = findPolicyInEffect(inventory, config);
  const trials: PlannedTrial[] = [];
  for (const template of findTemplates(inventory).templates) {
    if (!kept.has(template.resource)) continue;
    const trial = resultOrError(Failure, () =>
      readTrial(template, inventory, config, clusterPolicy),
    );
    // A template that cannot be read has no pods to check, and is delivered as it was.
    if (trial && !(trial instanceof Failure)) trials.push(trial);
  }
  return trials;
}

/**
 * Works out the plan of one kept template, by comparing the pods of its source with those that it is
 * delivered with. Undefined for an unknown kind of job, and for a template in a ConfigMap.
 */
function readTrial(
  template: TrialTemplate,
  inventory: Inventory,
  runConfig: Config,
  clusterPolicy: PolicySettings | undefined,
): PlannedTrial | undefined {
  const currentConfig = configForObject(template.resource, runConfig);
  const job = template.reader.map(template.path);
  const kind = findJobKind(scalarText(job.apiVersion), scalarText(job.kind), currentConfig);
  const owner = inlineOwner(template);
  if (!kind || !owner) return undefined;

  const deliveredResource = resourceAsDelivered(template.resource, inventory);
  const reader = new StrictReader(deliveredResource);
  const deliveredTemplate = { ...template, resource: deliveredResource, reader };
  const podsAsDelivered = findPods(deliveredTemplate, kind, inventory);
  const sourcePods = findPods(template, kind, inventory);
  const delivered = sourcePods.map((source, index) =>
    readDeliveredPod(source, podsAsDelivered[index] ?? source, reader),
  );

  const deliveredMode = inferCollectorMode(owner, inventory.current(template.resource));
  const config = {
    ...withoutPodSettings(currentConfig),
    arguments: inferArgumentsSetting(delivered, deliveredMode),
    entrypoints: inferEntrypoints(delivered),
  };

  const deliveredLabels = primaryPodLabelsOf({ ...owner, resource: deliveredResource });
  const wereLabelsReplaced = !sameValue(deliveredLabels, primaryPodLabelsOf(owner));
  // A new hydration may choose a primary pod that the user's primaryPodLabels miss, and replace them.
  // A kept pod that they miss is primary only if its own hydration did so.
  const stockPods = stockPodsOf(sourcePods, template, kind, inventory, config).map(
    (stock): StockPod =>
      stock.primary === 'chosen' && !wereLabelsReplaced ? { ...stock, primary: 'none' } : stock,
  );

  const situation = { template, pods: stockPods, inventory, config };
  const policy = applicablePolicy(deliveredMode, clusterPolicy, situation);
  const collectorMode: PodMode = policy && deliveredMode === 'webhook' ? 'policy' : deliveredMode;
  const modes = { istio: inferIstioMode(delivered), collector: collectorMode };
  // Nothing is written from this plan, so it does not need the trial's name.
  const trialName = { text: '' };
  const setup = webhookCollectorSetup(owner.collectorKind, inventory);
  const context = { ...situation, modes, setup, trialName, policy };
  const pods = stockPods.flatMap((stock, index) => {
    const pod = delivered[index];
    return pod ? readPodPlan(stock, pod, currentConfig.istio.mode, context) : [];
  });
  const plan = {
    modes,
    obstacles: [],
    trialName,
    labels: {},
    primaryLabels: wereLabelsReplaced ? deliveredLabels : undefined,
    failurePolicyContainer: undefined,
    pods,
  };
  return { template, kind, config, plan };
}

/**
 * The functions that find pods read only `resource.source`. To have them read the delivered object,
 * with all that hydration added, this makes a copy of the resource that gives that object as `source`.
 */
function resourceAsDelivered(resource: Resource, inventory: Inventory): Resource {
  return new Resource(resource.asRead, resource.namespace, inventory.current(resource));
}

/** `native` mode changes the collector's kind to Push, `container` changes it to Custom, and `webhook` leaves it. */
function inferCollectorMode(owner: TrialOwner, delivered: JsonMap): PodMode {
  const kind = collectorKindOf(valueAt(delivered, ...owner.collectorPath));
  if (kind === owner.collectorKind) return kind === 'Push' ? 'none' : 'webhook';
  // Release 0.1 also changed the kind when it moved the user's own collector into the pod.
  if (!isStockCollector(owner.collectorKind) || !metricsLocation(owner)) return 'none';
  return kind === 'Push' ? 'native' : 'container';
}

/** The admission policy serves a kept pod as it does any other, unless the pod has a hydrated collector. */
function applicablePolicy(
  mode: PodMode,
  policy: PolicySettings | undefined,
  situation: Omit<PolicySituation, 'policy'>,
): PolicySettings | undefined {
  if (!policy || addsCollector(mode)) return undefined;
  return obstacleToPolicy({ ...situation, policy }) ? undefined : policy;
}

/** The config without the settings that would add something to a pod, since no setting changes a kept pod. */
function withoutPodSettings(config: Config): Config {
  return {
    ...config,
    istio: { ...config.istio, workerBypass: [], overrideOptOut: false },
    collector: {
      ...config.collector,
      // In this mode, the planner turns no helper into a native sidecar unless it is asked to.
      mode: 'container',
      route: 'auto',
      images: {},
    },
    sidecars: { add: [], promote: [] },
  };
}

function readPodPlan(
  stock: StockPod,
  delivered: DeliveredPod,
  configuredIstioMode: IstioMode,
  context: TemplateContext,
): PodPlan {
  // A hydrated collector serves a trainer, so a pod whose trainer is unknown has no such collector.
  const lacksCollector = !stock.trainer && addsCollector(context.modes.collector);
  const reporting = planReporting(lacksCollector ? { ...stock, primary: 'none' } : stock, context);
  const { collector, reporter, waitsForAll } = reporting;

  let unwrappable: Unwrappable | undefined;
  if (!delivered.wrapper) unwrappable = reporting.command.unwrappable ?? { code: 'kept-unwrapped' };
  const command = { isRewritten: reporter === 'other', viaEnvironment: [], unwrappable };
  const steps = readProxySteps(delivered, context.config);
  const { added } = delivered;
  return {
    pod: stock.pod,
    trainer: stock.trainer,
    // Hydration gives a pod the trial's label only if the pod skips Katib's webhook.
    webhookLabels: KATIB_TRIAL in added.labels ? added.labels : undefined,
    mesh: readMeshPlan(delivered, reporter, configuredIstioMode, context),
    peerMetadata: added,
    sidecars: readSidecars(stock, delivered, context),
    reporter,
    collector: collector && { ...collector, isImageAssumed: false },
    waitsForAll,
    wrapper: planWrapper(stock, command, steps, collector?.handover, context),
    unwrappable,
  };
}

function readSidecars(
  stock: StockPod,
  { source, pod }: DeliveredPod,
  context: TemplateContext,
): SidecarPlan {
  // The hydrated collector is a native sidecar too, but a SidecarPlan does not list it.
  const initContainers = listAt(pod.specFields, 'initContainers').filter(
    (container) => !hasGeneratedScript(container),
  );
  const specFields = { ...pod.specFields, initContainers };
  const sidecars = planSidecars({ ...stock, pod: { ...pod, specFields } }, context);
  // A native sidecar that is a regular container in the source was promoted by hydration.
  return { ...sidecars, promoted: sidecars.names.filter((name) => containerNamed(source, name)) };
}
