/** What the input shows that Katib's controller may do. */
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { asText, at, isAbsent, type Json, listAt, stringAt } from '../text/json';
import { controllerRoles, katibWorkloads } from './install';

const RBAC = 'rbac.authorization.k8s.io';

/** Kubernetes writes the rules of such a role itself. */
export function isAggregated(role: Resource): boolean {
  return !isAbsent(at(role.source, 'aggregationRule'));
}

/**
 * Those of the verbs that no role of the controller's grants, with the edits so far. None where the
 * input does not show all of its rules. Without a resource, any of the group will do.
 */
export function verbsLacking(
  inventory: Inventory,
  group: string,
  resource: string | undefined,
  verbs: readonly string[],
): string[] {
  const roles = inventory.once(verbsLacking, () => rolesOfController(inventory));
  if (!roles) return [];
  const has = (rule: Json, field: string, wanted: string | undefined) =>
    listAt(rule, field).some((item) => item === '*' || wanted === undefined || item === wanted);
  const rules = roles
    .flatMap((role) => listAt(inventory.current(role), 'rules'))
    .filter((rule) => has(rule, 'apiGroups', group) && has(rule, 'resources', resource));
  return verbs.filter((verb) => !rules.some((rule) => has(rule, 'verbs', verb)));
}

/** Katib's own role, and any other that is bound to the controller's account. */
function rolesOfController(inventory: Inventory): Resource[] | undefined {
  const own = controllerRoles(inventory);
  if (own.length === 0) return undefined;
  const accounts = katibWorkloads(inventory, 'controller').map(({ source }) =>
    stringAt(source, 'spec', 'template', 'spec', 'serviceAccountName'),
  );
  const isController = (subject: Json) => {
    const name = asText(at(subject, 'name'));
    return name.includes('katib-controller') || accounts.includes(name);
  };
  const bound = ['ClusterRoleBinding', 'RoleBinding']
    .flatMap((kind) => inventory.ofKind(RBAC, kind))
    .filter(({ source }) => listAt(source, 'subjects').some(isController))
    .map(({ source }) => {
      const field = (name: string) => asText(at(source, 'roleRef', name));
      return inventory.named(RBAC, field('kind'), field('name'));
    });
  const roles = [...own, ...bound.flat()];
  const isOpen = bound.some((found) => found.length === 0) || roles.some(isAggregated);
  return isOpen ? undefined : roles;
}
