/** The fall-back table: the first mode, from the wanted one on, that can serve a template. */
import { posix } from 'node:path';
import { choicePath, choicesOf } from '../../config/annotations';
import { COLLECTOR_MODES, type CollectorMode, type Config } from '../../config/config';
import { fail } from '../../findings/finding';
import { isStockCollector, metricsLocation } from '../../katib/collector';
import { metricNames } from '../../katib/defaults';
import { type Study, suggestionFolder, suggestionName } from '../../katib/study';
import { stringAt } from '../../text/json';
import type { JobKind } from '../../workloads/job-kinds';
import type { TrialTemplate } from '../../workloads/templates';
import type { PodSurvey } from './survey';

interface Situation {
  study: Study;
  kind: JobKind;
  /** The pods that have a primary replica. */
  primaries: PodSurvey[];
  config: Config;
}

interface Obstacle {
  blocks: CollectorMode[];
  reason: string;
  applies: (situation: Situation) => boolean;
}

const BOTH: CollectorMode[] = ['native', 'container'];
const isCommandUnknown = ({ primaries }: Situation) =>
  primaries.some(({ trainer }) => trainer?.command.isKnown !== true);

/** Whether `native` puts its wrapper around a command. */
export function wrapsNatively(
  { trainer }: PodSurvey,
  collectorKind: string | undefined,
  config: Config,
): boolean {
  return (
    trainer?.command.isKnown === true &&
    (collectorKind === 'StdOut' || config.collector.wrapCommand)
  );
}

const OBSTACLES: Obstacle[] = [
  {
    blocks: BOTH,
    reason: "this kind's operator makes its pods",
    applies: ({ kind }) => kind.needsWebhook === true,
  },
  {
    blocks: BOTH,
    reason: "an Experiment's early-stopping rules exist only at run time",
    applies: ({ study }) => study.stopsEarly && !study.isTrial,
  },
  {
    blocks: BOTH,
    reason: 'Katib ships no collector of this kind',
    applies: ({ study }) =>
      !isStockCollector(study.collectorKind) && study.collectorKind !== 'Custom',
  },
  {
    blocks: BOTH,
    reason: "the objective, or the collector's source or container, is missing or unusable",
    applies: ({ study }) => !isComplete(study),
  },
  { blocks: BOTH, reason: 'no pod is primary', applies: ({ primaries }) => primaries.length === 0 },
  {
    blocks: BOTH,
    reason: 'the primary pod shares its template with other pods',
    applies: ({ primaries }) => primaries.some(({ primary }) => primary === 'some'),
  },
  {
    blocks: BOTH,
    reason: 'a primary pod lacks the primary container',
    applies: ({ primaries }) =>
      primaries.some(({ trainer }) => trainer?.isPrimaryContainer !== true),
  },
  {
    blocks: BOTH,
    reason:
      'the name of the Trial, or the name and algorithm of its Experiment, is not in the input',
    applies: ({ study }) =>
      (study.isTrial && study.resource.name === '') ||
      ((study.stopsEarly || suggestionFolder(study) !== undefined) &&
        suggestionName(study) === undefined),
  },
  {
    blocks: ['native'],
    reason: 'a Custom collector runs as it is written',
    applies: ({ study }) => study.collectorKind === 'Custom',
  },
  {
    blocks: ['native'],
    reason: 'early stopping needs the collector to see the trainer',
    applies: ({ study }) => study.stopsEarly,
  },
  {
    blocks: BOTH,
    reason: 'the command is not known',
    applies: (situation) =>
      situation.study.collectorKind === 'StdOut' && isCommandUnknown(situation),
  },
  {
    blocks: ['container'],
    reason: 'the command is not known',
    applies: (situation) =>
      situation.study.collectorKind !== 'Custom' && isCommandUnknown(situation),
  },
  {
    blocks: ['native'],
    reason: "the command is not wrapped, and needs Katib's shell",
    applies: ({ primaries, study, config }) =>
      primaries.some(
        (survey) =>
          !wrapsNatively(survey, study.collectorKind, config) &&
          survey.trainer?.reading.kind !== 'exact',
      ),
  },
];

function isComplete(study: Study): boolean {
  const folder = metricsLocation(study)?.folder;
  if (folder !== undefined && (!posix.isAbsolute(folder) || folder === '/')) return false;
  if (study.collectorKind === 'Custom')
    return stringAt(study.collectorSpec, 'collector', 'customCollector', 'name') !== undefined;
  return metricNames(study.objective).length > 0;
}

export function chooseCollector(
  template: TrialTemplate,
  kind: JobKind,
  surveys: readonly PodSurvey[],
  config: Config,
): { collector: CollectorMode | 'none'; fallback: string | undefined } {
  const [study] = template.studies;
  if (!template.isShared && study?.collectorKind === 'Push')
    return { collector: 'none', fallback: undefined };
  const primaries = surveys.filter(({ primary }) => primary !== 'none');
  const obstacleTo = (mode: CollectorMode): string | undefined => {
    if (mode === 'webhook') return undefined;
    if (template.isShared || !study) return 'other Experiments can share a template in a ConfigMap';
    return OBSTACLES.find(
      ({ blocks, applies }) => blocks.includes(mode) && applies({ study, kind, primaries, config }),
    )?.reason;
  };

  for (const resource of new Set([
    template.resource,
    ...template.studies.map((user) => user.resource),
  ])) {
    const mode = choicesOf(resource).collector;
    const reason = mode && obstacleTo(mode);
    if (mode && reason)
      fail('mode-unavailable', resource.place(choicePath('collector')), { mode, reason });
  }
  const wanted = choicesOf(template.resource).collector ?? config.collector.mode;
  const reasons = new Set<string>();
  for (const mode of COLLECTOR_MODES.slice(COLLECTOR_MODES.indexOf(wanted))) {
    const reason = obstacleTo(mode);
    if (reason === undefined)
      return { collector: mode, fallback: [...reasons].join(', and ') || undefined };
    reasons.add(reason);
  }
  throw new Error('The webhook mode serves every template');
}
