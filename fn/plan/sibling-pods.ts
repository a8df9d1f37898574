/** What a pod needs because of the trial's other pods, and those that Katib makes beside them. */
import { bypassAnnotations } from '../istio/bypass';
import type { PodMetadata } from '../istio/pods';
import { KATIB_NAMESPACE_LABEL, KATIB_WEBHOOKS, POD_OPT_OUT } from '../katib/labels';
import { at, type JsonMap } from '../text/json';
import { primaryPodLabelsOf } from '../workloads/defaults';
import { hasPeers, isRefusedByKatib } from '../workloads/pod';
import { soleOwner } from '../workloads/templates';
import { reportingPods, type StockPod } from './stock-pod';
import type { TemplateContext } from './template-context';
import type { MeshPlan, PodPlan } from './plan';

const PRIMARY_LABEL = { 'katib-hydrate.dev/primary': 'true' };

export function metadataAmongPeers(
  stock: StockPod,
  mesh: MeshPlan,
  context: TemplateContext,
): PodMetadata {
  const { inventory, modes, config } = context;
  const { pod } = stock;
  const pods = context.pods.map((other) => other.pod);
  const ranges = config.istio.workerBypass;
  const bypasses =
    ranges.length > 0 && hasPeers(pod, pods) && mesh.proxy !== 'none' && modes.istio !== 'ignore';
  const isMarked = primaryLabelsFor(context) !== undefined && reportingPods([stock]).length > 0;
  return {
    labels: mustSkipWebhook(stock, context) ? POD_OPT_OUT : isMarked ? PRIMARY_LABEL : {},
    annotations: bypasses ? bypassAnnotations(pod.annotations, ranges, inventory) : {},
  };
}

/** Katib's pod webhook would refuse a pod that has no part in the metrics, such as an initializer. */
export function mustSkipWebhook(
  { pod }: StockPod,
  { template, config, pods }: TemplateContext,
): boolean {
  return (
    config.webhooks.pods === 'optOut' &&
    isRefusedByKatib(pod, template.owners) &&
    pods.some(({ primary }) => primary !== 'none')
  );
}

/** Undefined where the user's own, or Katib's default, pick the right pods. */
export function primaryLabelsFor({ template, modes, pods }: TemplateContext): JsonMap | undefined {
  if (pods.some(({ primary }) => primary === 'chosen')) return PRIMARY_LABEL;
  // Our collector would wait in vain in a pod that only serves, such as Ray's head.
  const picksServer = pods.some(({ pod, primary }) => pod.isServer && primary !== 'none');
  const owner = modes.collector === 'container' && picksServer && soleOwner(template);
  return owner ? { ...primaryPodLabelsOf(owner), ...PRIMARY_LABEL } : undefined;
}

/**
 * A suggestion's pod has its Experiment's labels, and no trial starts without it. So where trials skip
 * the pod webhook it should too, by the label that leaves the Experiment's own webhooks alone.
 */
export function experimentLabels(pods: readonly PodPlan[], { template }: TemplateContext): JsonMap {
  const { resource } = template;
  const isNeeded =
    resource.kind === 'Experiment' &&
    pods.some(({ webhookLabels }) => webhookLabels) &&
    at(resource.source, 'metadata', 'labels', KATIB_WEBHOOKS) !== 'disabled';
  return isNeeded ? { [KATIB_NAMESPACE_LABEL]: 'disabled' } : {};
}
