import type { Config } from '../config/config';
import { isStockCollector } from '../katib/collector';
import { doubtAbout, EXACT, invocationOf } from '../katib/command/invocation';
import { type Word, wordOf } from '../katib/command/words';
import { effectiveContainer } from '../workloads/container';
import { primaryPodLabelsOf } from '../workloads/defaults';
import type { JobKind } from '../workloads/job-kinds';
import { containerNamed, type Pod, replicasMatching } from '../workloads/pod';
import { soleOwner, type TrialTemplate } from '../workloads/templates';
import type { Trainer } from './plan';

/** What a pod would be to stock Katib, whichever modes we choose. */
export interface StockPod {
  pod: Pod;
  /** Which of its replicas are primary. */
  primary: 'all' | 'some' | 'none';
  /** Katib's webhook would rewrite the command of at least one replica. */
  wouldBeRewritten: boolean;
  trainer: Trainer | undefined;
  /** The items of the trainer's command, as they will be at run time. */
  words: Word[];
}

export function stockPodOf(
  pod: Pod,
  template: TrialTemplate,
  kind: JobKind,
  config: Config,
): StockPod {
  const owner = soleOwner(template);
  const primary = owner ? replicasMatching(pod, primaryPodLabelsOf(owner)) : 'some';
  const wouldBeRewritten = primary !== 'none' && (!owner || isStockCollector(owner.collectorKind));

  const named = template.owners
    .map(({ primaryContainer }) => primaryContainer)
    .filter((name) => name !== undefined);
  const place = [...named, soleContainer(pod, config), kind.container]
    .map((name) => containerNamed(pod, name))
    .find(Boolean);
  if (!place) return { pod, primary, wouldBeRewritten, trainer: undefined, words: [] };

  const container = effectiveContainer(template.reader, pod, place, config);
  const { command, env, name } = container;
  const words = command.items.map((item) =>
    wordOf(item, env, owner?.valuesOf ?? (() => undefined)),
  );
  // An unknown entrypoint is taken for one plain word.
  const unknown = command.isKnown ? [] : [wordOf('entrypoint', [], () => undefined)];
  const line = [...unknown, ...words];
  const invocation = wouldBeRewritten ? invocationOf(line, config.arguments) : EXACT;
  const doubt = pod.hasOperatorCommand ? undefined : doubtAbout(line, invocation);
  // The spread comes last: V8 gives a hidden class of its own to each object that adds keys to one.
  const trainer = {
    isPrimaryContainer: named.length === 0 || named.includes(name),
    invocation,
    doubt: doubt && { ...doubt, index: doubt.index - unknown.length },
    ...container,
  };
  return { pod, primary, wouldBeRewritten, trainer, words };
}

function soleContainer({ containers }: Pod, { sidecars }: Config): string | undefined {
  const candidates =
    containers.length === 1
      ? containers
      : containers.filter(({ name }) => !sidecars.promote.includes(name));
  return candidates.length === 1 ? candidates[0]?.name : undefined;
}
