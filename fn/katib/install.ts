/** Finds the parts of Katib's own install in the input: its workloads, roles and webhooks. */
import { isWebhookConfiguration, isWorkload } from '../krm/order';
import type { Resource } from '../krm/resource';
import { type Json, listAt, type Path, scalarText, stringAt, valueAt } from '../text/json';
import type { Inventory } from '../inventory/inventory';
import { KATIB_COMPONENT } from './labels';

export const SUGGESTION_PORT = 6789;

export interface KatibWebhook {
  /** The MutatingWebhookConfiguration or ValidatingWebhookConfiguration that lists the webhook. */
  resource: Resource;
  /** The path of the webhook's entry in that resource. */
  path: Path;
  value: Json;
  /** The kind of object that the webhook admits. */
  subject: 'pod' | 'experiment';
}

/** Katib's component label, from a workload's pod template or else from the workload itself. */
function componentOf(workload: Resource): string | undefined {
  // A search of the text spares parsing the workloads that are not Katib's.
  if (!workload.mayContain(KATIB_COMPONENT)) return undefined;
  const label = ['metadata', 'labels', KATIB_COMPONENT];
  return (
    stringAt(workload.source, 'spec', 'template', ...label) ?? stringAt(workload.source, ...label)
  );
}

/** All of Katib's workloads, or those of one component, such as `controller` or `db-manager`. */
export function katibWorkloads(inventory: Inventory, component?: string): Resource[] {
  return inventory
    .cached(katibWorkloads, () => inventory.resources.filter(isWorkload).filter(componentOf))
    .filter((workload) => component === undefined || componentOf(workload) === component);
}

/**
 * The namespace that a part of Katib has in the cluster. `--namespace` and kustomize's `namespace`
 * move only the objects that are applied. Context is not applied, so it stays where it was.
 */
export function namespaceInCluster(
  part: Resource | undefined,
  inventory: Inventory,
): string | undefined {
  if (!part || !inventory.isContext(part)) return part?.namespace;
  const { namespace } = part.asRead;
  const previousNamespace = part.previous('Namespaces').findLast((other) => other !== namespace);
  // A move is ignored only if kustomize also moved an Experiment to the same namespace. Otherwise
  // the move was meant for Katib, and shows where Katib is.
  const [experiment] = inventory.inNamespace('kubeflow.org', 'Experiment', namespace);
  const wasExperimentMoved = experiment && experiment.previous('Namespaces').length > 0;
  if (previousNamespace === undefined || !wasExperimentMoved) return namespace;
  // kustomize records `default` for an object that had no namespace.
  return previousNamespace === 'default' ? undefined : previousNamespace;
}

/** The ClusterRoles of Katib's controller, whose names may have a prefix or a suffix. */
export function controllerRoles(inventory: Inventory): Resource[] {
  const roles = inventory.ofKind('rbac.authorization.k8s.io', 'ClusterRole');
  return roles.filter(({ name }) => name.includes('katib-controller'));
}

/**
 * Katib's admission webhooks. They are found by their own names, such as
 * `mutator.pod.katib.kubeflow.org`, because kustomize may rename the configurations that list them.
 */
export function katibWebhooks(inventory: Inventory): KatibWebhook[] {
  return inventory.cached(katibWebhooks, () =>
    inventory.resources
      .filter(isWebhookConfiguration)
      .filter((resource) => resource.mayContain('.katib.kubeflow.org'))
      .flatMap(katibWebhooksIn),
  );
}

function katibWebhooksIn(resource: Resource): KatibWebhook[] {
  return listAt(resource.source, 'webhooks').flatMap((value, index): KatibWebhook[] => {
    const subject = /\.(\w+)\.katib\.kubeflow\.org$/.exec(scalarText(valueAt(value, 'name')))?.[1];
    if (subject !== 'pod' && subject !== 'experiment') return [];
    return [{ resource, path: ['webhooks', index], value, subject }];
  });
}
