/** Whether a command can be wrapped, and what its wrapper has to do. */
import { posix } from 'node:path';
import type { Config } from '../config/config';
import type { Unwrappable } from '../findings/reasons';
import { isFileCollector, metricsLocation } from '../katib/collector';
import { asLastCommandScript } from '../katib/command/capture';
import { type Invocation, ownShellOf } from '../katib/command/invocation';
import { FILLED, isInert, lateVariable, TRIAL_NAME_VARIABLE } from '../katib/command/words';
import { databaseOf } from '../katib/database';
import { DEFAULT_LOG_FILE } from '../katib/defaults';
import { asText, at } from '../text/json';
import { primaryPodLabelsOf } from '../workloads/defaults';
import { soleOwner } from '../workloads/templates';
import { isMisread, staysUnwrapped } from './collector/policy';
import type { Handover, PodMode, ProxySteps, Trainer, WrapperPlan } from './plan';
import type { StockPod } from './stock-pod';
import type { TemplateContext } from './template-context';

interface CommandPlan extends Pick<WrapperPlan, 'isRewritten' | 'viaEnvironment'> {
  unwrappable: Unwrappable | undefined;
}

export function planCommand(
  stock: StockPod,
  mode: PodMode,
  { template, config }: TemplateContext,
): CommandPlan {
  // Under the policy, a command that Katib reads as it is meant stays as it is.
  const isRewritten =
    mode === 'policy'
      ? isMisread(stock, template, config)
      : mode === 'webhook' && stock.wouldBeRewritten;
  const viaEnvironment = isRewritten ? unsafeArguments(stock, config) : [];
  const isLeftAlone = mode === 'native' && staysUnwrapped(soleOwner(template), config);
  return {
    isRewritten,
    viaEnvironment,
    // Katib would join a script of ours to the operator's program, as so many words.
    unwrappable:
      isRewritten && stock.pod.isStep
        ? { code: 'operator-command' }
        : obstacleToWrapping(stock, isLeftAlone, viaEnvironment),
  };
}

export function planWrapper(
  stock: StockPod,
  { isRewritten, viaEnvironment, unwrappable }: CommandPlan,
  proxy: ProxySteps,
  handover: Handover | undefined,
  context: TemplateContext,
): WrapperPlan | undefined {
  const { trainer } = stock;
  if (!trainer || unwrappable) return undefined;
  const { invocation, command } = trainer;
  // Katib's own reading of a leading `sh -c` has to be kept from it, even where no argument needs moving.
  const needsRescue =
    viaEnvironment.length > 0 ||
    (isRewritten && invocation.kind === 'exact' && isJoinedByKatib(command.items));
  const earlyStopping = isRewritten && !context.policy ? earlyStoppingOf(context) : undefined;
  const stopsEarly = earlyStopping && context.template.owners.some((owner) => owner.stopsEarly);
  if (!proxy.wait && !proxy.quit && !handover && !needsRescue && !stopsEarly) return undefined;
  const needsTrialName = viaEnvironment.some((index) =>
    command.items[index]?.includes(`$(${TRIAL_NAME_VARIABLE})`),
  );
  const script = isRewritten || handover ? lastCommandScript(stock, context) : undefined;
  return {
    invocation: script ?? invocation,
    proxy,
    handover,
    isRewritten,
    viaEnvironment,
    needsTrialName,
    markerFolders: stock.primary === 'none' ? [] : customFolders(context),
    earlyStopping,
    collectsLastCommand: script !== undefined,
    primaryLabels: handover?.isSidecar === false ? runTimeLabels(stock, context) : [],
    restored: droppedVariables(trainer),
  };
}

/** Any Experiment may come to use a shared template. */
function earlyStoppingOf({
  template,
  inventory,
  config,
}: TemplateContext): WrapperPlan['earlyStopping'] {
  const folders = template.owners
    .filter(({ stopsEarly, collectorKind }) => stopsEarly && isFileCollector(collectorKind))
    .flatMap((owner) => metricsLocation(owner)?.folder ?? []);
  if (template.isShared) folders.push(posix.dirname(DEFAULT_LOG_FILE));
  if (folders.length === 0) return undefined;
  return {
    folders: [...new Set(folders)].sort(),
    databasePort: databaseOf(inventory, config).port,
  };
}

function customFolders({ template: { owners } }: TemplateContext): string[] {
  const customs = owners.filter(({ collectorKind }) => collectorKind === 'Custom');
  return [...new Set(customs.flatMap((owner) => metricsLocation(owner)?.folder ?? []))];
}

/** How to run a script of which Katib would collect only the last command's output. */
export function lastCommandScript(
  { trainer, words }: StockPod,
  { template, config }: TemplateContext,
): Invocation | undefined {
  const mayCollectOutput = (soleOwner(template)?.collectorKind ?? 'StdOut') === 'StdOut';
  return trainer && mayCollectOutput && config.arguments !== 'exact'
    ? asLastCommandScript(words, trainer.invocation)
    : undefined;
}

/** Tested even where every replica seems primary, since a runtime or an autoscaler may add more. */
function runTimeLabels(
  { pod, primary }: StockPod,
  { template }: TemplateContext,
): WrapperPlan['primaryLabels'] {
  if (primary === 'chosen') return [];
  return template.owners
    .flatMap((owner) => Object.entries(primaryPodLabelsOf(owner)))
    .filter(([key, value]) => pod.labels[key] !== value)
    .map(([key, value], index) => ({
      key,
      value: asText(value),
      variable: `KATIB_HYDRATE_LABEL_${index}`,
    }));
}

function droppedVariables({ env }: Trainer): WrapperPlan['restored'] {
  return env
    .map((variable) => asText(at(variable, 'name')))
    .filter((name) => !/^[A-Za-z_]\w*$/.test(name.replace(/\$+\{.*?\}/g, '_')))
    .map((name, index) => ({ name, variable: `KATIB_HYDRATE_ENV_${index}` }));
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
