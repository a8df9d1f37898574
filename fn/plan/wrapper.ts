/**
 * Decides whether the trainer's command can get a wrapper, and what the wrapper has to do. The wrapper
 * is a shell script that goes in front of the command and runs it.
 */
import { posix } from 'node:path';
import type { Config } from '../config/config';
import type { Unwrappable } from '../findings/reasons';
import { isFileCollector, metricsLocation } from '../katib/collector';
import { invocationForAppendedRedirect } from '../katib/command/capture';
import { type Invocation, ownShellOf } from '../katib/command/invocation';
import { findVariableAddedLater, TRIAL_NAME_VARIABLE } from '../katib/command/words';
import { findDatabaseManager } from '../katib/database';
import { DEFAULT_LOG_FILE } from '../katib/defaults';
import { scalarText, valueAt } from '../text/json';
import { primaryPodLabelsOf } from '../workloads/defaults';
import { inlineOwner } from '../workloads/templates';
import {
  isBrokenByKatibRewrite,
  isUnsafeInShell,
  isWrappingOff,
  mayCollectOutput,
} from './collector/policy';
import type { Handover, PodMode, ProxySteps, Trainer, WrapperPlan } from './plan';
import type { StockPod } from './stock-pod';
import type { TemplateContext } from './template-context';

/** What is decided about a command before the proxy and the collector are planned. */
export interface CommandPlan extends Pick<WrapperPlan, 'isRewritten' | 'viaEnvironment'> {
  unwrappable: Unwrappable | undefined;
}

export function planCommand(stock: StockPod, mode: PodMode, context: TemplateContext): CommandPlan {
  const isRewritten = mustSurviveRewrite(stock, mode, context);
  const viaEnvironment = isRewritten ? unsafeArgumentIndexes(stock, context.config) : [];
  const command = { isRewritten, viaEnvironment };
  return { ...command, unwrappable: findObstacleToWrapping(stock, mode, command, context) };
}

/** Whether a wrapper has to be written so that it still works after Katib's webhook has rewritten the command. */
function mustSurviveRewrite(
  stock: StockPod,
  mode: PodMode,
  { template, config }: TemplateContext,
): boolean {
  // Under the policy, a command that survives the rewrite by itself is left as it is.
  if (mode === 'policy') return isBrokenByKatibRewrite(stock, template, config);
  return mode === 'webhook' && stock.wouldBeRewritten;
}

/** The indexes of the command's items that Katib's shell would split or change. */
function unsafeArgumentIndexes({ trainer, words }: StockPod, config: Config): number[] {
  if (!trainer?.command.isKnown || trainer.invocation.kind === 'words') return [];
  return words.flatMap((word, index) => (isUnsafeInShell(word, config) ? [index] : []));
}

function findObstacleToWrapping(
  { pod, trainer }: StockPod,
  mode: PodMode,
  { isRewritten, viaEnvironment }: Omit<CommandPlan, 'unwrappable'>,
  { template, config }: TemplateContext,
): Unwrappable | undefined {
  if (pod.hasOperatorCommand) return { code: 'operator-command' };
  // A pipeline's operator puts its own program in front of a step's command. Katib would then join
  // the wrapper's script to that program as ordinary words.
  if (isRewritten && pod.isStep) return { code: 'operator-command' };
  if (!trainer) return { code: 'trainer-unclear' };
  const { command, fields, env } = trainer;
  if (!command.isKnown) return { code: 'command-unknown' };
  if (mode === 'native' && isWrappingOff(inlineOwner(template), config)) {
    return { code: 'wrapping-off' };
  }
  // Once an argument has moved into a variable, it can refer only to variables that are defined earlier.
  for (const index of viaEnvironment) {
    const variable = findVariableAddedLater(command.items[index] ?? '', fields, env);
    if (variable !== undefined) return { code: 'late-variable', variable };
  }
  return undefined;
}

/** Returns undefined if the command cannot be wrapped, or if a wrapper would have nothing to do. */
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

  // Katib would join the arguments of `sh -c SCRIPT ARGUMENT...` into the script. A wrapper prevents
  // that, so it is needed even if no argument has to move into a variable.
  const wouldLoseScriptArguments =
    isRewritten && invocation.kind === 'exact' && passesArgumentsToScript(command.items);
  const protectsArguments = viaEnvironment.length > 0 || wouldLoseScriptArguments;
  const earlyStopping = isRewritten && !context.policy ? planEarlyStopping(context) : undefined;
  const handlesEarlyStop =
    earlyStopping !== undefined && context.template.owners.some((owner) => owner.stopsEarly);
  const handlesProxy = proxy.wait !== undefined || proxy.quit !== undefined;
  if (!handlesProxy && !handover && !protectsArguments && !handlesEarlyStop) return undefined;

  const needsTrialName = viaEnvironment.some((index) =>
    command.items[index]?.includes(`$(${TRIAL_NAME_VARIABLE})`),
  );
  const asScript = isRewritten || handover ? lastCommandScript(stock, context) : undefined;
  return {
    invocation: asScript ?? invocation,
    proxy,
    handover,
    isRewritten,
    viaEnvironment,
    needsTrialName,
    markerFolders: stock.primary === 'none' ? [] : customCollectorFolders(context),
    earlyStopping,
    collectsLastCommand: asScript !== undefined,
    primaryLabels: handover?.isSidecar === false ? labelsToTestAtRunTime(stock, context) : [],
    restoredVariables: variablesDroppedByShell(trainer),
  };
}

function passesArgumentsToScript(items: readonly string[]): boolean {
  return ownShellOf(items[0], items[1]) !== undefined && items.length > 3;
}

function planEarlyStopping({
  template,
  inventory,
  config,
}: TemplateContext): WrapperPlan['earlyStopping'] {
  const folders = template.owners
    .filter(({ stopsEarly, collectorKind }) => stopsEarly && isFileCollector(collectorKind))
    .flatMap((owner) => metricsLocation(owner)?.folder ?? []);
  // An Experiment that is not in the input may use a shared template, with the default folder.
  if (template.isShared) folders.push(posix.dirname(DEFAULT_LOG_FILE));
  if (folders.length === 0) return undefined;
  return {
    folders: [...new Set(folders)].sort(),
    databasePort: findDatabaseManager(inventory, config).port,
  };
}

function customCollectorFolders({ template }: TemplateContext): string[] {
  const owners = template.owners.filter(({ collectorKind }) => collectorKind === 'Custom');
  return [...new Set(owners.flatMap((owner) => metricsLocation(owner)?.folder ?? []))];
}

/**
 * Stock Katib appends its redirect to a script's text, so it collects only the last command's output.
 * Where that makes a difference, this returns the invocation by which a wrapper does the same.
 */
export function lastCommandScript(
  { trainer, words }: StockPod,
  { template, config }: TemplateContext,
): Invocation | undefined {
  if (!trainer || !mayCollectOutput(template) || config.arguments === 'exact') return undefined;
  return invocationForAppendedRedirect(words, trainer.invocation);
}

/**
 * The `primaryPodLabels` that the pod's template lacks, and that its controller may add. The wrapper
 * tests them even where every replica seems primary, since a runtime or an autoscaler may add replicas.
 */
function labelsToTestAtRunTime(
  { pod, primary }: StockPod,
  { template }: TemplateContext,
): WrapperPlan['primaryLabels'] {
  if (primary === 'chosen') return [];
  const required = template.owners.flatMap((owner) => Object.entries(primaryPodLabelsOf(owner)));
  const missing = required.filter(([key, value]) => pod.labels[key] !== value);
  return missing.map(([key, value], index) => ({
    key,
    value: scalarText(value),
    variable: `KATIB_HYDRATE_LABEL_${index}`,
  }));
}

/** dash and busybox do not pass on a variable whose name is not a shell identifier, such as `my.var`. */
function variablesDroppedByShell({ env }: Trainer): WrapperPlan['restoredVariables'] {
  const names = env.map((variable) => scalarText(valueAt(variable, 'name')));
  const dropped = names.filter((name) => !isShellIdentifier(name));
  return dropped.map((name, index) => ({ name, variable: `KATIB_HYDRATE_ENV_${index}` }));
}

/** A `${...}` placeholder in the name is assumed to be filled with valid characters. */
function isShellIdentifier(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name.replace(/\$+\{.*?\}/g, '_'));
}
