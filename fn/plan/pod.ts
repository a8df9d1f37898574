/** Plans one pod of a template, by putting together the plans for its collector, proxy, sidecars and wrapper. */
import { QUIT_PATH } from '../istio/keys';
import {
  KATIB_EXPERIMENT,
  KATIB_TRIAL,
  KATIB_WEBHOOKS,
  optsOutOfWebhook,
  POD_OPT_OUT,
} from '../katib/labels';
import { type JsonMap, mapAt } from '../text/json';
import { planCollector } from './collector';
import type { TemplateContext } from './template-context';
import { planMesh } from './mesh';
import type { PodMode, PodPlan, Reporter } from './plan';
import { planSidecars } from './sidecars';
import { metadataAmongPeers, mustSkipWebhook } from './sibling-pods';
import type { StockPod } from './stock-pod';
import { type CommandPlan, planCommand, planWrapper } from './wrapper';

const REPORTER_BY_MODE: Partial<Record<PodMode, Reporter>> = {
  native: 'ours',
  container: 'ours',
  webhook: 'other',
  policy: 'policy',
};

/** The part of a pod's plan that says how its metrics are reported. */
interface Reporting extends Pick<PodPlan, 'reporter' | 'collector' | 'waitsForAll'> {
  /** The template's collector mode, or `none` if this pod gets no collector. */
  mode: PodMode;
  command: CommandPlan;
}

export function planReporting(stock: StockPod, context: TemplateContext): Reporting {
  const mode = getsCollector(stock, context) ? context.modes.collector : 'none';
  const command = planCommand(stock, mode, context);
  const isWrapped = command.unwrappable === undefined;
  const collector = addsCollector(mode) ? planCollector(stock, context, { isWrapped }) : undefined;
  const trainerPushes = stock.primary !== 'none' && context.modes.collector === 'none';
  return {
    mode,
    command,
    collector,
    reporter: trainerPushes ? 'trainer' : REPORTER_BY_MODE[mode],
    // katib-config can turn that wait off, but it can also change while the sweep runs. So the pod
    // has to work whatever katib-config says.
    waitsForAll: mode === 'webhook',
  };
}

/** Whether hydration writes the collector in this mode, in place of the one from Katib's webhook. */
export function addsCollector(mode: PodMode): boolean {
  return mode === 'native' || mode === 'container';
}

export function planPod(stock: StockPod, context: TemplateContext): PodPlan {
  const { pod, trainer } = stock;
  const { mode, command, collector, reporter, waitsForAll } = planReporting(stock, context);
  const { unwrappable } = command;
  const sidecars = planSidecars(stock, context);
  const needsWebhook = mode !== 'native' && mode !== 'none';

  // The policy recognises a trial's pod by a label that Katib's webhook adds.
  const isSeenByPolicy = !optsOutOfWebhook(pod.labels) && !mustSkipWebhook(stock, context);
  const meshContext = { ...context, policy: isSeenByPolicy ? context.policy : undefined };
  const { mesh, steps } = planMesh(pod, meshContext, {
    reporter,
    waitsForAll,
    isWrappable: unwrappable === undefined,
    hasSidecars: sidecars.names.length > 0 || sidecars.injected.length > 0,
    commandQuitsProxy: trainer?.command.items.some((item) => item.includes(QUIT_PATH)) ?? false,
  });
  return {
    pod,
    trainer,
    webhookLabels: needsWebhook ? undefined : labelsForSkippingWebhook(stock, context),
    mesh,
    peerMetadata: metadataAmongPeers(stock, mesh, context),
    sidecars,
    reporter,
    collector,
    waitsForAll,
    wrapper: planWrapper(stock, command, steps, collector?.handover, context),
    unwrappable,
  };
}

/** Only primary pods get a collector. In `container` mode, a pod that only serves the others gets none. */
function getsCollector({ pod, primary }: StockPod, { modes }: TemplateContext): boolean {
  if (primary === 'none') return false;
  return !(pod.isServer && modes.collector === 'container');
}

/** The labels that opt a pod out of Katib's webhook, with those that the webhook would have added. */
function labelsForSkippingWebhook(
  { pod }: StockPod,
  { template, trialName, config }: TemplateContext,
): JsonMap | undefined {
  const { isShared, resource } = template;
  const ownerLabels = mapAt(resource.source, 'metadata', 'labels');
  const wantsToSkip =
    config.webhooks.trialPods === 'skip' || ownerLabels[KATIB_WEBHOOKS] === 'disabled';
  // Doing the webhook's work takes the names of the owner and the trial, which a shared template
  // lacks, and a container to give the trial's name to.
  const canSkip = !isShared && resource.name !== '' && pod.containers.length > 0;
  if (!wantsToSkip || !canSkip) return undefined;

  const labels = { ...ownerLabels };
  if (resource.kind === 'Experiment') labels[KATIB_EXPERIMENT] = resource.name;
  return { ...labels, [KATIB_TRIAL]: trialName.text, ...POD_OPT_OUT };
}
