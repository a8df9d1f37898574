/** Describes a template's pods as stock Katib would treat them: which are primary, and how each trainer is run. */
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import { isStockCollector } from '../katib/collector';
import { chooseInvocation, EXACT, findArgumentProblem } from '../katib/command/invocation';
import { predictWord, UNKNOWN_VARIABLE, type Word } from '../katib/command/words';
import { effectiveContainer } from '../workloads/container';
import { primaryPodLabelsOf } from '../workloads/defaults';
import type { JobKind } from '../workloads/job-kind-fields';
import {
  containerNamed,
  type ContainerPlace,
  findMissingPrimaryContainers,
  type Pod,
  replicasMatching,
} from '../workloads/pod';
import { inlineOwner, type TrialTemplate } from '../workloads/templates';
import type { Trainer } from './plan';

/** A pod as stock Katib would treat it. None of this depends on the modes that are chosen. */
export interface StockPod {
  pod: Pod;
  /** Which of its replicas are primary. `chosen` means that it is primary only by a label that hydration adds. */
  primary: 'all' | 'some' | 'none' | 'chosen';
  /** Katib's webhook would rewrite the command of at least one replica. */
  wouldBeRewritten: boolean;
  trainer: Trainer | undefined;
  /** The items of the trainer's command, as they will be at run time. */
  words: Word[];
}

/** `pods` are all the pods of the template. */
export function stockPodsOf(
  pods: readonly Pod[],
  template: TrialTemplate,
  kind: JobKind,
  inventory: Inventory,
  config: Config,
): StockPod[] {
  const chosen = findMissedPrimary(pods, template, kind, inventory);
  const primaryOf = (pod: Pod): StockPod['primary'] => {
    if (!chosen) return primaryReplicas(pod, template);
    return pod === chosen ? 'chosen' : 'none';
  };
  return pods.map((pod) => stockPodOf(pod, primaryOf(pod), template, kind, config));
}

function hasPrimaryContainer(pod: Pod, template: TrialTemplate): boolean {
  return findMissingPrimaryContainers(pod, template.owners).length === 0;
}

/** Which replicas `primaryPodLabels` pick. For a shared template that depends on the Experiment, so it is `some`. */
function primaryReplicas(pod: Pod, template: TrialTemplate): 'all' | 'some' | 'none' {
  if (!hasPrimaryContainer(pod, template)) return 'none';
  const owner = inlineOwner(template);
  return owner ? replicasMatching(pod, primaryPodLabelsOf(owner)) : 'some';
}

/**
 * The only pod that can report, if `primaryPodLabels` miss it, as Katib's default labels miss an MPI
 * launcher. The user must have meant that pod to be primary.
 */
function findMissedPrimary(
  pods: readonly Pod[],
  template: TrialTemplate,
  kind: JobKind,
  inventory: Inventory,
): Pod | undefined {
  const candidates = pods.filter((pod) => !pod.isServer && hasPrimaryContainer(pod, template));
  const [pod] = candidates;
  if (candidates.length !== 1 || pod?.count !== 1) return undefined;
  if (primaryReplicas(pod, template) !== 'none') return undefined;
  if (!isStockCollector(inlineOwner(template)?.collectorKind ?? '')) return undefined;
  // If the job's runtime is not in the input, its pods are only assumed, and the labels may be right.
  return kind.runtime?.assumption(template, inventory) ? undefined : pod;
}

function stockPodOf(
  pod: Pod,
  primary: StockPod['primary'],
  template: TrialTemplate,
  kind: JobKind,
  config: Config,
): StockPod {
  const owner = inlineOwner(template);
  const wouldBeRewritten = primary !== 'none' && (!owner || isStockCollector(owner.collectorKind));
  const place = findTrainer(pod, template, kind, config);
  if (!place) return { pod, primary, wouldBeRewritten, trainer: undefined, words: [] };

  const container = effectiveContainer(template.reader, pod, place, config);
  const { command, env } = container;
  const valuesOf = owner?.sampleValuesOf ?? (() => undefined);
  const words = command.items.map((item) => {
    // Some operators fill in references of their own, whose values are known only at run time.
    const text = kind.operatorReferences
      ? item.replace(kind.operatorReferences, UNKNOWN_VARIABLE)
      : item;
    return predictWord(text, env, valuesOf);
  });

  // An unknown entrypoint is assumed to be one plain word.
  const assumedWords = command.isKnown ? [] : [predictWord('entrypoint', [], valuesOf)];
  const commandLine = [...assumedWords, ...words];
  const isJoinedByKatib = wouldBeRewritten && !command.endsInScript;
  const invocation = isJoinedByKatib ? chooseInvocation(commandLine, config.arguments) : EXACT;
  const doubtInLine = pod.hasOperatorCommand
    ? undefined
    : findArgumentProblem(commandLine, invocation);
  // The trainer's doubt has an index into the command's items, which lack the assumed word.
  const doubt = doubtInLine && { ...doubtInLine, index: doubtInLine.index - assumedWords.length };
  return { pod, primary, wouldBeRewritten, trainer: { invocation, doubt, ...container }, words };
}

/** The trainer is the primary container, or else the pod's only container, or else the kind's usual one. */
function findTrainer(
  pod: Pod,
  template: TrialTemplate,
  kind: JobKind,
  config: Config,
): ContainerPlace | undefined {
  const primaryNames = template.owners.map(({ primaryContainer }) => primaryContainer);
  const names = [...primaryNames, soleContainerName(pod, config), kind.trainerContainer];
  return names.map((name) => containerNamed(pod, name)).find(Boolean);
}

/** The name of the pod's only container, or of the only one that `sidecars.promote` does not list. */
function soleContainerName({ containers }: Pod, { sidecars }: Config): string | undefined {
  if (containers.length === 1) return containers[0]?.name;
  const remaining = containers.filter(({ name }) => !sidecars.promote.includes(name));
  return remaining.length === 1 ? remaining[0]?.name : undefined;
}

/** Whether a pod is primary and can report. A pod that only serves the others never ends, so it cannot. */
export function canReport({ pod, primary }: StockPod): boolean {
  return primary !== 'none' && !pod.isServer;
}

export function reportingPods(pods: readonly StockPod[]): StockPod[] {
  return pods.filter(canReport);
}
