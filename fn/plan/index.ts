/** The stage that makes a plan for each trial template. Transforms carry out the plans, and checks read them. */
import type { Config } from '../config/config';
import { configForObject } from '../config/object-config';
import { fail } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { findPolicyInEffect, type PolicySettings } from '../inventory/policy';
import { collectorSetup } from '../katib/collector-setup';
import { escapesPlaceholders, placeholder, TRIAL_NAME_REFERENCE } from '../katib/parameters';
import type { Resource } from '../krm/resource';
import { type KeptExperiment, tryHydrationStep } from '../memory/kept';
import type { Recall } from '../memory/recall';
import { listAt, mapAt, stringAt, unusedName, valueAt } from '../text/json';
import { createLimitCounter, LIMIT_MESSAGES, LIMITS } from '../text/limits';
import type { JobKind } from '../workloads/job-kind-fields';
import { findJobKind, findPods } from '../workloads/job-kinds';
import { findTemplates, inlineOwner, type TrialTemplate } from '../workloads/templates';
import { chooseCollectorMode } from './collector/mode';
import { isQueued } from './collector/resources';
import { experimentLabels, primaryLabelsFor } from './sibling-pods';
import type { PodPlan, TrialName, TrialPlan } from './plan';
import { planPod } from './pod';
import { type StockPod, stockPodsOf } from './stock-pod';

/** Against the limit on pods, this many replicas count as one more pod. They take about as much RAM as its plan. */
const REPLICAS_COUNTED_AS_POD = 32;

export interface PlannedTrial {
  template: TrialTemplate;
  kind: JobKind;
  /** The run's config, with the settings of the object that holds the template. */
  config: Config;
  plan: TrialPlan;
}

/** All that a transform or a check is given. */
export interface Run extends Recall {
  inventory: Inventory;
  config: Config;
  /** A template has no plan if its kind of job is unknown, or if its Experiment is kept. */
  trials: PlannedTrial[];
  /** The remembered Experiments that are left as they are, because a new hydration would change them. */
  kept: ReadonlyMap<Resource, KeptExperiment>;
  /** The remembered Experiments whose new hydration has failed. A second pass will keep them. */
  refused: ReadonlySet<Resource>;
}

/** A template and its pods, before any mode is chosen. */
interface StockTrial extends Omit<PlannedTrial, 'plan'> {
  pods: StockPod[];
}

export function planRun(given: Omit<Run, 'trials' | 'refused'>): Run {
  const { inventory, config, recalled, kept } = given;
  const refused = new Set<Resource>();
  const attempt = <T>({ resource }: TrialTemplate, step: () => T) =>
    tryHydrationStep(resource, { recalled, refused }, step);

  // All pods are counted before any is planned, so that a run with too many fails at once.
  const countPods = createLimitCounter('pods');
  const stockTrials: StockTrial[] = [];
  for (const template of findTemplates(inventory).templates) {
    if (kept.has(template.resource)) continue;
    const trial = attempt(template, () => readStockTrial(template, inventory, config));
    if (!trial) continue;
    for (const { pod } of trial.pods) {
      countPods(1 + Math.floor(pod.replicas.length / REPLICAS_COUNTED_AS_POD));
    }
    stockTrials.push(trial);
  }

  // A cluster has one admission policy, so an Experiment's own settings do not affect it.
  const policy = findPolicyInEffect(inventory, config);
  const trials: PlannedTrial[] = [];
  for (const { pods, ...trial } of stockTrials) {
    const { template } = trial;
    const plan = attempt(template, () =>
      planTrial(template, pods, inventory, trial.config, policy),
    );
    if (plan) trials.push({ ...trial, plan });
  }
  return { ...given, trials, refused };
}

/** Returns undefined for an unknown kind of job. */
function readStockTrial(
  template: TrialTemplate,
  inventory: Inventory,
  runConfig: Config,
): StockTrial | undefined {
  const { reader, path } = template;
  const job = reader.map(path);
  const apiVersion = stringAt(job, 'apiVersion');
  const kindName = stringAt(job, 'kind');
  if (apiVersion === undefined || kindName === undefined) {
    return reader.refuse(path, 'an object with apiVersion and kind');
  }
  const config = configForObject(template.resource, runConfig);
  const kind = findJobKind(apiVersion, kindName, config);
  if (!kind) return undefined;
  const pods = stockPodsOf(findPods(template, kind, inventory), template, kind, inventory, config);
  if (pods.length > LIMITS.podsInTrial) {
    fail('limit-exceeded', template.resource.place(path), { problem: LIMIT_MESSAGES.podsInTrial });
  }
  return { template, kind, config, pods };
}

function planTrial(
  template: TrialTemplate,
  pods: readonly StockPod[],
  inventory: Inventory,
  config: Config,
  clusterPolicy: PolicySettings | undefined,
): TrialPlan {
  const setup = collectorSetup(inlineOwner(template)?.collectorKind ?? 'StdOut', inventory, config);
  const modeInput = { pods, inventory, config, isQueued: isQueued(template, inventory) };
  const { mode, obstacles, policy } = chooseCollectorMode(template, modeInput, clusterPolicy);
  const modes = { istio: config.istio.mode, collector: mode };
  const trialName = trialNameIn(template);
  const context = { template, inventory, modes, setup, trialName, config, policy, pods };
  const podPlans = pods.map((pod) => planPod(pod, context));
  const labels = experimentLabels(podPlans, context);
  const primaryLabels = primaryLabelsFor(context);
  const failurePolicyContainer = containerForFailurePolicy(template, podPlans);
  return {
    modes,
    obstacles,
    trialName,
    labels,
    primaryLabels,
    failurePolicyContainer,
    pods: podPlans,
  };
}

/** A Job that sets any of these gets no failure policy from hydration. */
const FAILURE_FIELDS = ['podFailurePolicy', 'backoffLimitPerIndex', 'podReplacementPolicy'];

/**
 * The container to name in a `podFailurePolicy`, if the Job is to get one. Katib deletes a failed
 * trial's pod and keeps only the Job's message. With the policy, that message has the container's exit
 * code in place of "backoff limit". The policy also ends retries, so it suits only a Job that has none.
 */
function containerForFailurePolicy(
  { reader, path }: TrialTemplate,
  podPlans: readonly PodPlan[],
): string | undefined {
  const job = reader.map(path);
  const spec = mapAt(job, 'spec');
  const [plan] = podPlans;
  if (job.apiVersion !== 'batch/v1' || !plan) return undefined;
  const hasNoRetries = spec.backoffLimit === 0 && plan.pod.restartPolicy === 'Never';
  const handlesOwnFailures = FAILURE_FIELDS.some((field) => field in spec);
  // A cluster that has native sidecars is also new enough for `podFailurePolicy`.
  const isSupported = plan.collector?.handover.isSidecar === true;
  return hasNoRetries && !handlesOwnFailures && isSupported ? plan.trainer?.name : undefined;
}

/** How the template can refer to its trial's name. An Experiment needs a trial parameter for that. */
function trialNameIn({ resource, reader, path }: TrialTemplate): TrialName {
  if (resource.kind === 'Trial') return { text: resource.name };
  const parameters = listAt(resource.source, 'spec', 'trialTemplate', 'trialParameters');
  // A source that is written for Flux's substitution doubles the `$` of each placeholder. The added
  // placeholders then have to do the same.
  const escape = escapesPlaceholders(reader.get(path)) ? '$' : '';
  const reference = escape + TRIAL_NAME_REFERENCE;
  const declared = parameters.find((parameter) => valueAt(parameter, 'reference') === reference);
  const declaredName = stringAt(declared, 'name');
  const name = declaredName ?? unusedName('trialName', parameters);
  return {
    text: escape + placeholder(name),
    undeclared: declaredName === undefined ? { name, reference } : undefined,
  };
}
