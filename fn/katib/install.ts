/** The parts of Katib itself that are in the input. */
import { isWebhookConfiguration, isWorkload } from '../krm/order';
import type { Resource } from '../krm/resource';
import { asText, at, type Json, listAt, type Path, stringAt } from '../text/json';
import type { Inventory } from '../inventory/inventory';
import { KATIB_COMPONENT } from './labels';

export const SUGGESTION_PORT = 6789;

export interface KatibWebhook {
  resource: Resource;
  path: Path;
  value: Json;
  subject: 'pod' | 'experiment';
}

function componentOf(workload: Resource): string | undefined {
  const label = (...path: Path) =>
    stringAt(workload.source, ...path, 'metadata', 'labels', KATIB_COMPONENT);
  return workload.mentions(KATIB_COMPONENT) ? (label('spec', 'template') ?? label()) : undefined;
}

/** All of Katib's, or those of one component, such as `controller` or `db-manager`. */
export function katibWorkloads(inventory: Inventory, component?: string): Resource[] {
  return inventory
    .once(katibWorkloads, () => inventory.resources.filter(isWorkload).filter(componentOf))
    .filter((workload) => component === undefined || componentOf(workload) === component);
}

/** Where a part of Katib runs. `--namespace` and kustomize's `namespace` move the input, and not its context. */
export function homeOf(part: Resource | undefined, inventory: Inventory): string | undefined {
  if (!part || !inventory.isContext(part)) return part?.namespace;
  const { namespace } = part.asRead;
  const [neighbour] = inventory.inNamespace('kubeflow.org', 'Experiment', namespace);
  const before = part.previous('Namespaces').findLast((other) => other !== namespace);
  if (before === undefined || !neighbour?.previous('Namespaces').length) return namespace;
  // That is kustomize's word for none.
  return before === 'default' ? undefined : before;
}

export function controllerRoles(inventory: Inventory): Resource[] {
  const roles = inventory.ofKind('rbac.authorization.k8s.io', 'ClusterRole');
  return roles.filter(({ name }) => name.includes('katib-controller'));
}

/** Found by their own names, since kustomize may have renamed the configurations that hold them. */
export function katibWebhooks(inventory: Inventory): KatibWebhook[] {
  return inventory.once(katibWebhooks, () =>
    inventory.resources
      .filter(isWebhookConfiguration)
      .filter((resource) => resource.mentions('.katib.kubeflow.org'))
      .flatMap((resource) =>
        listAt(resource.source, 'webhooks').flatMap((value, index): KatibWebhook[] => {
          const subject = /\.(\w+)\.katib\.kubeflow\.org$/.exec(asText(at(value, 'name')))?.[1];
          return subject === 'pod' || subject === 'experiment'
            ? [{ resource, path: ['webhooks', index], value, subject }]
            : [];
        }),
      ),
  );
}
