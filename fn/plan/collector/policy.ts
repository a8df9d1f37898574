/** Whether the admission policy can serve a template as it is written. */
import type { Config } from '../../config/config';
import type { Obstacle } from '../../findings/reasons';
import type { Inventory } from '../../inventory/inventory';
import { knowsImage, type PolicySettings } from '../../inventory/policy';
import { isStockCollector, metricsLocation } from '../../katib/collector';
import { webhookSetup } from '../../katib/collector-setup';
import { endSwallowsAppendedText, lastCommandDiffers } from '../../katib/command/capture';
import { ownShellOf } from '../../katib/command/invocation';
import { FILLED, isInert } from '../../katib/command/words';
import { KATIB_WEBHOOKS } from '../../katib/labels';
import { at, listAt } from '../../text/json';
import { soleOwner, type TrialTemplate } from '../../workloads/templates';
import { reportingPods, type StockPod } from '../stock-pod';
import { mountAt } from './volumes';

export interface PolicySituation {
  template: TrialTemplate;
  pods: readonly StockPod[];
  inventory: Inventory;
  config: Config;
  policy: PolicySettings;
}

/** What keeps the policy from the template's pods, however the template is edited. */
export function obstacleToPolicy(situation: PolicySituation): Obstacle | undefined {
  const { template, pods, inventory, policy } = situation;
  const owners = template.owners.filter(({ collectorKind }) => collectorKind !== 'Push');
  const kinds = owners.map(({ collectorKind }) => collectorKind);
  if (kinds.includes('Custom')) return 'custom-collector';
  if (!kinds.every(isStockCollector)) return 'no-stock-collector';
  if (!kinds.every((kind) => knowsImage(policy, webhookSetup(kind, inventory).image)))
    return 'image-unknown-to-policy';

  const folders = owners.flatMap((owner) => metricsLocation(owner)?.folder ?? []);
  const isMountTaken = reportingPods(pods).some(({ trainer }) =>
    folders.some((folder) => mountAt(folder, listAt(trainer?.fields, 'volumeMounts'))),
  );
  return isMountTaken ? 'metrics-folder-is-mounted' : undefined;
}

/** Why the template is better off with a collector of ours, though the policy would serve its pods. */
export function reasonToHydrate({ template, pods, config }: PolicySituation): Obstacle | undefined {
  const label = at(template.resource.source, 'metadata', 'labels', KATIB_WEBHOOKS);
  if (config.webhooks.trialPods === 'skip' || label === 'disabled') return 'skips-webhook';
  if (staysUnwrapped(soleOwner(template), config)) return 'wrapping-off';
  return pods.some((pod) => isMisread(pod, template, config)) ? 'command-misread' : undefined;
}

/** Whether `native` is asked to leave the command as it is. Only a wrapper can collect output. */
export function staysUnwrapped(
  owner: { collectorKind: string } | undefined,
  config: Config,
): boolean {
  return owner?.collectorKind !== 'StdOut' && !config.collector.wrapCommand;
}

/** Whether Katib's rewriting, which the policy keeps, breaks a command or loses its output. */
export function isMisread(stock: StockPod, template: TrialTemplate, config: Config): boolean {
  const { pod, trainer, words, wouldBeRewritten } = stock;
  if (!trainer || !wouldBeRewritten || pod.hasOperatorCommand) return false;
  const { command, invocation } = trainer;
  if (command.endsInScript || invocation.kind === 'words') return false;

  const texts = words.map(({ text }) => text);
  const startsWithShell = ownShellOf(texts[0], texts[1]) !== undefined;
  // A step's operator puts a program of its own in front, so Katib finds no shell there to keep.
  const isJoinedAsScript =
    startsWithShell && pod.isStep
      ? false
      : invocation.kind === 'script' || (startsWithShell && words.length === 3);
  const isExactAskedFor = config.arguments === 'exact';
  if (!isJoinedAsScript)
    return (
      (startsWithShell && words.length > 3) ||
      words.some((word) => !isInert(word) || (isExactAskedFor && word.text.includes(FILLED)))
    );

  const script = texts.slice(startsWithShell ? 2 : 0).join(' ');
  const collectsOutput = (soleOwner(template)?.collectorKind ?? 'StdOut') === 'StdOut';
  return (
    endSwallowsAppendedText(script, collectsOutput) ||
    (collectsOutput && isExactAskedFor && lastCommandDiffers(script))
  );
}
