/** Parts of the input that are too old for the modes chosen. */
import { finding, type Finding } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { katibWorkloads } from '../../katib/install';
import { isIstiod } from '../../krm/order';
import type { Resource } from '../../krm/resource';
import { at, isMap, type Json, listAt, nodesIn, stringAt } from '../../text/json';
import type { PlannedTrial } from '../../plan';
import type { PodPlan } from '../../plan/plan';
import type { Check } from '../check';

export const oldVersions: Check = function* ({ inventory, trials }) {
  const pods = trials.flatMap(({ plan }) => plan.pods);
  const katib = katibWorkloads(inventory, 'controller');
  const hasNativeSidecar = ({ mesh, sidecars, webhookLabels }: PodPlan) =>
    !webhookLabels && (mesh.nativeSidecar === true || sidecars.names.length > 0);
  if (pods.some(({ collector }) => collector?.handover.isSidecar)) {
    yield* allOlder(katib, 'Katib', [0, 18], 'collector.mode native needs v0.18');
  } else if (pods.some(hasNativeSidecar)) {
    const need =
      "before v0.17 its pod webhook takes restartPolicy off native sidecars, Istio's included";
    yield* allOlder(katib, 'Katib', [0, 17], need);
  }
  if (pods.some(({ mesh }) => mesh.nativeSidecar)) {
    const istiod = inventory.resources.filter(isIstiod);
    yield* allOlder(istiod, 'Istio', [1, 24], 'istio.mode native needs 1.24');
  }
  const reported = new Set<Resource>();
  for (const trial of trials) {
    const { group, kind } = trial.kind;
    const name = `${kind.toLowerCase()}s.${group}`;
    const [crd] = inventory.named('apiextensions.k8s.io', 'CustomResourceDefinition', name);
    const need = crd && !reported.has(crd) ? missingFromCrd(crd, trial, inventory) : undefined;
    if (!crd || need === undefined) continue;
    reported.add(crd);
    yield finding('version-too-old', crd.place(), { what: `The ${kind} CRD`, need });
  }
};

/** During an upgrade two revisions run side by side, and one new enough will do. */
function allOlder(
  deployments: readonly Resource[],
  product: string,
  [major, minor]: [number, number],
  need: string,
): Finding[] {
  const image = ['spec', 'template', 'spec', 'containers', 0, 'image'];
  const tags = deployments.map((deployment) =>
    /:v?(\d+)\.(\d+)[^/]*$/.exec(stringAt(deployment.source, ...image) ?? ''),
  );
  const isOlder = (tag: RegExpExecArray | null) =>
    tag !== null && (Number(tag[1]) - major || Number(tag[2]) - minor) < 0;
  const [first] = deployments;
  const what = `${product} ${tags[0]?.slice(1).join('.') ?? ''}`;
  return first && tags.every(isOlder)
    ? [finding('version-too-old', first.place(image), { what, need })]
    : [];
}

function missingFromCrd(crd: Resource, { plan, template }: PlannedTrial, inventory: Inventory) {
  const { pods } = plan;
  const schemasOf = (name: string) =>
    inventory.once(`${crd.name} ${name}`, () => schemasNamed(crd.source, name));
  const [first] = pods;
  if (first && 'list' in first.pod.metadata) {
    const { list } = first.pod.metadata;
    const field = String(list.at(-1));
    const isUsed =
      listAt(inventory.current(template.resource), ...list).length > 0 ||
      (template.isShared &&
        (first.mesh.nativeSidecar ?? Object.keys(first.mesh.labels).length > 0));
    const isKnown = !isUsed || schemasOf('runtimeRef').length === 0 || schemasOf(field).length > 0;
    return isKnown
      ? undefined
      : `it has no ${field}; on Trainer 2.1, give the template an empty podTemplateOverrides`;
  }
  if (!pods.some((pod) => pod.collector?.handover.isSidecar || pod.sidecars.names.length > 0))
    return undefined;
  const fields = schemasOf('initContainers').map((schema) => at(schema, 'items', 'properties'));
  const dropsPolicy = fields.some(
    (properties) => isMap(properties) && !('restartPolicy' in properties),
  );
  return dropsPolicy
    ? 'it drops restartPolicy from init containers, which native sidecars need'
    : undefined;
}

/** The schemas of every property of that name, at any depth. */
function schemasNamed(value: Json, name: string): Json[] {
  return [...nodesIn(value)].flatMap(([, schema]) => at(schema, 'properties', name) ?? []);
}
