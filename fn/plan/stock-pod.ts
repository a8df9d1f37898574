import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import { isStockCollector } from '../katib/collector';
import { doubtAbout, EXACT, invocationOf } from '../katib/command/invocation';
import { LATE_VALUE, type Word, wordOf } from '../katib/command/words';
import { effectiveContainer } from '../workloads/container';
import { primaryPodLabelsOf } from '../workloads/defaults';
import { type JobKind, podsOf } from '../workloads/job-kinds';
import { containerNamed, missingContainers, type Pod, replicasMatching } from '../workloads/pod';
import { soleOwner, type TrialTemplate } from '../workloads/templates';
import type { Trainer } from './plan';

/** What a pod would be to stock Katib, whichever modes we choose. */
export interface StockPod {
  pod: Pod;
  /** Which of its replicas are primary. A `chosen` pod is so only by a label of ours. */
  primary: 'all' | 'some' | 'none' | 'chosen';
  /** Katib's webhook would rewrite the command of at least one replica. */
  wouldBeRewritten: boolean;
  trainer: Trainer | undefined;
  /** The items of the trainer's command, as they will be at run time. */
  words: Word[];
}

export function stockPodsOf(
  template: TrialTemplate,
  kind: JobKind,
  inventory: Inventory,
  config: Config,
): StockPod[] {
  const owner = soleOwner(template);
  const pods = podsOf(template, kind, inventory);
  const hasContainer = (pod: Pod) => missingContainers(pod, template.owners).length === 0;
  const matchOf = (pod: Pod) => {
    if (!hasContainer(pod)) return 'none';
    return owner ? replicasMatching(pod, primaryPodLabelsOf(owner)) : 'some';
  };
  // Where the labels miss the only pod that can report, as Katib's do an MPI launcher, that one is meant.
  const [only, ...others] = pods.filter((pod) => !pod.isServer && hasContainer(pod));
  const isMissed =
    only?.count === 1 &&
    others.length === 0 &&
    matchOf(only) === 'none' &&
    isStockCollector(owner?.collectorKind ?? '') &&
    !kind.runtime?.assumption(template, inventory);
  return pods.map((pod) => {
    const primary = !isMissed ? matchOf(pod) : pod === only ? 'chosen' : 'none';
    return stockPodOf(pod, primary, template, kind, config);
  });
}

function stockPodOf(
  pod: Pod,
  primary: StockPod['primary'],
  template: TrialTemplate,
  kind: JobKind,
  config: Config,
): StockPod {
  const owner = soleOwner(template);
  const wouldBeRewritten = primary !== 'none' && (!owner || isStockCollector(owner.collectorKind));

  const named = template.owners.map(({ primaryContainer }) => primaryContainer);
  const place = [...named, soleContainer(pod, config), kind.container]
    .map((name) => containerNamed(pod, name))
    .find(Boolean);
  if (!place) return { pod, primary, wouldBeRewritten, trainer: undefined, words: [] };

  const container = effectiveContainer(template.reader, pod, place, config);
  const { command, env } = container;
  const valuesOf = owner?.valuesOf ?? (() => undefined);
  const words = command.items.map((item) =>
    wordOf(kind.references ? item.replace(kind.references, LATE_VALUE) : item, env, valuesOf),
  );
  // An unknown entrypoint is taken for one plain word.
  const unknown = command.isKnown ? [] : [wordOf('entrypoint', [], valuesOf)];
  const line = [...unknown, ...words];
  const isJoined = wouldBeRewritten && !command.endsInScript;
  const invocation = isJoined ? invocationOf(line, config.arguments) : EXACT;
  const doubt = pod.hasOperatorCommand ? undefined : doubtAbout(line, invocation);
  const placed = doubt && { ...doubt, index: doubt.index - unknown.length };
  const trainer = { invocation, doubt: placed, ...container };
  return { pod, primary, wouldBeRewritten, trainer, words };
}

/** The primary pods that can report. One that only serves others never ends. */
export function reportingPods(pods: readonly StockPod[]): StockPod[] {
  return pods.filter(({ pod, primary }) => primary !== 'none' && !pod.isServer);
}

function soleContainer({ containers }: Pod, { sidecars }: Config): string | undefined {
  const candidates =
    containers.length === 1
      ? containers
      : containers.filter(({ name }) => !sidecars.promote.includes(name));
  return candidates.length === 1 ? candidates[0]?.name : undefined;
}
