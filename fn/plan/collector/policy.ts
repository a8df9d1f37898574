/** Whether the admission policy can serve a template as it is written. */
import type { Config } from '../../config/config';
import type { Obstacle } from '../../findings/reasons';
import type { Inventory } from '../../inventory/inventory';
import { isKnownCollectorImage, type PolicySettings } from '../../inventory/policy';
import { isStockCollector, metricsLocation } from '../../katib/collector';
import { webhookCollectorSetup } from '../../katib/collector-setup';
import { appendedRedirectDiffers, endDefeatsAppendedText } from '../../katib/command/capture';
import { ownShellOf } from '../../katib/command/invocation';
import { isShellSafe, VALUE_MARKER, type Word } from '../../katib/command/words';
import { KATIB_WEBHOOKS } from '../../katib/labels';
import { listAt, valueAt } from '../../text/json';
import { inlineOwner, type TrialTemplate } from '../../workloads/templates';
import { reportingPods, type StockPod } from '../stock-pod';
import { mountAt } from './volumes';

export interface PolicySituation {
  template: TrialTemplate;
  pods: readonly StockPod[];
  inventory: Inventory;
  config: Config;
  policy: PolicySettings;
}

/** Why the policy cannot serve the template's pods, however the template is edited. */
export function obstacleToPolicy(situation: PolicySituation): Obstacle | undefined {
  const { template, pods, inventory, policy } = situation;
  const owners = template.owners.filter(({ collectorKind }) => collectorKind !== 'Push');
  const kinds = owners.map(({ collectorKind }) => collectorKind);
  if (kinds.includes('Custom')) return 'custom-collector';
  if (!kinds.every(isStockCollector)) return 'no-stock-collector';
  if (
    !kinds.every((kind) =>
      isKnownCollectorImage(policy, webhookCollectorSetup(kind, inventory).image),
    )
  ) {
    return 'image-unknown-to-policy';
  }

  const folders = owners.flatMap((owner) => metricsLocation(owner)?.folder ?? []);
  const mountsMetricsFolder = reportingPods(pods).some(({ trainer }) =>
    folders.some((folder) => mountAt(folder, listAt(trainer?.fields, 'volumeMounts'))),
  );
  return mountsMetricsFolder ? 'metrics-folder-is-mounted' : undefined;
}

/** Why the template is better off with a hydrated collector, even though the policy could serve its pods. */
export function reasonToAvoidPolicy({
  template,
  pods,
  config,
}: PolicySituation): Obstacle | undefined {
  const label = valueAt(template.resource.source, 'metadata', 'labels', KATIB_WEBHOOKS);
  if (config.webhooks.trialPods === 'skip' || label === 'disabled') return 'skips-webhook';
  if (isWrappingOff(inlineOwner(template), config)) return 'wrapping-off';
  if (pods.some((pod) => isBrokenByKatibRewrite(pod, template, config))) return 'command-misread';
  return undefined;
}

/**
 * Whether `collector.wrapCommand: false` takes effect, so that `native` mode leaves the command as it
 * is. The setting is ignored for a StdOut collector, because only a wrapper can capture the output.
 */
export function isWrappingOff(
  owner: { collectorKind: string } | undefined,
  config: Config,
): boolean {
  return owner?.collectorKind !== 'StdOut' && !config.collector.wrapCommand;
}

/**
 * Katib's webhook joins a command's items with spaces, appends text of its own, and runs the result
 * in a shell. The policy keeps that rewrite. This says whether it breaks the command or loses output.
 */
export function isBrokenByKatibRewrite(
  stock: StockPod,
  template: TrialTemplate,
  config: Config,
): boolean {
  const { pod, trainer, words, wouldBeRewritten } = stock;
  if (!trainer || !wouldBeRewritten || pod.hasOperatorCommand) return false;
  const { command, invocation } = trainer;
  if (command.endsInScript || invocation.kind === 'words') return false;

  const texts = words.map(({ text }) => text);
  const startsWithShell = ownShellOf(texts[0], texts[1]) !== undefined;
  const isOneShellScript = startsWithShell && words.length === 3;
  // A pipeline's operator puts its own program before a step's command, so Katib does not see the `sh -c`.
  const isShellHidden = startsWithShell && pod.isStep === true;
  const runsAsScript = !isShellHidden && (invocation.kind === 'script' || isOneShellScript);
  if (!runsAsScript) {
    // Katib would join the arguments of `sh -c SCRIPT ARGUMENT...` into the script.
    const passesArgumentsToScript = startsWithShell && words.length > 3;
    return passesArgumentsToScript || words.some((word) => isUnsafeInShell(word, config));
  }

  const script = texts.slice(startsWithShell ? 2 : 0).join(' ');
  const collectsOutput = mayCollectOutput(template);
  if (endDefeatsAppendedText(script, collectsOutput)) return true;
  // Katib captures only the last command's output, but `arguments: exact` asks for all of it.
  return collectsOutput && config.arguments === 'exact' && appendedRedirectDiffers(script);
}

/** Whether a shell may split or change a word that is passed to it unquoted. */
export function isUnsafeInShell(word: Word, config: Config): boolean {
  if (!isShellSafe(word)) return true;
  // `arguments: exact` does not rely on a parameter having only the values that the search space lists.
  return config.arguments === 'exact' && word.text.includes(VALUE_MARKER);
}

/** Any Experiment may use a template in a ConfigMap, so such a template may get a StdOut collector. */
export function mayCollectOutput(template: TrialTemplate): boolean {
  const owner = inlineOwner(template);
  return owner === undefined || owner.collectorKind === 'StdOut';
}
