/** Which of the policy's objects a run adds to its output, brings up to date, or takes out. */
import type { Config } from '../config/config';
import { fail } from '../findings/finding';
import {
  ADDED_ANNOTATION,
  bindsEverywhere,
  isUsersCopy,
  POLICY_GROUP,
  POLICY_KIND,
  POLICY_NAME,
  policySettings,
  SEAL_ANNOTATION,
  sealedSettings,
} from '../inventory/policy';
import { collectorKindOf } from '../katib/defaults';
import type { StoredResource } from '../krm/stored-resource';
import { COLLECTOR_TITLE } from '../scripts/protocol';
import type { Operation } from '../text/edit/operation';
import { at, type JsonMap, mapAt, nodesIn, type Path, sameValue } from '../text/json';
import { policyObjects } from './objects';

/** What we write, of an object that we added. The user's labels, annotations and comments stay. */
const OUR_FIELDS: Path[] = [['apiVersion'], ['metadata', 'annotations', SEAL_ANNOTATION], ['spec']];

export interface Delivery {
  added: JsonMap[];
  updated: Map<StoredResource, Operation[]>;
  removed: Set<StoredResource>;
}

export const NO_DELIVERY: Delivery = { added: [], updated: new Map(), removed: new Set() };

/** Those that an earlier render added. */
export function addedEarlier(resources: readonly StoredResource[]): StoredResource[] {
  return resources.filter(
    (resource) =>
      resource.group === POLICY_GROUP &&
      resource.annotation(ADDED_ANNOTATION) !== undefined &&
      !resource.isLocal,
  );
}

/** Makes the output have the objects that the config asks for, which may be none. */
export function deliver(
  resources: readonly StoredResource[],
  config: Config,
  force: boolean,
): Delivery {
  const { admissionPolicy: version } = config;
  const isWanted = version !== null && !resources.some(isUsersCopy);
  const wanted = isWanted ? policyObjects(version, policySettings(config)).map(markedAsAdded) : [];
  const present = addedEarlier(resources);
  const delivery: Delivery = {
    added: wanted.filter(({ kind }) => !present.some((resource) => resource.kind === kind)),
    updated: new Map(),
    removed: new Set(),
  };
  for (const resource of present) {
    if (!force && isEdited(resource)) fail('policy-edited', resource.place(['spec']), {});
    const object = wanted.find(({ kind }) => kind === resource.kind);
    if (object) delivery.updated.set(resource, patchTo(object, resource));
    else delivery.removed.add(resource);
  }
  return delivery;
}

/** A revert takes the objects out, unless one of the Experiments that it spares has no collector of ours. */
export function deliverOnRevert(
  resources: readonly StoredResource[],
  config: Config,
  force: boolean,
  spared: readonly JsonMap[],
): Delivery {
  const isNeeded = spared.some(
    (object) => object.kind === 'Experiment' && !hasOurCollector(object),
  );
  if (!isNeeded) return deliver(resources, { ...config, admissionPolicy: null }, force);
  return addedEarlier(resources).length > 0 ? NO_DELIVERY : deliver(resources, config, force);
}

function hasOurCollector({ spec = null }: JsonMap): boolean {
  const kind = collectorKindOf(at(spec, 'metricsCollectorSpec'));
  return (
    (kind === 'Push' || kind === 'Custom') &&
    [...nodesIn(spec)].some(
      ([, node]) => typeof node === 'string' && node.includes(COLLECTOR_TITLE),
    )
  );
}

function markedAsAdded(object: JsonMap): JsonMap {
  const metadata = mapAt(object, 'metadata');
  const annotations = { ...mapAt(metadata, 'annotations'), [ADDED_ANNOTATION]: 'admissionPolicy' };
  return { ...object, metadata: { ...metadata, annotations } };
}

function isEdited(resource: StoredResource): boolean {
  return resource.kind === POLICY_KIND
    ? sealedSettings(resource) === undefined
    : !bindsEverywhere(resource, POLICY_NAME);
}

function patchTo(wanted: JsonMap, { stored, path: root }: StoredResource): Operation[] {
  return OUR_FIELDS.flatMap((path): Operation[] => {
    const value = at(wanted, ...path);
    if (value === undefined || sameValue(value, at(stored, ...path))) return [];
    return [{ op: 'add', path: [...root, ...path], value }];
  });
}
