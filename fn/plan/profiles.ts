import type { Config } from '../config/config';
import { isProfile } from '../krm/order';
import type { Resource } from '../krm/resource';
import { recordedEdition } from '../undo/restore';

/**
 * Whether Profiles rank as the Namespaces that they create. They cannot while their own CRD is
 * still to be applied, and edition 1 keeps its order.
 */
export function profilesLead(resources: readonly Resource[], config: Config): boolean {
  const applied = (test: (resource: Resource) => boolean) =>
    resources.some((resource) => test(resource) && !resource.isLocal);
  if (!applied(isProfile) || applied(({ name }) => name === 'profiles.kubeflow.org')) return false;
  const recorded = resources.map(recordedEdition);
  const edition = [1, 2].find((known) => recorded.some((found) => found === known));
  return (config.edition ?? edition ?? config.defaultEdition) === 2;
}
