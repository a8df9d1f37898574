import picomatch from 'picomatch/posix';
import type { NamespaceRule } from '../config/config';
import { finding } from '../findings/finding';
import { katibNamespaces } from '../inventory/katib-install';
import {
  ISTIO_DATAPLANE,
  ISTIO_INJECTION,
  ISTIO_REVISION,
  KATIB_NAMESPACE_LABEL,
} from '../inventory/labels';
import { namespaceLabels } from '../inventory/namespaces';
import { istioNamespaces } from '../krm/order';
import type { JsonMap } from '../text/json';
import { OutcomeBuilder, type Transform } from './transform';

/** The labels to set, and with null those to remove. */
type Labels = Record<string, string | null>;

const KUBERNETES_NAMESPACES = ['kube-system', 'kube-public', 'kube-node-lease'];
const ISTIO_LABELS = [ISTIO_INJECTION, ISTIO_REVISION, ISTIO_DATAPLANE];

export const labelNamespaces: Transform = (inventory, config) => {
  const outcome = new OutcomeBuilder();
  const rules = config.namespaces.map((rule) => ({ rule, matches: picomatch(rule.name) }));
  const firstExperimentIn = new Map(
    inventory.experiments.toReversed().map((experiment) => [experiment.namespace, experiment]),
  );
  const ofKatib = katibNamespaces(inventory, config);
  const protectedNames = new Set([
    ...KUBERNETES_NAMESPACES,
    ...istioNamespaces(inventory.resources),
  ]);

  for (const namespace of inventory.active(inventory.ofKind('', 'Namespace'))) {
    const { name } = namespace;
    const matching = rules.filter(({ matches }) => matches(name)).map(({ rule }) => rule);
    const katib = matching.findLast((rule) => rule.katib !== undefined)?.katib;
    const wantsKatib = katib ?? (firstExperimentIn.has(name) && !ofKatib.has(name));
    if (matching.length === 0 && !wantsKatib) continue;

    const labels: Labels = Object.fromEntries(
      matching.flatMap((rule) => Object.entries(rule.labels ?? {})),
    );
    Object.assign(labels, istioLabels(matching, namespace.labels));
    if (wantsKatib) labels[KATIB_NAMESPACE_LABEL] = 'enabled';
    else if (katib === false && namespace.labels[KATIB_NAMESPACE_LABEL] === 'enabled')
      labels[KATIB_NAMESPACE_LABEL] = null;

    const isProtected = protectedNames.has(name);
    if (
      isProtected &&
      matching.some((rule) => rule.name === name && (rule.istio ?? rule.revision))
    ) {
      outcome.findings.push(finding('namespace-protected', namespace.place(), {}));
    }
    outcome.edit(namespace, (editor) => {
      const allowed = Object.entries(labels).filter(
        ([key]) => !isProtected || !ISTIO_LABELS.includes(key),
      );
      for (const [key, value] of allowed)
        if (value !== null) editor.set(['metadata', 'labels', key], value);
      for (const [key, value] of allowed)
        if (value === null) editor.remove(['metadata', 'labels', key]);
    });
  }

  for (const [name, experiment] of firstExperimentIn) {
    if (name === undefined || namespaceLabels(inventory, name)) continue;
    outcome.findings.push(
      finding('namespace-missing', experiment.place(['metadata', 'namespace']), { name }),
    );
  }
  for (const { name } of config.namespaces) {
    if (picomatch.scan(name).isGlob || inventory.named('', 'Namespace', name).length > 0) continue;
    outcome.findings.push(finding('namespace-missing', {}, { name }));
  }
  return outcome.finish();
};

/** `istio-injection` beats `istio.io/rev` whatever its value, and a sidecar beats ambient. */
function istioLabels(rules: readonly NamespaceRule[], present: JsonMap): Labels {
  const last = rules.findLast((rule) => rule.istio ?? rule.revision);
  const mode = rules.findLast((rule) => rule.istio)?.istio ?? 'enabled';
  const revision = last?.revision;
  if (!last) return {};
  if (mode === 'ambient') {
    // Ambient takes its revision from the same label that asks for sidecars.
    const injection =
      revision !== undefined || present[ISTIO_INJECTION] === 'disabled' ? 'disabled' : null;
    return {
      [ISTIO_DATAPLANE]: 'ambient',
      [ISTIO_INJECTION]: injection,
      [ISTIO_REVISION]: revision ?? null,
    };
  }
  const leaveAmbient: Labels =
    present[ISTIO_DATAPLANE] === 'ambient' ? { [ISTIO_DATAPLANE]: null } : {};
  if (revision !== undefined)
    return { ...leaveAmbient, [ISTIO_INJECTION]: null, [ISTIO_REVISION]: revision };
  return { ...leaveAmbient, [ISTIO_INJECTION]: mode, [ISTIO_REVISION]: null };
}
