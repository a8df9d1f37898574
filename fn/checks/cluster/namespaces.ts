import { finding } from '../../findings/finding';
import { forbidsSidecars } from '../../istio/namespaces';
import { KATIB_NAMESPACE_LABEL, OLD_KATIB_NAMESPACE_LABEL } from '../../katib/labels';
import { namespaceLabels } from '../../workloads/namespaces';
import { bypassesAdmission } from '../../katib/admission';
import { type Check, inUse } from '../check';

const NAMESPACE = ['metadata', 'namespace'];

export const unlabelledNamespaces: Check = function* ({ inventory, config, trials }) {
  const reported = new Set<string>();
  const needWebhook = new Set(
    inUse(trials).flatMap(({ plan, template }) =>
      plan.pods.every((pod) => pod.webhookLabels)
        ? []
        : template.owners.map((owner) => owner.resource),
    ),
  );
  for (const experiment of inventory.active(inventory.experiments)) {
    const { namespace: name = '' } = experiment;
    const labels = namespaceLabels(inventory, name);
    if (!labels || labels[KATIB_NAMESPACE_LABEL] === 'enabled' || reported.has(name)) continue;
    if (bypassesAdmission(experiment, inventory, config) && !needWebhook.has(experiment)) continue;
    reported.add(name);
    const problem =
      OLD_KATIB_NAMESPACE_LABEL in labels
        ? 'has only the label of Katib before v0.13'
        : "lacks Katib's label";
    yield finding('namespace-unlabelled', experiment.place(NAMESPACE), { name, problem });
  }
};

export const disabledMesh: Check = function* ({ inventory, trials }) {
  for (const { plan, template } of inUse(trials)) {
    if (!plan.pods.some(({ wrapper }) => wrapper?.proxy.wait?.onTimeout === 'fail')) continue;
    for (const { resource } of template.owners) {
      const { namespace: name = '' } = resource;
      if (forbidsSidecars(namespaceLabels(inventory, name) ?? {}))
        yield finding('istio-disabled-in-namespace', resource.place(NAMESPACE), { name });
    }
  }
};
