/** Whether the cluster has our admission policy, as far as a run can tell. `policy/` has what it does. */
import type { Config } from '../config/config';
import type { Resource } from '../krm/resource';
import type { StoredResource } from '../krm/stored-resource';
import { embeddedMap } from '../text/embedded';
import {
  asText,
  at,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  numberAt,
  stringAt,
} from '../text/json';
import { hashOf } from '../undo/hash';
import type { Inventory } from './inventory';

export const POLICY_GROUP = 'admissionregistration.k8s.io';
export const POLICY_KIND = 'MutatingAdmissionPolicy';
export const BINDING_KIND = 'MutatingAdmissionPolicyBinding';
export const POLICY_NAME = 'katib-hydrate';

/** On the policy: the settings that it was written with, and a hash of them and its spec. */
export const SEAL_ANNOTATION = 'policy.katib-hydrate.dev/written';
/** On both objects, if a render added them, so that a later one may replace or remove them. */
export const ADDED_ANNOTATION = 'policy.katib-hydrate.dev/added-by';

/** Katib's images keep their last name in a mirror. */
export const KATIB_IMAGE = /(^|\/)(file|tfevent)-metrics-collector([:@]|$)/;

export interface PolicySettings {
  reportTimeoutSeconds: number;
  /** Reports pass the proxy by. Otherwise they go as the pod's own annotations say, as under stock Katib. */
  reportsDirectly: boolean;
  /** Builds of Katib's collectors under other names. */
  otherCollectorImages: string[];
}

export function policySettings({ collector }: Config): PolicySettings {
  const images = Object.values(collector.images).filter((image) => image !== undefined);
  return {
    reportTimeoutSeconds: collector.reportTimeoutSeconds,
    reportsDirectly: collector.route === 'direct',
    otherCollectorImages: [...new Set(images.filter((image) => !KATIB_IMAGE.test(image)))].sort(),
  };
}

export function knowsImage({ otherCollectorImages }: PolicySettings, image: string): boolean {
  return KATIB_IMAGE.test(image) || otherCollectorImages.includes(image);
}

/** The annotation by which any release knows a policy that another wrote, and that nobody has edited. */
export function sealOf(spec: Json, settings: PolicySettings): JsonMap {
  const written = { ...settings };
  return { [SEAL_ANNOTATION]: JSON.stringify({ ...written, hash: hashOf([spec, written]) }) };
}

/** Undefined if the policy is not as a release wrote it. */
export function sealedSettings(policy: StoredResource): PolicySettings | undefined {
  const { hash, ...written } = embeddedMap(policy.annotation(SEAL_ANNOTATION) ?? '') ?? {};
  if (hash !== hashOf([mapAt(policy.stored, 'spec'), written])) return undefined;
  return {
    reportTimeoutSeconds: numberAt(written, 'reportTimeoutSeconds') ?? 0,
    reportsDirectly: written.reportsDirectly === true,
    otherCollectorImages: listAt(written, 'otherCollectorImages').map(asText),
  };
}

export function isOurPolicy(resource: StoredResource): boolean {
  return (
    resource.is(POLICY_GROUP, POLICY_KIND) && resource.annotation(SEAL_ANNOTATION) !== undefined
  );
}

/** One with more in its spec may leave out some namespaces. */
export function bindsEverywhere(binding: StoredResource, policyName: string): boolean {
  const spec = mapAt(binding.stored, 'spec');
  return stringAt(spec, 'policyName') === policyName && Object.keys(spec).length === 1;
}

/** Why a policy of ours cannot be counted on, as a clause. Undefined if it can. */
export function flawOf(policy: Resource, inventory: Inventory): string | undefined {
  if (!sealedSettings(policy)) return 'its spec was edited';
  const bindings = inventory
    .ofKind(POLICY_GROUP, BINDING_KIND)
    .filter(({ stored }) => at(stored, 'spec', 'policyName') === policy.name);
  if (bindings.length === 0) return `no binding has the policyName ${policy.name}`;
  return bindings.some((binding) => bindsEverywhere(binding, policy.name))
    ? undefined
    : 'its binding was narrowed';
}

export function policiesIn(inventory: Inventory): Resource[] {
  return inventory.ofKind(POLICY_GROUP, POLICY_KIND).filter(isOurPolicy);
}

/** A copy that the user keeps in the input takes the place of the one that the setting would add. */
export function isUsersCopy(resource: StoredResource): boolean {
  return (
    isOurPolicy(resource) &&
    !resource.isLocal &&
    resource.annotation(ADDED_ANNOTATION) === undefined
  );
}

/** The settings of the policy that this run adds, or that is in the input or the context. */
export function policyIn(inventory: Inventory, config: Config): PolicySettings | undefined {
  const policies = policiesIn(inventory);
  const hasOwnCopy = policies.some((policy) => !inventory.isContext(policy) && isUsersCopy(policy));
  if (config.admissionPolicy !== null && !hasOwnCopy) return policySettings(config);
  return inventory.once(policyIn, () => {
    const sound = policies.find((policy) => flawOf(policy, inventory) === undefined);
    return sound && sealedSettings(sound);
  });
}

/** Whether the policy is in this run's output, and not only in its context. */
export function deliversPolicy(inventory: Inventory, config: Config): boolean {
  const isInInput = policiesIn(inventory).some((policy) => !inventory.isContext(policy));
  return (
    (config.admissionPolicy !== null || isInInput) && policyIn(inventory, config) !== undefined
  );
}
