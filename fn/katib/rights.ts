/** The RBAC rights of Katib's controller, as far as the input shows them. */
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { isAbsent, type Json, listAt, scalarText, stringAt, valueAt } from '../text/json';
import { controllerRoles, katibWorkloads } from './install';

const RBAC = 'rbac.authorization.k8s.io';

/** Whether a ClusterRole is aggregated. Kubernetes writes the rules of such a role itself. */
export function isAggregated(role: Resource): boolean {
  return !isAbsent(valueAt(role.source, 'aggregationRule'));
}

/**
 * Which of `verbs` the controller may not use on a resource, after this run's edits so far. The
 * result is empty if the input does not show all of the controller's rules. If `resource` is
 * undefined, a right to any resource of the group counts.
 */
export function findMissingVerbs(
  inventory: Inventory,
  group: string,
  resource: string | undefined,
  verbs: readonly string[],
): string[] {
  const roles = inventory.cached(findAllControllerRoles, () => findAllControllerRoles(inventory));
  if (!roles) return [];
  const covers = (rule: Json, field: string, wanted: string | undefined) =>
    listAt(rule, field).some((item) => item === '*' || wanted === undefined || item === wanted);
  const rules = roles
    .flatMap((role) => listAt(inventory.current(role), 'rules'))
    .filter((rule) => covers(rule, 'apiGroups', group) && covers(rule, 'resources', resource));
  return verbs.filter((verb) => !rules.some((rule) => covers(rule, 'verbs', verb)));
}

/**
 * Katib's own ClusterRole, and every other role that is bound to the controller's service account.
 * Undefined if the input does not show the rules of all of them.
 */
function findAllControllerRoles(inventory: Inventory): Resource[] | undefined {
  const katibRoles = controllerRoles(inventory);
  if (katibRoles.length === 0) return undefined;
  const accounts = katibWorkloads(inventory, 'controller').map(({ source }) =>
    stringAt(source, 'spec', 'template', 'spec', 'serviceAccountName'),
  );
  const isController = (subject: Json) => {
    const name = scalarText(valueAt(subject, 'name'));
    return name.includes('katib-controller') || accounts.includes(name);
  };
  const bindings = ['ClusterRoleBinding', 'RoleBinding']
    .flatMap((kind) => inventory.ofKind(RBAC, kind))
    .filter(({ source }) => listAt(source, 'subjects').some(isController));

  const roles = [...katibRoles];
  for (const { source } of bindings) {
    const roleRef = valueAt(source, 'roleRef');
    const bound = inventory.named(
      RBAC,
      scalarText(valueAt(roleRef, 'kind')),
      scalarText(valueAt(roleRef, 'name')),
    );
    if (bound.length === 0) return undefined;
    roles.push(...bound);
  }
  return roles.some(isAggregated) ? undefined : roles;
}
