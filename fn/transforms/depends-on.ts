import type { Config } from '../config/config';
import { awaitsHash, katibConfigIn } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import {
  BINDING_KIND,
  bindsEverywhere,
  deliversPolicy,
  policiesIn,
  POLICY_GROUP,
  POLICY_KIND,
  POLICY_NAME,
} from '../inventory/policy';
import { katibWebhooks, katibWorkloads } from '../katib/install';
import { isBuiltInClusterScoped, isIstiod, isIstioInjector } from '../krm/order';
import type { Resource } from '../krm/resource';
import { commaList } from '../text/json';
import { templateReference } from '../workloads/templates';
import { setting, type Transform } from './transform';

const DEPENDS_ON = 'config.kubernetes.io/depends-on';

function referenceTo(resource: Resource): string {
  const { group, kind, name, namespace } = resource;
  const isNamespaced = namespace !== undefined && !isBuiltInClusterScoped(resource);
  return isNamespaced
    ? `${group}/namespaces/${namespace}/${kind}/${name}`
    : `${group}/${kind}/${name}`;
}

const written = (resource: Resource) => resource.sourceAnnotation(DEPENDS_ON) ?? '';

/** kpt live and Config Sync fail on a dependency that is absent, repeated or cyclic, so we write none such. */
export const addDependencies: Transform = function* ({ inventory, config }) {
  if (!config.order.dependsOn) return;
  const targetsOf = (resource: Resource) => commaList(written(resource));
  const graph = new Map(inventory.resources.map((one) => [referenceTo(one), targetsOf(one)]));
  const platform = platformParts(inventory);
  const policy = policyParts(inventory, config);

  for (const experiment of inventory.active(inventory.experiments)) {
    const self = referenceTo(experiment);
    const template = templateReference(experiment, inventory)?.configMap;
    const present = graph.get(self) ?? [];
    const targets = [...platform, ...(template ? [template] : [])]
      .filter((target) => isNameable(target) && !inventory.isContext(target))
      .map(referenceTo);
    const added = [...new Set([...targets, ...policy])]
      .filter((target) => !present.includes(target) && !reaches(graph, target, self))
      .sort();
    if (added.length === 0) continue;
    graph.set(self, [...present, ...added]);
    const value = [written(experiment), ...added].filter((part) => part.trim() !== '').join(',');
    yield setting(experiment, ['metadata', 'annotations', DEPENDS_ON], value);
  }
};

/** Both tools order Namespaces and CRDs by themselves. */
function platformParts(inventory: Inventory): Resource[] {
  const katibConfig = katibConfigIn(inventory)?.resource;
  return [
    ...katibWorkloads(inventory, 'controller'),
    ...katibWorkloads(inventory, 'db-manager'),
    ...katibWebhooks(inventory).map(({ resource }) => resource),
    ...(katibConfig ? [katibConfig] : []),
    ...inventory.resources.filter((resource) => isIstiod(resource) || isIstioInjector(resource)),
  ];
}

/** The policy and its binding, if this run delivers them. */
function policyParts(inventory: Inventory, config: Config): string[] {
  if (!deliversPolicy(inventory, config)) return [];
  const bindings = inventory.active(inventory.ofKind(POLICY_GROUP, BINDING_KIND));
  const written = inventory
    .active(policiesIn(inventory))
    .flatMap((policy) => [
      policy,
      ...bindings.filter((binding) => bindsEverywhere(binding, policy.name)),
    ]);
  return written.length > 0
    ? written.map(referenceTo)
    : [POLICY_KIND, BINDING_KIND].map((kind) => `${POLICY_GROUP}/${kind}/${POLICY_NAME}`);
}

/** Whether its final name and namespace are known yet. */
function isNameable(resource: Resource): boolean {
  return (
    resource.name !== '' &&
    !awaitsHash(resource) &&
    (resource.reference.namespace !== undefined || isBuiltInClusterScoped(resource))
  );
}

function reaches(graph: ReadonlyMap<string, string[]>, from: string, to: string): boolean {
  const seen = new Set([from]);
  for (const reference of seen) for (const next of graph.get(reference) ?? []) seen.add(next);
  return seen.has(to);
}
