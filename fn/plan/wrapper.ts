/** Whether a command can be wrapped, and what its wrapper has to do. */
import type { Config } from '../config/config';
import type { Unwrappable } from '../findings/reasons';
import { captureOf, scriptIn } from '../katib/command/capture';
import { metricsLocation } from '../katib/collector';
import { type Invocation, ownShellOf } from '../katib/command/invocation';
import { FILLED, isInert, lateVariable, TRIAL_NAME_VARIABLE } from '../katib/command/words';
import { soleOwner } from '../workloads/templates';
import { wrapsNatively } from './collector/mode';
import type { TemplateContext } from './template-context';
import type { CollectorPlan, Handover, ProxySteps, TrialPlan, WrapperPlan } from './plan';
import type { StockPod } from './stock-pod';

interface CommandPlan extends Pick<WrapperPlan, 'isRewritten' | 'viaEnvironment'> {
  unwrappable: Unwrappable | undefined;
}

export function planCommand(
  stock: StockPod,
  mode: TrialPlan['modes']['collector'],
  { template, config }: TemplateContext,
): CommandPlan {
  const isRewritten = mode === 'webhook' && stock.wouldBeRewritten;
  const viaEnvironment = isRewritten ? unsafeArguments(stock, config) : [];
  const isLeftAlone =
    mode === 'native' && !wrapsNatively(stock, soleOwner(template)?.collectorKind, config);
  return {
    isRewritten,
    viaEnvironment,
    unwrappable: obstacleToWrapping(stock, isLeftAlone, viaEnvironment),
  };
}

export function planWrapper(
  stock: StockPod,
  { isRewritten, viaEnvironment, unwrappable }: CommandPlan,
  proxy: ProxySteps,
  collector: CollectorPlan | undefined,
  context: TemplateContext,
): WrapperPlan | undefined {
  const { trainer } = stock;
  if (!trainer || unwrappable) return undefined;
  const { invocation, command } = trainer;
  const handover = collector?.stock?.handover;
  // Katib's own reading of a leading `sh -c` has to be kept from it, even where no argument needs moving.
  const needsRescue =
    viaEnvironment.length > 0 ||
    (isRewritten && invocation.kind === 'exact' && isJoinedByKatib(command.items));
  if (!proxy.wait && !proxy.quit && !handover && !needsRescue) return undefined;
  const needsTrialName = viaEnvironment.some((index) =>
    command.items[index]?.includes(`$(${TRIAL_NAME_VARIABLE})`),
  );
  return {
    proxy,
    handover,
    isRewritten,
    viaEnvironment,
    needsTrialName,
    markerFolders: stock.primary === 'none' ? [] : customFolders(context),
    ...planCapture(stock, invocation, handover, context),
  };
}

function customFolders({ template: { owners } }: TemplateContext): string[] {
  const customs = owners.filter(({ collectorKind }) => collectorKind === 'Custom');
  return [...new Set(customs.flatMap((owner) => metricsLocation(owner)?.folder ?? []))];
}

/** A script that redirects its last command relies on Katib's own redirect, which overrides that. */
function planCapture(
  { words }: StockPod,
  invocation: Invocation,
  handover: Handover | undefined,
  { config }: TemplateContext,
): Pick<WrapperPlan, 'invocation' | 'collectsLastCommand' | 'collectsMore'> {
  const script = handover?.format === 'output' ? scriptIn(words, invocation) : undefined;
  const capture = script ? captureOf(script.text) : 'all';
  const followsKatib =
    config.arguments === 'shell'
      ? capture !== 'all'
      : config.arguments === 'auto' && capture === 'redirected';
  return script && followsKatib
    ? { invocation: script.invocation, collectsLastCommand: true, collectsMore: false }
    : { invocation, collectsLastCommand: false, collectsMore: capture === 'last' };
}

function isJoinedByKatib([program, flag, ...rest]: readonly string[]): boolean {
  return ownShellOf(program, flag) !== undefined && rest.length > 1;
}

function unsafeArguments({ trainer, words }: StockPod, config: Config): number[] {
  if (!trainer?.command.isKnown || trainer.invocation.kind === 'words') return [];
  // Asked for outright, `exact` does not rest on what the search space promises.
  const distrustsValues = config.arguments === 'exact';
  return words.flatMap((word, index) =>
    !isInert(word) || (distrustsValues && word.text.includes(FILLED)) ? [index] : [],
  );
}

function obstacleToWrapping(
  { pod, trainer }: StockPod,
  isLeftAlone: boolean,
  viaEnvironment: readonly number[],
): Unwrappable | undefined {
  if (pod.hasOperatorCommand) return { code: 'operator-command' };
  if (!trainer) return { code: 'trainer-unclear' };
  const { command, fields, env } = trainer;
  if (!command.isKnown) return { code: 'command-unknown' };
  if (isLeftAlone) return { code: 'wrapping-off' };
  const variable = viaEnvironment
    .map((index) => lateVariable(command.items[index] ?? '', fields, env))
    .find(Boolean);
  return variable === undefined ? undefined : { code: 'late-variable', variable };
}
