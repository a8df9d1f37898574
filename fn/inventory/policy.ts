/**
 * Finds katib-hydrate's admission policy in a run, and tells whether the run can count on it to fix
 * trial pods. The policy itself is built in `policy/`.
 */
import type { Config } from '../config/config';
import type { Resource } from '../krm/resource';
import type { StoredResource } from '../krm/stored-resource';
import { embeddedMap } from '../text/embedded';
import {
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  numberAt,
  scalarText,
  stringAt,
  valueAt,
} from '../text/json';
import { hashOf } from '../undo/hash';
import type { Inventory } from './inventory';

export const POLICY_GROUP = 'admissionregistration.k8s.io';
export const POLICY_KIND = 'MutatingAdmissionPolicy';
export const BINDING_KIND = 'MutatingAdmissionPolicyBinding';
export const POLICY_NAME = 'katib-hydrate';

/** Holds the settings that a policy was written with, and a hash of those settings and the policy's spec. */
export const WRITTEN_ANNOTATION = 'policy.katib-hydrate.dev/written';
/** Is on a policy and a binding that a render added. A later render may replace or remove only those. */
export const ADDED_ANNOTATION = 'policy.katib-hydrate.dev/added-by';

/** Matches Katib's collector images by the last part of their path, which a mirror leaves as it is. */
export const KATIB_IMAGE = /(^|\/)(file|tfevent)-metrics-collector([:@]|$)/;

export interface PolicySettings {
  reportTimeoutSeconds: number;
  /** Whether reports bypass the proxy. If not, the pod's own annotations decide that, as under stock Katib. */
  reportsDirectly: boolean;
  /** Images that are builds of Katib's collectors, but do not match `KATIB_IMAGE`. */
  otherCollectorImages: string[];
}

export function policySettingsFromConfig({ collector }: Config): PolicySettings {
  const images = Object.values(collector.images).filter((image) => image !== undefined);
  return {
    reportTimeoutSeconds: collector.reportTimeoutSeconds,
    reportsDirectly: collector.route === 'direct',
    otherCollectorImages: [...new Set(images.filter((image) => !KATIB_IMAGE.test(image)))].sort(),
  };
}

/** Whether a policy with these settings recognizes an image as one of Katib's collectors. */
export function isKnownCollectorImage(
  { otherCollectorImages }: PolicySettings,
  image: string,
): boolean {
  return KATIB_IMAGE.test(image) || otherCollectorImages.includes(image);
}

/** Builds the annotation from which any release can read a policy's settings, and tell whether it was edited. */
export function buildWrittenAnnotation(spec: Json, settings: PolicySettings): JsonMap {
  const written = { ...settings };
  return { [WRITTEN_ANNOTATION]: JSON.stringify({ ...written, hash: hashOf([spec, written]) }) };
}

/** The settings that a policy was written with. Undefined if it was edited since, so that its hash is wrong. */
export function readSettingsIfUnedited(policy: StoredResource): PolicySettings | undefined {
  const { hash, ...written } = embeddedMap(policy.annotation(WRITTEN_ANNOTATION) ?? '') ?? {};
  if (hash !== hashOf([mapAt(policy.stored, 'spec'), written])) return undefined;
  return {
    reportTimeoutSeconds: numberAt(written, 'reportTimeoutSeconds') ?? 0,
    reportsDirectly: written.reportsDirectly === true,
    otherCollectorImages: listAt(written, 'otherCollectorImages').map(scalarText),
  };
}

export function isOurPolicy(resource: StoredResource): boolean {
  return (
    resource.is(POLICY_GROUP, POLICY_KIND) && resource.annotation(WRITTEN_ANNOTATION) !== undefined
  );
}

/** Whether a binding applies the policy to the whole cluster. Any field beside `policyName` may narrow it. */
export function bindsEverywhere(binding: StoredResource, policyName: string): boolean {
  const spec = mapAt(binding.stored, 'spec');
  return stringAt(spec, 'policyName') === policyName && Object.keys(spec).length === 1;
}

/** Why a run cannot count on a katib-hydrate policy, as a clause for a message. Undefined if it can. */
export function whyPolicyIsNotCounted(policy: Resource, inventory: Inventory): string | undefined {
  if (!readSettingsIfUnedited(policy)) return 'its spec was edited';
  const bindings = inventory
    .ofKind(POLICY_GROUP, BINDING_KIND)
    .filter(({ stored }) => valueAt(stored, 'spec', 'policyName') === policy.name);
  if (bindings.length === 0) return `no binding has the policyName ${policy.name}`;
  return bindings.some((binding) => bindsEverywhere(binding, policy.name))
    ? undefined
    : 'its binding was narrowed';
}

export function findOurPolicies(inventory: Inventory): Resource[] {
  return inventory.ofKind(POLICY_GROUP, POLICY_KIND).filter(isOurPolicy);
}

/**
 * Whether an object is a katib-hydrate policy that the user maintains, and no render added. In the
 * input, such a copy takes the place of the policy that the setting `admissionPolicy` would add.
 */
export function isUsersCopy(resource: StoredResource): boolean {
  return (
    isOurPolicy(resource) &&
    !resource.isLocal &&
    resource.annotation(ADDED_ANNOTATION) === undefined
  );
}

/**
 * The settings of the policy that the cluster will have: the policy that this run adds, or else one in
 * the input or the context that the run can count on. Undefined if there is neither.
 */
export function findPolicyInEffect(
  inventory: Inventory,
  config: Config,
): PolicySettings | undefined {
  const policies = findOurPolicies(inventory);
  const hasUsersCopy = policies.some(
    (policy) => !inventory.isContext(policy) && isUsersCopy(policy),
  );
  if (config.admissionPolicy !== null && !hasUsersCopy) return policySettingsFromConfig(config);
  return inventory.cached(findPolicyInEffect, () => {
    const counted = policies.find(
      (policy) => whyPolicyIsNotCounted(policy, inventory) === undefined,
    );
    return counted && readSettingsIfUnedited(counted);
  });
}

/**
 * Whether this run's output has the policy, and the run can count on it. That is false for a policy
 * that is only in the context, and for one that was edited or is bound to only some namespaces.
 */
export function deliversPolicy(inventory: Inventory, config: Config): boolean {
  const isInInput = findOurPolicies(inventory).some((policy) => !inventory.isContext(policy));
  const isAddedBySetting = config.admissionPolicy !== null;
  return (isAddedBySetting || isInInput) && findPolicyInEffect(inventory, config) !== undefined;
}
