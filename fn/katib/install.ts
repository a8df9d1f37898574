/** The parts of Katib itself that are in the input. */
import { isWebhookConfiguration, isWorkload } from '../krm/order';
import type { Resource } from '../krm/resource';
import { type Json, listAt, type Path, stringAt } from '../text/json';
import type { Inventory } from '../inventory/inventory';
import { KATIB_COMPONENT } from './labels';

export const SUGGESTION_PORT = 6789;

export interface KatibComponent {
  resource: Resource;
  /** Such as `controller` or `db-manager`. */
  component: string;
}

export interface KatibWebhook {
  resource: Resource;
  path: Path;
  value: Json;
  subject: 'pod' | 'experiment';
}

export function katibComponents(inventory: Inventory): KatibComponent[] {
  return inventory.once(katibComponents, () =>
    inventory.resources
      .filter((resource) => isWorkload(resource) && resource.mentions(KATIB_COMPONENT))
      .flatMap((resource) => {
        const component =
          stringAt(resource.source, 'spec', 'template', 'metadata', 'labels', KATIB_COMPONENT) ??
          stringAt(resource.source, 'metadata', 'labels', KATIB_COMPONENT);
        return component === undefined ? [] : [{ resource, component }];
      }),
  );
}

export function katibWorkloads(inventory: Inventory, name: string): Resource[] {
  return katibComponents(inventory).flatMap(({ resource, component }) =>
    component === name ? [resource] : [],
  );
}

/** Found by their own names, since kustomize may have renamed the configurations that hold them. */
export function katibWebhooks(inventory: Inventory): KatibWebhook[] {
  return inventory.once(katibWebhooks, () =>
    inventory.resources
      .filter(
        (resource) => isWebhookConfiguration(resource) && resource.mentions('.katib.kubeflow.org'),
      )
      .flatMap((resource) =>
        listAt(resource.source, 'webhooks').flatMap((value, index): KatibWebhook[] => {
          const subject = /\.(pod|experiment)\.katib\.kubeflow\.org$/.exec(
            stringAt(value, 'name') ?? '',
          )?.[1];
          return subject === 'pod' || subject === 'experiment'
            ? [{ resource, path: ['webhooks', index], value, subject }]
            : [];
        }),
      ),
  );
}
