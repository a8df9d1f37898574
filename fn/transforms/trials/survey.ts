import type { Config } from '../../config/config';
import { isStockCollector } from '../../katib/collector';
import { type Doubt, doubtAbout, EXACT, type Reading, readingOf } from '../../katib/reading';
import { type Word, wordOf } from '../../katib/words';
import type { Path } from '../../text/json';
import { type Command, commandOf } from '../../workloads/command';
import type { JobKind } from '../../workloads/job-kinds';
import { type Pod, replicasMatching } from '../../workloads/pod';
import type { TrialTemplate } from '../../workloads/templates';

/** The container whose end is the end of the pod's work. */
export interface Trainer {
  name: string;
  path: Path;
  /** Whether it has the name by which Katib looks for it. */
  isPrimaryContainer: boolean;
  command: Command;
  words: Word[];
  reading: Reading;
  /** Where that reading is probably not what was meant, as an index into the command's items. */
  doubt: Doubt | undefined;
}

/** What a pod would be to stock Katib, whichever modes we choose. */
export interface PodSurvey {
  pod: Pod;
  /** Which of its replicas are primary. */
  primary: 'all' | 'some' | 'none';
  trainer: Trainer | undefined;
  /** Katib's webhook would rewrite the command of at least one replica. */
  wouldBeRewritten: boolean;
}

export function surveyPod(
  pod: Pod,
  template: TrialTemplate,
  kind: JobKind,
  config: Config,
): PodSurvey {
  const { shaped, isShared, studies } = template;
  const study = isShared ? undefined : studies[0];
  const primary = study ? replicasMatching(pod, study.primaryPodLabels) : 'some';
  const wouldBeRewritten = primary !== 'none' && (!study || isStockCollector(study.collectorKind));

  const named = studies.flatMap(({ primaryContainer }) => primaryContainer ?? []);
  const unpromoted = [...pod.containers.keys()].filter(
    (name) => !config.sidecars.promote.includes(name),
  );
  const sole =
    pod.containers.size === 1
      ? [...pod.containers.keys()]
      : unpromoted.length === 1
        ? unpromoted
        : [];
  const name = [...named, ...sole, kind.container ?? ''].find((candidate) =>
    pod.containers.has(candidate),
  );
  const path = pod.containers.get(name ?? '');
  if (name === undefined || !path) return { pod, primary, trainer: undefined, wouldBeRewritten };

  const found = commandOf(shaped, path, config);
  const command = { ...found, isKnown: found.isKnown && !pod.hasOperatorCommand };
  const env = shaped.list([...path, 'env']);
  const words = command.items.map((item) =>
    wordOf(item, env, study?.valuesOf ?? (() => undefined)),
  );
  // An unknown entrypoint is taken for one plain word.
  const line = found.isKnown ? words : [wordOf('entrypoint', [], () => undefined), ...words];
  const reading = wouldBeRewritten ? readingOf(line, config.arguments) : EXACT;
  const inLine = pod.hasOperatorCommand ? undefined : doubtAbout(line, reading);
  const doubt = inLine && { ...inLine, index: inLine.index - (line.length - words.length) };
  const trainer = {
    name,
    path,
    isPrimaryContainer: named.length === 0 || named.includes(name),
    command,
    words,
    reading,
    doubt,
  };
  return { pod, primary, trainer, wouldBeRewritten };
}
