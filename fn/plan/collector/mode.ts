/** The fall-back table: the first mode, from the wanted one on, that can serve a template. */
import { posix } from 'node:path';
import { settingsOf } from '../../config/annotations';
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
import { soleOwner, type TrialTemplate } from '../../workloads/templates';
import type { PodMode } from '../plan';
import { reportingPods, type StockPod } from '../stock-pod';
import { hasStrayPlaceholder } from './copied';
import { obstacleToPolicy, reasonToHydrate, staysUnwrapped } from './policy';
import { mountAt } from './volumes';

interface Given {
  pods: readonly StockPod[];
  inventory: Inventory;
  config: Config;
  /** Kueue would count a collector in the template against the job's queue. */
  isQueued: boolean;
}

interface Situation extends Given {
  owner: TrialOwner;
  primaries: StockPod[];
}

type Rules = Partial<Record<Obstacle, (situation: Situation) => boolean>>;

const podOf = ({ pod }: StockPod) => pod;
const hasUnknownCommand = ({ primaries }: Situation) =>
  primaries.some(({ trainer }) => trainer?.command.isKnown !== true);

const demandOf = (resource: Resource) =>
  settingsOf(resource).findLast(({ key }) => key === 'collector.mode');

const BLOCK_BOTH: Rules = {
  'stops-early': ({ owner }) => owner.stopsEarly,
  'custom-collector': ({ owner }) => owner.collectorKind === 'Custom',
  'no-stock-collector': ({ owner }) => !isStockCollector(owner.collectorKind),
  'collector-incomplete': ({ owner }) => !isComplete(owner),
  'no-primary-pod': ({ primaries }) => primaries.length === 0,
};

/** The first rule that applies gives the reason. */
const RULES: Record<Exclude<CollectorMode, 'webhook'>, Rules> = {
  native: {
    ...BLOCK_BOTH,
    'command-unknown': (situation) =>
      hasUnknownCommand(situation) && !staysUnwrapped(situation.owner, situation.config),
    'operator-makes-pods': ({ primaries }) => primaries.some(({ pod }) => !pod.spec),
    'primary-chosen': ({ primaries }) => primaries.some(({ primary }) => primary === 'chosen'),
    'primary-shares-template': ({ primaries }) =>
      primaries.some(({ primary }) => primary === 'some'),
    'names-unknown': ({ owner }) =>
      (owner.isTrial && owner.resource.name === '') ||
      (suggestionFolder(owner) !== undefined && suggestionName(owner) === undefined),
    'job-may-not-wait': ({ owner, pods }) =>
      dependenceOnPrimary(owner, pods.map(podOf)) !== 'awaited',
    'copy-would-be-refused': ({ owner }) => hasStrayPlaceholder(owner),
    // Only the webhook can add it later, so those who ask to do without that keep the sidecar.
    'job-is-queued': ({ isQueued, owner, config }) =>
      isQueued &&
      config.webhooks.trialPods !== 'skip' &&
      !staysUnwrapped(owner, config) &&
      !demandOf(owner.resource),
    'command-needs-shell': ({ primaries, owner, config }) =>
      staysUnwrapped(owner, config) &&
      primaries.some(({ trainer }) => trainer?.invocation.kind !== 'exact'),
  },
  container: {
    ...BLOCK_BOTH,
    'command-unknown': hasUnknownCommand,
    'primaries-differ': ({ primaries, owner }) => {
      const folder = metricsLocation(owner)?.folder ?? '';
      const needs = primaries.map(({ pod, trainer }) => [
        pod.restartPolicy === 'Never',
        mountAt(folder, listAt(trainer?.fields, 'volumeMounts')) ?? null,
      ]);
      return needs.some((need) => !sameValue(need, needs[0]));
    },
  },
};

function isComplete(owner: TrialOwner): boolean {
  const folder = metricsLocation(owner)?.folder;
  if (folder !== undefined && (!posix.isAbsolute(folder) || folder === '/')) return false;
  return metricNames(owner.objective).length > 0;
}

interface Choice {
  mode: PodMode;
  obstacles: Obstacle[];
  /** The admission policy, if the template can leave its pods to that. */
  policy?: PolicySettings;
}

/** The policy comes first, since it leaves the template as it is written. */
export function chooseCollectorMode(
  template: TrialTemplate,
  given: Given,
  policy: PolicySettings | undefined,
): Choice {
  const withoutPolicy = chooseAmongOurModes(template, given);
  if (!policy) return withoutPolicy;
  const situation = { template, policy, ...given };
  const obstacle = obstacleToPolicy(situation);
  const reason = obstacle ?? reasonToHydrate(situation);
  if (withoutPolicy.mode === 'none') return reason ? withoutPolicy : { ...withoutPolicy, policy };
  // Katib's own collector is the policy's, whether or not the command needs a wrapper.
  const hasKatibsCollector = withoutPolicy.mode === 'webhook' && !obstacle;
  const isDemanded = demandOf(template.resource) !== undefined;
  if (hasKatibsCollector || (!reason && !isDemanded))
    return { mode: 'policy', obstacles: [], policy };
  const obstacles = new Set([...(reason ? [reason] : []), ...withoutPolicy.obstacles]);
  return { mode: withoutPolicy.mode, obstacles: [...obstacles] };
}

function chooseAmongOurModes(template: TrialTemplate, given: Given): Choice {
  const { pods, config } = given;
  const owner = soleOwner(template);
  if (owner?.collectorKind === 'Push') return { mode: 'none', obstacles: [] };
  const primaries = reportingPods(pods);
  const obstacleTo = (mode: CollectorMode): Obstacle | undefined => {
    if (mode === 'webhook') return undefined;
    if (!owner) return 'shared-template';
    const situation = { owner, primaries, ...given };
    const rules = RULES[mode];
    return (Object.keys(rules) as Obstacle[]).find((obstacle) => rules[obstacle]?.(situation));
  };

  for (const { resource } of [template, ...template.owners]) {
    // A mode that an object asks for itself is never fallen back from.
    const demand = demandOf(resource);
    const mode = COLLECTOR_MODES.find((known) => known === demand?.value);
    const obstacle = mode && obstacleTo(mode);
    if (demand && obstacle)
      fail('mode-unavailable', demand.place, { mode, reason: OBSTACLES[obstacle] });
  }
  const modes = COLLECTOR_MODES.slice(COLLECTOR_MODES.indexOf(config.collector.mode));
  const mode = modes.find((candidate) => !obstacleTo(candidate)) ?? 'webhook';
  const obstacles = modes.slice(0, modes.indexOf(mode)).flatMap((tried) => obstacleTo(tried) ?? []);
  return { mode, obstacles: [...new Set(obstacles)] };
}
