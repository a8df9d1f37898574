/**
 * Chooses a template's collector mode. Starting at the configured mode, it tries `native`, `container`
 * and `webhook` in that order, and takes the first to which there is no obstacle. An admission
 * policy, if the cluster has one, is preferred to all three.
 */
import { posix } from 'node:path';
import { readObjectSettings } from '../../config/annotations';
import { COLLECTOR_MODES, type CollectorMode, type Config } from '../../config/config';
import { fail } from '../../findings/finding';
import { type Obstacle, OBSTACLES } from '../../findings/reasons';
import type { Inventory } from '../../inventory/inventory';
import type { PolicySettings } from '../../inventory/policy';
import { isStockCollector, metricsLocation } from '../../katib/collector';
import { metricNames } from '../../katib/defaults';
import { suggestionFolder, suggestionName, type TrialOwner } from '../../katib/trial-owner';
import type { Resource } from '../../krm/resource';
import { listAt, sameValue } from '../../text/json';
import { dependenceOnPrimary } from '../../workloads/success';
import { inlineOwner, type TrialTemplate } from '../../workloads/templates';
import type { PodMode } from '../plan';
import { reportingPods, type StockPod } from '../stock-pod';
import { hasUndeclaredPlaceholder } from './placeholders';
import { isWrappingOff, obstacleToPolicy, reasonToAvoidPolicy } from './policy';
import { mountAt } from './volumes';

/** What the choice rests on, besides the template itself. */
interface ModeInput {
  pods: readonly StockPod[];
  inventory: Inventory;
  config: Config;
  /** Kueue would count a collector in the template against the job's queue. */
  isQueued: boolean;
}

interface RuleInput extends ModeInput {
  owner: TrialOwner;
  /** The primary pods that can report. */
  primaries: StockPod[];
}

/** For each obstacle, a test of whether it applies. findings/reasons.ts says in words what each means. */
type Rules = Partial<Record<Obstacle, (input: RuleInput) => boolean>>;

const COMMON_RULES: Rules = {
  'stops-early': ({ owner }) => owner.stopsEarly,
  'custom-collector': ({ owner }) => owner.collectorKind === 'Custom',
  'no-stock-collector': ({ owner }) => !isStockCollector(owner.collectorKind),
  'collector-incomplete': ({ owner }) => !hasUsableCollectorSpec(owner),
  'no-primary-pod': ({ primaries }) => primaries.length === 0,
};

/** The first rule that applies gives the obstacle. `webhook` can serve any template, so it has no rules. */
const RULES_BY_MODE: Record<Exclude<CollectorMode, 'webhook'>, Rules> = {
  native: {
    ...COMMON_RULES,
    'command-unknown': (input) =>
      hasUnknownCommand(input) && !isWrappingOff(input.owner, input.config),
    'operator-makes-pods': ({ primaries }) => primaries.some(({ pod }) => !pod.spec),
    'primary-chosen': ({ primaries }) => primaries.some(({ primary }) => primary === 'chosen'),
    'primary-shares-template': ({ primaries }) =>
      primaries.some(({ primary }) => primary === 'some'),
    'names-unknown': lacksNeededName,
    'job-may-not-wait': jobMayNotWait,
    'copy-would-be-refused': ({ owner }) => hasUndeclaredPlaceholder(owner),
    'job-is-queued': shouldKeepCollectorOutOfQueue,
    'command-needs-shell': ({ primaries, owner, config }) =>
      isWrappingOff(owner, config) &&
      primaries.some(({ trainer }) => trainer?.invocation.kind !== 'exact'),
  },
  container: {
    ...COMMON_RULES,
    'command-unknown': hasUnknownCommand,
    'primaries-differ': primariesNeedDifferentCollectors,
  },
};

function hasUsableCollectorSpec(owner: TrialOwner): boolean {
  const folder = metricsLocation(owner)?.folder;
  const isBadFolder = folder !== undefined && (!posix.isAbsolute(folder) || folder === '/');
  return !isBadFolder && metricNames(owner.objective).length > 0;
}

function hasUnknownCommand({ primaries }: RuleInput): boolean {
  return primaries.some(({ trainer }) => trainer?.command.isKnown !== true);
}

/** A sidecar's pod has to name the trial, and the suggestion's volume claim if it mounts that. */
function lacksNeededName({ owner }: RuleInput): boolean {
  if (owner.isTrial && owner.resource.name === '') return true;
  return suggestionFolder(owner) !== undefined && suggestionName(owner) === undefined;
}

function jobMayNotWait({ owner, pods }: RuleInput): boolean {
  const jobPods = pods.map(({ pod }) => pod);
  return dependenceOnPrimary(owner, jobPods) !== 'awaited';
}

/**
 * Kueue does not count a collector that Katib's webhook adds later, so a queued job is better off
 * without the sidecar. It keeps the sidecar if the user's settings allow no other mode: they skip the
 * webhook, turn wrapping off, or name a mode in an annotation.
 */
function shouldKeepCollectorOutOfQueue({ isQueued, owner, config }: RuleInput): boolean {
  if (!isQueued) return false;
  const needsSidecar =
    config.webhooks.trialPods === 'skip' ||
    isWrappingOff(owner, config) ||
    findModeAnnotation(owner.resource) !== undefined;
  return !needsSidecar;
}

/** In `container` mode, Katib adds one and the same Custom collector to every primary pod. */
function primariesNeedDifferentCollectors({ primaries, owner }: RuleInput): boolean {
  const folder = metricsLocation(owner)?.folder ?? '';
  const needs = primaries.map(({ pod, trainer }) => ({
    neverRestarts: pod.restartPolicy === 'Never',
    metricsMount: mountAt(folder, listAt(trainer?.fields, 'volumeMounts')) ?? null,
  }));
  return needs.some((need) => !sameValue(need, needs[0]));
}

/** The `collector.mode` that an object sets for itself in an annotation. */
function findModeAnnotation(resource: Resource) {
  return readObjectSettings(resource).findLast(({ key }) => key === 'collector.mode');
}

interface Choice {
  mode: PodMode;
  /** Why the modes that would have been preferred were not chosen. */
  obstacles: Obstacle[];
  /** The admission policy, if the template can leave its pods to that. */
  policy?: PolicySettings;
}

/** The policy is preferred wherever it works, because it leaves the template as it is written. */
export function chooseCollectorMode(
  template: TrialTemplate,
  input: ModeInput,
  policy: PolicySettings | undefined,
): Choice {
  const withoutPolicy = chooseWithoutPolicy(template, input);
  if (!policy) return withoutPolicy;
  const situation = { template, policy, ...input };
  const obstacle = obstacleToPolicy(situation);
  const objection = obstacle ?? reasonToAvoidPolicy(situation);

  // A trainer that pushes its own metrics has no collector, but the policy can still handle its proxy.
  if (withoutPolicy.mode === 'none') {
    return objection ? withoutPolicy : { ...withoutPolicy, policy };
  }

  // If the pods get Katib's own collector anyway, the policy acts on it, even if the command needs a wrapper.
  const policyActsAnyway = withoutPolicy.mode === 'webhook' && !obstacle;
  const hasOwnMode = findModeAnnotation(template.resource) !== undefined;
  if (policyActsAnyway || (!objection && !hasOwnMode)) {
    return { mode: 'policy', obstacles: [], policy };
  }
  if (!objection) return withoutPolicy;
  const obstacles = new Set([objection, ...withoutPolicy.obstacles]);
  return { mode: withoutPolicy.mode, obstacles: [...obstacles] };
}

function chooseWithoutPolicy(template: TrialTemplate, input: ModeInput): Choice {
  const owner = inlineOwner(template);
  if (owner?.collectorKind === 'Push') return { mode: 'none', obstacles: [] };
  const primaries = reportingPods(input.pods);
  const findObstacle = (mode: CollectorMode): Obstacle | undefined => {
    if (mode === 'webhook') return undefined;
    if (!owner) return 'shared-template';
    const ruleInput = { owner, primaries, ...input };
    const rules = RULES_BY_MODE[mode];
    return (Object.keys(rules) as Obstacle[]).find((obstacle) => rules[obstacle]?.(ruleInput));
  };

  // A mode that an object names in its own annotation has no fall-back: an obstacle is an error.
  for (const { resource } of [template, ...template.owners]) {
    const annotation = findModeAnnotation(resource);
    const mode = COLLECTOR_MODES.find((known) => known === annotation?.value);
    if (!annotation || !mode) continue;
    const obstacle = findObstacle(mode);
    if (obstacle) fail('mode-unavailable', annotation.place, { mode, reason: OBSTACLES[obstacle] });
  }

  const candidates = COLLECTOR_MODES.slice(COLLECTOR_MODES.indexOf(input.config.collector.mode));
  const obstacles = new Set<Obstacle>();
  for (const mode of candidates) {
    const obstacle = findObstacle(mode);
    if (!obstacle) return { mode, obstacles: [...obstacles] };
    obstacles.add(obstacle);
  }
  return { mode: 'webhook', obstacles: [...obstacles] };
}
