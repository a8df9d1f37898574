/** The `admissionPolicy` setting: decides whether a run adds the policy and its binding to the output, updates them, or removes them. */
import type { Config } from '../config/config';
import { fail } from '../findings/finding';
import {
  ADDED_ANNOTATION,
  bindsEverywhere,
  isUsersCopy,
  POLICY_GROUP,
  POLICY_KIND,
  POLICY_NAME,
  policySettingsFromConfig,
  readSettingsIfUnedited,
  WRITTEN_ANNOTATION,
} from '../inventory/policy';
import { collectorKindOf } from '../katib/defaults';
import type { StoredResource } from '../krm/stored-resource';
import { COLLECTOR_TITLE } from '../scripts/protocol';
import type { Operation } from '../text/edit/operation';
import { type JsonMap, mapAt, type Path, sameValue, valueAt, walkJson } from '../text/json';
import { policyObjects } from './objects';

/** The fields that a render updates in an object that it added. The user's labels, annotations and comments stay. */
const MANAGED_FIELDS: Path[] = [
  ['apiVersion'],
  ['metadata', 'annotations', WRITTEN_ANNOTATION],
  ['spec'],
];

export interface PolicyChanges {
  added: JsonMap[];
  updated: Map<StoredResource, Operation[]>;
  removed: Set<StoredResource>;
}

export const NO_POLICY_CHANGES: PolicyChanges = {
  added: [],
  updated: new Map(),
  removed: new Set(),
};

/** Finds the policy and the binding that an earlier render added. No other object is ever updated or removed. */
function findAddedByRender(resources: readonly StoredResource[]): StoredResource[] {
  return resources.filter(
    (resource) =>
      resource.group === POLICY_GROUP &&
      resource.annotation(ADDED_ANNOTATION) !== undefined &&
      !resource.isLocal,
  );
}

/**
 * Gives the changes after which the output has the policy if the config asks for it, and otherwise does not.
 * It is an error if the user has edited an object that a render added, unless `force` is set.
 */
export function policyChangesOnRender(
  resources: readonly StoredResource[],
  config: Config,
  force: boolean,
): PolicyChanges {
  const { admissionPolicy: version } = config;
  const isWanted = version !== null && !resources.some(isUsersCopy);
  const wanted = isWanted
    ? policyObjects(version, policySettingsFromConfig(config)).map(withAddedAnnotation)
    : [];
  const present = findAddedByRender(resources);
  const changes: PolicyChanges = {
    added: wanted.filter(({ kind }) => !present.some((resource) => resource.kind === kind)),
    updated: new Map(),
    removed: new Set(),
  };
  for (const resource of present) {
    if (!force && isEdited(resource)) fail('policy-edited', resource.place(['spec']), {});
    const object = wanted.find(({ kind }) => kind === resource.kind);
    if (object) changes.updated.set(resource, buildUpdatePatch(object, resource));
    else changes.removed.add(resource);
  }
  return changes;
}

/** A revert removes the policy, unless a live Experiment has no generated collector and so may depend on the policy. */
export function policyChangesOnRevert(
  resources: readonly StoredResource[],
  config: Config,
  force: boolean,
  leftHydrated: readonly JsonMap[],
): PolicyChanges {
  const isNeeded = leftHydrated.some(
    (object) => object.kind === 'Experiment' && !hasGeneratedCollector(object),
  );
  if (!isNeeded) {
    return policyChangesOnRender(resources, { ...config, admissionPolicy: null }, force);
  }
  if (findAddedByRender(resources).length > 0) return NO_POLICY_CHANGES;
  return policyChangesOnRender(resources, config, force);
}

function hasGeneratedCollector({ spec = null }: JsonMap): boolean {
  const kind = collectorKindOf(valueAt(spec, 'metricsCollectorSpec'));
  if (kind !== 'Push' && kind !== 'Custom') return false;
  return [...walkJson(spec)].some(
    ([, node]) => typeof node === 'string' && node.includes(COLLECTOR_TITLE),
  );
}

function withAddedAnnotation(object: JsonMap): JsonMap {
  const metadata = mapAt(object, 'metadata');
  const annotations = { ...mapAt(metadata, 'annotations'), [ADDED_ANNOTATION]: 'admissionPolicy' };
  return { ...object, metadata: { ...metadata, annotations } };
}

function isEdited(resource: StoredResource): boolean {
  return resource.kind === POLICY_KIND
    ? readSettingsIfUnedited(resource) === undefined
    : !bindsEverywhere(resource, POLICY_NAME);
}

function buildUpdatePatch(wanted: JsonMap, { stored, path: root }: StoredResource): Operation[] {
  return MANAGED_FIELDS.flatMap((path): Operation[] => {
    const value = valueAt(wanted, ...path);
    if (value === undefined || sameValue(value, valueAt(stored, ...path))) return [];
    return [{ op: 'add', path: [...root, ...path], value }];
  });
}
