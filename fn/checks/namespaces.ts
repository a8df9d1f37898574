import { finding } from '../findings/finding';
import {
  ISTIO_INJECTION,
  KATIB_NAMESPACE_LABEL,
  OLD_KATIB_NAMESPACE_LABEL,
} from '../inventory/labels';
import { namespaceLabels } from '../inventory/namespaces';
import { bypassesAdmission } from '../transforms/experiment-defaults';
import { type Check, plansInUse } from './check';

const NAMESPACE = ['metadata', 'namespace'];

export const unlabelledNamespaces: Check = function* (inventory, config) {
  const reported = new Set<string>();
  const needWebhook = new Set(
    plansInUse(inventory, config).flatMap(({ pods, template }) =>
      pods.every((pod) => pod.skipsWebhook) ? [] : template.studies.map((study) => study.resource),
    ),
  );
  for (const experiment of inventory.active(inventory.experiments)) {
    const { namespace: name = '' } = experiment;
    const labels = namespaceLabels(inventory, name);
    if (!labels || labels[KATIB_NAMESPACE_LABEL] === 'enabled' || reported.has(name)) continue;
    if (bypassesAdmission(experiment, config) && !needWebhook.has(experiment)) continue;
    reported.add(name);
    const problem =
      OLD_KATIB_NAMESPACE_LABEL in labels
        ? 'has only the label of Katib before v0.13'
        : "lacks Katib's label";
    yield finding('namespace-unlabelled', experiment.place(NAMESPACE), { name, problem });
  }
};

export const disabledMesh: Check = function* (inventory, config) {
  for (const { pods, template } of plansInUse(inventory, config)) {
    if (!pods.some(({ proxy }) => proxy.wait)) continue;
    for (const { resource } of template.studies) {
      if (namespaceLabels(inventory, resource.namespace)?.[ISTIO_INJECTION] !== 'disabled')
        continue;
      yield finding('istio-disabled-in-namespace', resource.place(NAMESPACE), {
        name: resource.namespace ?? '',
      });
    }
  }
};
