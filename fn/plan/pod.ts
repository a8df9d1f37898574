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
import { planCommand, planWrapper } from './wrapper';

const REPORTERS: Partial<Record<PodMode, Reporter>> = {
  native: 'ours',
  container: 'ours',
  webhook: 'other',
  policy: 'policy',
};

export function planPod(stock: StockPod, context: TemplateContext): PodPlan {
  const { pod, trainer } = stock;
  const mode = modeOf(stock, context);
  // katib-config can change under a running sweep, so the pod has to work whatever that says.
  const waitsForAll = mode === 'webhook';

  const command = planCommand(stock, mode, context);
  const { unwrappable } = command;
  const isWrappable = unwrappable === undefined;
  const isOurs = mode === 'native' || mode === 'container';
  const collector = isOurs ? planCollector(stock, context, isWrappable) : undefined;
  const pushes = stock.primary !== 'none' && context.modes.collector === 'none';
  const reporter = pushes ? 'trainer' : REPORTERS[mode];
  const sidecars = planSidecars(stock, context);
  const hasSidecars = sidecars.names.length + sidecars.injected.length > 0;
  const needsWebhook = mode !== 'native' && mode !== 'none';
  const webhookLabels = needsWebhook ? undefined : webhookLabelsFor(stock, context);
  // The policy knows a trial's pod by a label from Katib's webhook.
  const isSeenByPolicy = !optsOutOfWebhook(pod.labels) && !mustSkipWebhook(stock, context);
  const policy = isSeenByPolicy ? context.policy : undefined;
  const quitsByItself = trainer?.command.items.some((item) => item.includes(QUIT_PATH)) ?? false;
  const needs = { reporter, waitsForAll, isWrappable, hasSidecars, quitsByItself };
  const { mesh, steps } = planMesh(pod, { ...context, policy }, needs);
  return {
    pod,
    trainer,
    webhookLabels,
    mesh,
    amongPeers: metadataAmongPeers(stock, mesh, context),
    sidecars,
    reporter,
    collector,
    waitsForAll,
    wrapper: planWrapper(stock, command, steps, collector?.handover, context),
    unwrappable,
  };
}

/** The template's collector mode, or `none` for a pod that gets no collector. */
function modeOf({ pod, primary }: StockPod, { modes }: TemplateContext): PodMode {
  const isPassedOver = primary === 'none' || (pod.isServer && modes.collector === 'container');
  return isPassedOver ? 'none' : modes.collector;
}

/** Skipping the webhook takes the trial's name and a container to give it to, which a shared template lacks. */
function webhookLabelsFor(
  { pod }: StockPod,
  { template: { isShared, resource }, trialName, config }: TemplateContext,
): JsonMap | undefined {
  const labels = mapAt(resource.source, 'metadata', 'labels');
  const isWanted = config.webhooks.trialPods === 'skip' || labels[KATIB_WEBHOOKS] === 'disabled';
  if (!isWanted || isShared || resource.name === '' || pod.containers.length === 0)
    return undefined;
  return {
    ...labels,
    ...(resource.kind === 'Experiment' && { [KATIB_EXPERIMENT]: resource.name }),
    [KATIB_TRIAL]: trialName.text,
    ...POD_OPT_OUT,
  };
}
