/**
 * `order.dependsOn`: annotates each Experiment with the objects that it needs, so that kpt live and
 * Config Sync apply those first. Both tools fail on a dependency that is absent, repeated or cyclic,
 * so no such dependency is written.
 */
import type { Config } from '../config/config';
import { awaitsHashSuffix, findKatibConfig } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import {
  BINDING_KIND,
  bindsEverywhere,
  deliversPolicy,
  findOurPolicies,
  POLICY_GROUP,
  POLICY_KIND,
  POLICY_NAME,
} from '../inventory/policy';
import { katibWebhooks, katibWorkloads } from '../katib/install';
import { isBuiltInClusterScoped, isIstiod, isIstioInjector } from '../krm/order';
import type { Resource } from '../krm/resource';
import { splitCommaList } from '../text/json';
import { templateReference } from '../workloads/templates';
import { setField, type Transform } from './transform';

const DEPENDS_ON = 'config.kubernetes.io/depends-on';

export const addDependencies: Transform = function* ({ inventory, config }) {
  if (!config.order.dependsOn) return;
  // From the reference to each object, to the references to the objects that it depends on.
  const graph = new Map(
    inventory.resources.map((resource) => [
      referenceTo(resource),
      splitCommaList(readDependsOn(resource)),
    ]),
  );
  const installObjects = findKatibAndIstioObjects(inventory);
  const policyReferences = referencesToPolicy(inventory, config);

  for (const experiment of inventory.editableAmong(inventory.experiments)) {
    const self = referenceTo(experiment);
    const templateConfigMap = templateReference(experiment, inventory)?.configMap;
    const needed = templateConfigMap ? [...installObjects, templateConfigMap] : installObjects;
    const references = needed
      .filter((target) => hasFinalName(target) && !inventory.isContext(target))
      .map(referenceTo);

    const present = graph.get(self) ?? [];
    const added = [...new Set([...references, ...policyReferences])]
      .filter((target) => !present.includes(target) && !isReachable(graph, target, self))
      .sort();
    if (added.length === 0) continue;
    graph.set(self, [...present, ...added]);
    const value = [readDependsOn(experiment), ...added]
      .filter((part) => part.trim() !== '')
      .join(',');
    yield setField(experiment, ['metadata', 'annotations', DEPENDS_ON], value);
  }
};

/** Formats an object's identity as the annotation takes it. */
function referenceTo(resource: Resource): string {
  const { group, kind, name, namespace } = resource;
  const isNamespaced = namespace !== undefined && !isBuiltInClusterScoped(resource);
  return isNamespaced
    ? `${group}/namespaces/${namespace}/${kind}/${name}`
    : `${group}/${kind}/${name}`;
}

/** Reads the annotation as the user wrote it. */
function readDependsOn(resource: Resource): string {
  return resource.sourceAnnotation(DEPENDS_ON) ?? '';
}

/** Namespaces and CRDs are left out, because both tools apply those first by themselves. */
function findKatibAndIstioObjects(inventory: Inventory): Resource[] {
  return [
    ...katibWorkloads(inventory, 'controller'),
    ...katibWorkloads(inventory, 'db-manager'),
    ...katibWebhooks(inventory).map(({ resource }) => resource),
    findKatibConfig(inventory)?.resource,
    ...inventory.resources.filter((resource) => isIstiod(resource) || isIstioInjector(resource)),
  ].filter((resource) => resource !== undefined);
}

/** Gives the references to the admission policy and its binding, if they are in this run's output. */
function referencesToPolicy(inventory: Inventory, config: Config): string[] {
  if (!deliversPolicy(inventory, config)) return [];
  const bindings = inventory.editableAmong(inventory.ofKind(POLICY_GROUP, BINDING_KIND));
  const inInput = inventory
    .editableAmong(findOurPolicies(inventory))
    .flatMap((policy) => [
      policy,
      ...bindings.filter((binding) => bindsEverywhere(binding, policy.name)),
    ]);
  if (inInput.length > 0) return inInput.map(referenceTo);
  // The pipeline adds the two objects after the transforms have run.
  return [POLICY_KIND, BINDING_KIND].map((kind) => `${POLICY_GROUP}/${kind}/${POLICY_NAME}`);
}

/** Whether the name and namespace that an object will have in the cluster are already known. */
function hasFinalName(resource: Resource): boolean {
  const hasFinalNamespace =
    resource.reference.namespace !== undefined || isBuiltInClusterScoped(resource);
  return resource.name !== '' && !awaitsHashSuffix(resource) && hasFinalNamespace;
}

function isReachable(graph: ReadonlyMap<string, string[]>, from: string, to: string): boolean {
  const reached = new Set([from]);
  // A loop over a Set also visits the items that are added while it runs.
  for (const reference of reached) {
    for (const next of graph.get(reference) ?? []) reached.add(next);
  }
  return reached.has(to);
}
