import picomatch from 'picomatch/posix';
import { finding } from '../findings/finding';
import { ISTIO_LABELS, istioLabels, type Labels, rulesFor } from '../istio/namespaces';
import { katibNamespaces } from '../katib/database';
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import { istioNamespaces } from '../krm/order';
import { namespaceLabels } from '../workloads/namespaces';
import { setting, type Transform } from './transform';

const KUBERNETES_NAMESPACES = ['kube-system', 'kube-public', 'kube-node-lease'];

export const labelNamespaces: Transform = function* ({ inventory, config }) {
  const firstExperimentIn = new Map(
    inventory.experiments.toReversed().map((experiment) => [experiment.namespace, experiment]),
  );
  const ofKatib = katibNamespaces(inventory, config);
  const ofSystem = [...KUBERNETES_NAMESPACES, ...istioNamespaces(inventory.resources)];

  for (const namespace of inventory.active(inventory.ofKind('', 'Namespace'))) {
    const { name } = namespace;
    const matching = rulesFor(name, config);
    const katib = matching.findLast((rule) => rule.katib !== undefined)?.katib;
    const wantsKatib = katib ?? (firstExperimentIn.has(name) && !ofKatib.has(name));
    if (matching.length === 0 && !wantsKatib) continue;

    const labels: Labels = Object.fromEntries(
      matching.flatMap((rule) => Object.entries(rule.labels ?? {})),
    );
    Object.assign(labels, istioLabels(matching, inventory.labelsOf(namespace)));
    if (wantsKatib) labels[KATIB_NAMESPACE_LABEL] = 'enabled';
    else if (katib === false && inventory.labelsOf(namespace)[KATIB_NAMESPACE_LABEL] === 'enabled')
      labels[KATIB_NAMESPACE_LABEL] = null;

    const isProtected = ofSystem.includes(name);
    const isAsked = matching.some((rule) => rule.name === name && (rule.istio ?? rule.revision));
    if (isProtected && isAsked) yield finding('namespace-protected', namespace.place(), {});
    for (const [key, value] of Object.entries(labels))
      if (!isProtected || !ISTIO_LABELS.includes(key))
        yield setting(namespace, ['metadata', 'labels', key], value ?? undefined);
  }

  for (const [name, experiment] of firstExperimentIn) {
    if (name === undefined || namespaceLabels(inventory, name)) continue;
    yield finding('namespace-missing', experiment.place(['metadata', 'namespace']), { name });
  }
  for (const { name } of config.namespaces) {
    if (picomatch.scan(name).isGlob || inventory.named('', 'Namespace', name).length > 0) continue;
    yield finding('namespace-missing', {}, { name });
  }
};
