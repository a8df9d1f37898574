/** The fall-back table: the first mode, from the wanted one on, that can serve a template. */
import { posix } from 'node:path';
import { settingsOf } from '../../config/annotations';
import { COLLECTOR_MODES, type CollectorMode, type Config } from '../../config/config';
import { fail } from '../../findings/finding';
import { type Obstacle, OBSTACLES } from '../../findings/reasons';
import { isStockCollector, metricsLocation } from '../../katib/collector';
import { metricNames } from '../../katib/defaults';
import { suggestionFolder, suggestionName, type TrialOwner } from '../../katib/trial-owner';
import { type Path, stringAt } from '../../text/json';
import type { JobKind } from '../../workloads/job-kinds';
import { primaryBearing } from '../../workloads/success';
import { soleOwner, type TrialTemplate } from '../../workloads/templates';
import { hasStrayPlaceholder, wouldLoseFields } from './copied';
import type { StockPod } from '../stock-pod';

interface Given {
  kind: JobKind;
  pods: readonly StockPod[];
  config: Config;
}

interface Situation extends Given {
  owner: TrialOwner;
  /** The pods that have a primary replica. */
  primaries: StockPod[];
}

interface Rule {
  blocks: CollectorMode[];
  obstacle: Obstacle;
  applies: (situation: Situation) => boolean;
}

const BOTH: CollectorMode[] = ['native', 'container'];
const isCommandUnknown = ({ primaries }: Situation) =>
  primaries.some(({ trainer }) => trainer?.command.isKnown !== true);

/** Whether `native` puts its wrapper around a command. */
export function wrapsNatively(
  { trainer }: StockPod,
  collectorKind: string | undefined,
  config: Config,
): boolean {
  return (
    trainer?.command.isKnown === true &&
    (collectorKind === 'StdOut' || config.collector.wrapCommand)
  );
}

const RULES: Rule[] = [
  {
    blocks: BOTH,
    obstacle: 'operator-makes-pods',
    applies: ({ kind }) => kind.needsWebhook === true,
  },
  {
    blocks: BOTH,
    obstacle: 'stops-early',
    applies: ({ owner }) => owner.stopsEarly,
  },
  {
    blocks: BOTH,
    obstacle: 'no-stock-collector',
    applies: ({ owner }) =>
      !isStockCollector(owner.collectorKind) && owner.collectorKind !== 'Custom',
  },
  {
    blocks: BOTH,
    obstacle: 'collector-incomplete',
    applies: ({ owner }) => !isComplete(owner),
  },
  { blocks: BOTH, obstacle: 'no-primary-pod', applies: ({ primaries }) => primaries.length === 0 },
  {
    blocks: BOTH,
    obstacle: 'primary-shares-template',
    applies: ({ primaries }) => primaries.some(({ primary }) => primary === 'some'),
  },
  {
    blocks: BOTH,
    obstacle: 'no-primary-container',
    applies: ({ primaries }) =>
      primaries.some(({ trainer }) => trainer?.isPrimaryContainer !== true),
  },
  {
    blocks: BOTH,
    obstacle: 'names-unknown',
    applies: ({ owner }) =>
      (owner.isTrial && owner.resource.name === '') ||
      (suggestionFolder(owner) !== undefined && suggestionName(owner) === undefined),
  },
  {
    blocks: BOTH,
    obstacle: 'job-may-not-wait',
    applies: ({ owner, pods }) =>
      primaryBearing(
        owner,
        pods.map(({ pod }) => pod),
      ) !== 'awaited',
  },
  {
    blocks: BOTH,
    obstacle: 'copy-would-be-refused',
    applies: ({ owner }) => hasStrayPlaceholder(owner) || wouldLoseFields(owner),
  },
  {
    blocks: ['native'],
    obstacle: 'custom-collector',
    applies: ({ owner }) => owner.collectorKind === 'Custom',
  },
  {
    blocks: BOTH,
    obstacle: 'command-unknown',
    applies: (situation) =>
      situation.owner.collectorKind === 'StdOut' && isCommandUnknown(situation),
  },
  {
    blocks: ['container'],
    obstacle: 'command-unknown',
    applies: (situation) =>
      situation.owner.collectorKind !== 'Custom' && isCommandUnknown(situation),
  },
  {
    blocks: ['native'],
    obstacle: 'command-needs-shell',
    applies: ({ primaries, owner, config }) =>
      primaries.some(
        (pod) =>
          !wrapsNatively(pod, owner.collectorKind, config) &&
          pod.trainer?.invocation.kind !== 'exact',
      ),
  },
];

function isComplete(owner: TrialOwner): boolean {
  const folder = metricsLocation(owner)?.folder;
  if (folder !== undefined && (!posix.isAbsolute(folder) || folder === '/')) return false;
  if (owner.collectorKind === 'Custom')
    return stringAt(owner.collectorSpec, 'collector', 'customCollector', 'name') !== undefined;
  return metricNames(owner.objective).length > 0;
}

export function chooseCollectorMode(
  template: TrialTemplate,
  given: Given,
): { mode: CollectorMode | 'none'; obstacles: Obstacle[] } {
  const { pods, config } = given;
  const owner = soleOwner(template);
  if (owner?.collectorKind === 'Push') return { mode: 'none', obstacles: [] };
  const primaries = pods.filter(({ primary }) => primary !== 'none');
  const obstacleTo = (mode: CollectorMode): Obstacle | undefined => {
    if (mode === 'webhook') return undefined;
    if (!owner) return 'shared-template';
    const situation = { owner, primaries, ...given };
    return RULES.find(({ blocks, applies }) => blocks.includes(mode) && applies(situation))
      ?.obstacle;
  };

  for (const { resource } of [template, ...template.owners]) {
    // A mode that an object asks for itself is never fallen back from.
    const demand = settingsOf(resource).findLast(({ key }) => key === 'collector.mode');
    const mode = COLLECTOR_MODES.find((known) => known === demand?.value);
    const obstacle = mode && obstacleTo(mode);
    if (demand && obstacle)
      fail('mode-unavailable', demand.place, { mode, reason: OBSTACLES[obstacle] });
  }
  const wanted = config.collector.mode;
  const obstacles = new Set<Obstacle>();
  for (const mode of COLLECTOR_MODES.slice(COLLECTOR_MODES.indexOf(wanted))) {
    const obstacle = obstacleTo(mode);
    if (obstacle === undefined) return { mode, obstacles: [...obstacles] };
    obstacles.add(obstacle);
  }
  throw new Error('The webhook mode serves every template');
}
