/** Labels and annotations that are needed because a trial has several pods, or because Katib also runs a suggestion pod. */
import { bypassAnnotations } from '../istio/bypass';
import type { PodMetadata } from '../istio/pods';
import { KATIB_NAMESPACE_LABEL, KATIB_WEBHOOKS, POD_OPT_OUT } from '../katib/labels';
import { type JsonMap, valueAt } from '../text/json';
import { primaryPodLabelsOf } from '../workloads/defaults';
import { hasPeers, isRefusedByKatib } from '../workloads/pod';
import { inlineOwner } from '../workloads/templates';
import { canReport, type StockPod } from './stock-pod';
import type { TemplateContext } from './template-context';
import type { MeshPlan, PodPlan } from './plan';

/** Hydration puts this on the pods that report, where `primaryPodLabels` would pick the wrong pods. */
const PRIMARY_LABEL = { 'katib-hydrate.dev/primary': 'true' };

/** The labels and annotations that a pod needs as one of a trial's several pods. */
export function metadataAmongPeers(
  stock: StockPod,
  mesh: MeshPlan,
  context: TemplateContext,
): PodMetadata {
  return { labels: roleLabels(stock, context), annotations: workerBypass(stock, mesh, context) };
}

function roleLabels(stock: StockPod, context: TemplateContext): JsonMap {
  if (mustSkipWebhook(stock, context)) return POD_OPT_OUT;
  const replacesPrimaryLabels = primaryLabelsFor(context) !== undefined;
  return replacesPrimaryLabels && canReport(stock) ? PRIMARY_LABEL : {};
}

/** The annotations by which traffic between workers bypasses the proxy, under `istio.workerBypass`. */
function workerBypass(
  { pod }: StockPod,
  mesh: MeshPlan,
  { inventory, modes, config, pods }: TemplateContext,
): JsonMap {
  const ranges = config.istio.workerBypass;
  if (ranges.length === 0 || mesh.proxy === 'none' || modes.istio === 'ignore') return {};
  const allPods = pods.map((other) => other.pod);
  return hasPeers(pod, allPods) ? bypassAnnotations(pod.annotations, ranges, inventory) : {};
}

/**
 * Whether a pod has to opt out of Katib's pod webhook. The webhook refuses a pod that lacks the primary
 * container, even if the pod has no part in the metrics, as an initializer has not.
 */
export function mustSkipWebhook(
  { pod }: StockPod,
  { template, config, pods }: TemplateContext,
): boolean {
  if (config.webhooks.pods !== 'optOut') return false;
  const trialHasPrimaryPod = pods.some(({ primary }) => primary !== 'none');
  return trialHasPrimaryPod && isRefusedByKatib(pod, template.owners);
}

/** The `primaryPodLabels` to write, or undefined if the user's labels or Katib's default pick the right pods. */
export function primaryLabelsFor({ template, modes, pods }: TemplateContext): JsonMap | undefined {
  if (pods.some(({ primary }) => primary === 'chosen')) return PRIMARY_LABEL;
  // Katib adds a Custom collector to every primary pod. In a pod that only serves the others, such as
  // Ray's head, the collector would wait for ever.
  const owner = inlineOwner(template);
  if (!owner || modes.collector !== 'container') return undefined;
  const picksServer = pods.some(({ pod, primary }) => pod.isServer && primary !== 'none');
  return picksServer ? { ...primaryPodLabelsOf(owner), ...PRIMARY_LABEL } : undefined;
}

/**
 * The labels to add to the Experiment itself. The suggestion's pod inherits them, and no trial starts
 * without that pod. So where the trials skip Katib's pod webhook, the suggestion's pod should too. Of
 * the two labels that opt out, this one does not also turn off the webhooks for the Experiment.
 */
export function experimentLabels(pods: readonly PodPlan[], { template }: TemplateContext): JsonMap {
  const { resource } = template;
  const trialsSkipWebhook = pods.some(({ webhookLabels }) => webhookLabels);
  if (resource.kind !== 'Experiment' || !trialsSkipWebhook) return {};
  const optsOutAlready =
    valueAt(resource.source, 'metadata', 'labels', KATIB_WEBHOOKS) === 'disabled';
  return optsOutAlready ? {} : { [KATIB_NAMESPACE_LABEL]: 'disabled' };
}
