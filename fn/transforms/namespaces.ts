/** Labels each Namespace as the config's `namespaces` rules say, and enables Katib in those that have Experiments. */
import picomatch from 'picomatch/posix';
import type { Config } from '../config/config';
import { finding, type Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import {
  findNamespaceRules,
  ISTIO_LABELS,
  istioLabelChanges,
  type LabelChanges,
} from '../istio/namespaces';
import { katibNamespaces } from '../katib/database';
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import { istioNamespaces } from '../krm/order';
import type { Resource } from '../krm/resource';
import { namespaceLabels } from '../workloads/namespaces';
import { setField, type Transform } from './transform';

const KUBERNETES_NAMESPACES = ['kube-system', 'kube-public', 'kube-node-lease'];

export const labelNamespaces: Transform = function* ({ inventory, config }) {
  // A Map keeps the last value for a key, so the Experiments go in backwards.
  const firstExperimentIn = new Map(
    inventory.experiments.toReversed().map((experiment) => [experiment.namespace, experiment]),
  );
  const katibOwnNamespaces = katibNamespaces(inventory, config);
  const systemNamespaces = [...KUBERNETES_NAMESPACES, ...istioNamespaces(inventory.resources)];

  for (const namespace of inventory.editableAmong(inventory.ofKind('', 'Namespace'))) {
    const { name } = namespace;
    const rules = findNamespaceRules(name, config);
    const katibByRule = rules.findLast((rule) => rule.katib !== undefined)?.katib;
    const enablesKatib =
      katibByRule ?? (firstExperimentIn.has(name) && !katibOwnNamespaces.has(name));
    if (rules.length === 0 && !enablesKatib) continue;

    // A label whose value is null is to be removed.
    const present = inventory.labelsOf(namespace);
    const labels: LabelChanges = {
      ...Object.fromEntries(rules.flatMap((rule) => Object.entries(rule.labels ?? {}))),
      ...istioLabelChanges(rules, present),
    };
    if (enablesKatib) {
      labels[KATIB_NAMESPACE_LABEL] = 'enabled';
    } else if (katibByRule === false && present[KATIB_NAMESPACE_LABEL] === 'enabled') {
      labels[KATIB_NAMESPACE_LABEL] = null;
    }

    // The Istio labels of a system namespace never change. A rule that names it, and is no glob, gets a finding.
    const isSystem = systemNamespaces.includes(name);
    const isIstioSetByName = rules.some(
      (rule) => rule.name === name && (rule.istio ?? rule.revision),
    );
    if (isSystem && isIstioSetByName) yield finding('namespace-protected', namespace.place(), {});
    for (const [key, value] of Object.entries(labels)) {
      if (isSystem && ISTIO_LABELS.includes(key)) continue;
      yield setField(namespace, ['metadata', 'labels', key], value ?? undefined);
    }
  }

  yield* findMissingNamespaces(firstExperimentIn, inventory, config);
};

/** A Namespace that an Experiment or a rule names cannot be labelled unless it is in the input. */
function* findMissingNamespaces(
  firstExperimentIn: ReadonlyMap<string | undefined, Resource>,
  inventory: Inventory,
  config: Config,
): Iterable<Finding> {
  for (const [name, experiment] of firstExperimentIn) {
    if (name === undefined || namespaceLabels(inventory, name)) continue;
    yield finding('namespace-missing', experiment.place(['metadata', 'namespace']), { name });
  }
  for (const { name } of config.namespaces) {
    if (picomatch.scan(name).isGlob || inventory.named('', 'Namespace', name).length > 0) continue;
    yield finding('namespace-missing', {}, { name });
  }
}
