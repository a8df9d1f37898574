/** The stage that decides. Transforms and checks read what it returns. */
import type { Config } from '../config/config';
import { configOf } from '../config/object-config';
import { fail } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { policyIn, type PolicySettings } from '../inventory/policy';
import { collectorSetup } from '../katib/collector-setup';
import { escapesPlaceholders, placeholder, TRIAL_NAME_REFERENCE } from '../katib/parameters';
import type { Resource } from '../krm/resource';
import { type Kept, unlessRefused } from '../memory/kept';
import type { Recall } from '../memory/recall';
import { at, freeName, listAt, mapAt, stringAt } from '../text/json';
import { budgetOf, LIMITS, PROBLEMS } from '../text/limits';
import { type JobKind, jobKindOf } from '../workloads/job-kinds';
import { findTemplates, soleOwner, type TrialTemplate } from '../workloads/templates';
import { chooseCollectorMode } from './collector/mode';
import { isQueued } from './collector/resources';
import { experimentLabels, primaryLabelsFor } from './sibling-pods';
import type { PodPlan, TrialName, TrialPlan } from './plan';
import { planPod } from './pod';
import { type StockPod, stockPodsOf } from './stock-pod';

/** So many of a pod's replicas take about the memory of its plan. */
const REPLICAS_A_POD = 32;

export interface PlannedTrial {
  template: TrialTemplate;
  kind: JobKind;
  /** The run's, with the settings of the object that holds the template. */
  config: Config;
  plan: TrialPlan;
}

/** All that a transform or a check is given. */
export interface Run extends Recall {
  inventory: Inventory;
  config: Config;
  /** A template of a kind that we do not know has no plan, nor has that of a kept Experiment. */
  trials: PlannedTrial[];
  /** The remembered Experiments that a new hydration would change. */
  kept: ReadonlyMap<Resource, Kept>;
  /** The remembered Experiments whose new hydration has failed, and that are yet to be kept. */
  refused: ReadonlySet<Resource>;
}

export function planRun(given: Omit<Run, 'trials' | 'refused'>): Run {
  const { inventory, config, recalled, kept } = given;
  const refused = new Set<Resource>();
  const spendPods = budgetOf('pods');
  // All pods are counted before any is planned, so that too many are refused at once.
  const stockTrials = findTemplates(inventory).templates.flatMap((template) => {
    if (kept.has(template.resource)) return [];
    const read = () => stockTrialOf(template, inventory, config);
    const trial = unlessRefused(template.resource, { recalled, refused }, read);
    for (const { pod } of trial?.pods ?? [])
      spendPods(1 + Math.floor(pod.replicas.length / REPLICAS_A_POD));
    return trial ?? [];
  });
  // There is one policy for the cluster, so an Experiment's own settings do not shape it.
  const policy = policyIn(inventory, config);
  const trials = stockTrials.flatMap(({ pods, ...trial }) => {
    const planned = () => planTrial(trial.template, pods, inventory, trial.config, policy);
    const plan = unlessRefused(trial.template.resource, { recalled, refused }, planned);
    return plan ? { ...trial, plan } : [];
  });
  return { ...given, trials, refused };
}

/** Undefined for a kind of job that we do not know. */
function stockTrialOf(template: TrialTemplate, inventory: Inventory, common: Config) {
  const { reader, path } = template;
  const [apiVersion, name] = ['apiVersion', 'kind'].map((key) => stringAt(reader.map(path), key));
  if (apiVersion === undefined || name === undefined)
    return reader.refuse(path, 'an object with apiVersion and kind');
  const config = configOf(template.resource, common);
  const kind = jobKindOf(apiVersion, name, config);
  if (!kind) return undefined;
  const pods = stockPodsOf(template, kind, inventory, config);
  if (pods.length > LIMITS.podsInTrial)
    fail('limit-exceeded', template.resource.place(path), { problem: PROBLEMS.podsInTrial });
  return { template, kind, config, pods };
}

function planTrial(
  template: TrialTemplate,
  pods: readonly StockPod[],
  inventory: Inventory,
  config: Config,
  clustersPolicy: PolicySettings | undefined,
): TrialPlan {
  const setup = collectorSetup(soleOwner(template)?.collectorKind ?? 'StdOut', inventory, config);
  const given = { pods, inventory, config, isQueued: isQueued(template, inventory) };
  const { mode, obstacles, policy } = chooseCollectorMode(template, given, clustersPolicy);
  const modes = { istio: config.istio.mode, collector: mode };
  const trialName = trialNameIn(template);
  const context = { template, inventory, modes, setup, trialName, config, policy, pods };
  const planned = pods.map((pod) => planPod(pod, context));
  const labels = experimentLabels(planned, context);
  const primaryLabels = primaryLabelsFor(context);
  const blamed = containerToBlame(template, planned);
  return { modes, obstacles, trialName, labels, primaryLabels, blamed, pods: planned };
}

/**
 * Katib deletes a failed trial's pod, and keeps only its Job's message. A failure policy puts the exit
 * code there in place of "backoff limit". It also ends retries, so it serves only a Job that has none.
 */
function containerToBlame(
  { reader, path }: TrialTemplate,
  [plan]: readonly PodPlan[],
): string | undefined {
  const job = reader.map(path);
  const spec = mapAt(job, 'spec');
  const hasNoRetries =
    job.apiVersion === 'batch/v1' &&
    spec.backoffLimit === 0 &&
    plan?.pod.restartPolicy === 'Never' &&
    ['podFailurePolicy', 'backoffLimitPerIndex', 'podReplacementPolicy'].every(
      (field) => !(field in spec),
    );
  // A sidecar shows that the cluster is new enough for the field.
  return hasNoRetries && plan.collector?.handover.isSidecar ? plan.trainer?.name : undefined;
}

function trialNameIn({ resource, reader, path }: TrialTemplate): TrialName {
  if (resource.kind === 'Trial') return { text: resource.name };
  const parameters = listAt(resource.source, 'spec', 'trialTemplate', 'trialParameters');
  // A source for Flux's substitution doubles the dollar of each placeholder, so ours follow suit.
  const escape = escapesPlaceholders(reader.get(path)) ? '$' : '';
  const reference = escape + TRIAL_NAME_REFERENCE;
  const declared = parameters.find((parameter) => at(parameter, 'reference') === reference);
  const own = stringAt(declared, 'name');
  const name = own ?? freeName('trialName', parameters);
  return {
    text: escape + placeholder(name),
    undeclared: own === undefined ? { name, reference } : undefined,
  };
}
