/** Namespaces whose labels keep Katib or Istio from serving the Experiments in them. */
import { finding } from '../../findings/finding';
import { forbidsSidecars } from '../../istio/namespaces';
import { bypassesAdmission } from '../../katib/admission';
import { KATIB_NAMESPACE_LABEL, OLD_KATIB_NAMESPACE_LABEL } from '../../katib/labels';
import { namespaceLabels } from '../../workloads/namespaces';
import { type Check, trialsInUse } from '../check';

const NAMESPACE_PATH = ['metadata', 'namespace'];

/** Katib's webhooks need a label on the Namespace. Each Namespace is reported once. */
export const unlabelledNamespaces: Check = function* ({ inventory, config, trials }) {
  // A pod has `webhookLabels` if it bypasses Katib's pod webhook.
  const ownersThatNeedPodWebhook = new Set(
    trialsInUse(trials)
      .filter(({ plan }) => plan.pods.some((pod) => !pod.webhookLabels))
      .flatMap(({ template }) => template.owners.map((owner) => owner.resource)),
  );
  const reported = new Set<string>();
  for (const experiment of inventory.editableAmong(inventory.experiments)) {
    const { namespace: name = '' } = experiment;
    const labels = namespaceLabels(inventory, name);
    if (!labels || labels[KATIB_NAMESPACE_LABEL] === 'enabled' || reported.has(name)) continue;
    const needsNoWebhook =
      bypassesAdmission(experiment, inventory, config) && !ownersThatNeedPodWebhook.has(experiment);
    if (needsNoWebhook) continue;
    reported.add(name);
    const problem =
      OLD_KATIB_NAMESPACE_LABEL in labels
        ? 'has only the label of Katib before v0.13'
        : "lacks Katib's label";
    yield finding('namespace-unlabelled', experiment.place(NAMESPACE_PATH), { name, problem });
  }
};

/** A wrapper that insists on a proxy fails in a Namespace that forbids sidecars. */
export const namespacesThatDisableIstio: Check = function* ({ inventory, trials }) {
  for (const { plan, template } of trialsInUse(trials)) {
    const needsProxy = plan.pods.some(({ wrapper }) => wrapper?.proxy.wait?.onTimeout === 'fail');
    if (!needsProxy) continue;
    for (const { resource } of template.owners) {
      const { namespace: name = '' } = resource;
      if (forbidsSidecars(namespaceLabels(inventory, name) ?? {})) {
        yield finding('istio-disabled-in-namespace', resource.place(NAMESPACE_PATH), { name });
      }
    }
  }
};
