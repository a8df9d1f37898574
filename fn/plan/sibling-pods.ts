/** What a pod needs because of the trial's other pods, and those that Katib makes beside them. */
import { bypassAnnotations } from '../istio/bypass';
import type { PodMetadata } from '../istio/pods';
import { KATIB_NAMESPACE_LABEL, KATIB_WEBHOOKS, POD_OPT_OUT } from '../katib/labels';
import { at, type JsonMap } from '../text/json';
import { hasPeers, isRefusedByKatib, type Pod } from '../workloads/pod';
import type { TemplateContext } from './template-context';
import type { MeshPlan, PodPlan } from './plan';

export function metadataAmongPeers(
  pod: Pod,
  pods: readonly Pod[],
  mesh: MeshPlan,
  { template, modes, config }: TemplateContext,
): PodMetadata {
  const ranges = config.istio.workerBypass;
  const bypasses =
    ranges.length > 0 && hasPeers(pod, pods) && mesh.proxy !== 'none' && modes.istio !== 'ignore';
  // An initializer needs nothing from Katib's pod webhook, which would refuse it.
  const skipsWebhook =
    !pod.isPeer && config.webhooks.pods === 'optOut' && isRefusedByKatib(pod, template.owners);
  return {
    labels: skipsWebhook ? POD_OPT_OUT : {},
    annotations: bypasses ? bypassAnnotations(pod.annotations, ranges) : {},
  };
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
