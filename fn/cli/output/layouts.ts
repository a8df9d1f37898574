/** Decides which file each object goes to under `render -o`. */
import { fail } from '../../findings/finding';
import { hashOf } from '../../undo/hash';
import { Manifest } from '../../krm/manifest';
import { isDnsLabel } from '../../krm/names';
import {
  isBuiltIn,
  isBuiltInClusterScoped,
  isExperimentOrTrial,
  type TierRanker,
} from '../../krm/order';
import { withMargins, type Written } from '../../krm/output';
import type { StoredResource } from '../../krm/stored-resource';
import { stringAt, valueAt } from '../../text/json';
import { withFinalNewline } from '../../text/lines';
import type { OutputFile } from './folder';

export const LAYOUTS = ['flat', 'config-sync'] as const;
export type Layout = (typeof LAYOUTS)[number];

const MAX_NAME_PART_LENGTH = 60;
const REPO_FILE = 'system/repo.yaml';
const REPO =
  'apiVersion: configmanagement.gke.io/v1\nkind: Repo\nmetadata:\n  name: repo\nspec:\n  version: 1.0.0\n';
/** Config Sync's own Namespaces, which it refuses to manage. */
const RESERVED_NAMESPACES = [
  'config-management-system',
  'config-management-monitoring',
  'resource-group-system',
];

/** The folder that Config Sync requires for each of its own kinds. */
const CONFIG_SYNC_FOLDERS = new Map([
  ['HierarchyConfig', 'system'],
  ['Cluster', 'clusterregistry'],
  ['ClusterSelector', 'clusterregistry'],
  ['NamespaceSelector', 'namespaces'],
]);
const CONFIG_SYNC_GROUPS = ['configmanagement.gke.io', 'clusterregistry.k8s.io'];

/** Gives the files by their relative paths. A file's name depends on its own object alone, so adding an object renames no file. */
export function layOut(
  written: readonly Written[],
  layout: Layout,
  tier: TierRanker,
): Map<string, OutputFile> {
  const items = written.flatMap(splitIntoObjects);
  const resources = items.map(({ resource }) => resource);
  const configSyncPath = configSyncLayout(resources);
  const files = new Map<string, OutputFile>();
  for (const { resource, text, mode } of items) {
    const path = layout === 'flat' ? flatPath(resource, tier) : configSyncPath(resource);
    if (files.has(path)) {
      fail('layout-impossible', resource.place(), {
        layout,
        problem: 'the input has this object twice',
      });
    }
    const withoutSeparator = text.replace(/^---\r?\n/, '');
    files.set(path, { text: withFinalNewline(withoutSeparator), mode });
  }
  if (layout === 'config-sync' && !files.has(REPO_FILE)) files.set(REPO_FILE, { text: REPO });
  return files;
}

/** Lists are taken apart, since their members may belong in different places. */
function splitIntoObjects(written: Written): (OutputFile & { resource: StoredResource })[] {
  const { manifest, text } = written;
  const { isList, origin, margins, mode } = manifest;
  // Text that has changed is read again, because hydration may have renamed an object.
  const hydrated =
    text === manifest.yaml.text
      ? manifest
      : Object.assign(new Manifest(text, origin), { margins }).findResources();
  const members = isList
    ? hydrated.splitIntoDocuments()
    : hydrated.resources.map((resource) => ({ resource, text: withMargins(written) }));
  return members.map((member) => ({ ...member, mode }));
}

/** Makes text safe in a file name on any file system. Text that has to change gets a hash, so that two names never become one. */
function safeNamePart(text: string): string {
  const safe = text
    .toLowerCase()
    .replace(/[^a-z0-9.-]|^\.|\.(?=\.)/g, '-')
    .slice(0, MAX_NAME_PART_LENGTH);
  return safe === text ? text : `${safe}~${hashOf(text)}`;
}

function fileName(resource: StoredResource): string {
  const { kind, group, name } = resource;
  const type = isBuiltIn(resource) ? kind.toLowerCase() : `${kind.toLowerCase()}.${group}`;
  return `${safeNamePart(type)}_${safeNamePart(name || standInName(resource))}.yaml`;
}

/** Gives an object that has no name one that depends on its content. */
function standInName({ stored }: StoredResource): string {
  const prefix = stringAt(stored, 'metadata', 'generateName') ?? '';
  return `${prefix}${hashOf(stored)}`;
}

/** The number in front makes `kubectl apply -f DIR`, which goes by name, apply the files in the right order. */
function flatPath(resource: StoredResource, tier: TierRanker): string {
  const { namespace } = resource.reference;
  const namespacePrefix = namespace ? `${safeNamePart(namespace)}_` : '';
  return `${tier(resource)}0_${namespacePrefix}${fileName(resource)}`;
}

/** Returns the function that gives an object's path in Config Sync's hierarchical format. */
function configSyncLayout(
  resources: readonly StoredResource[],
): (resource: StoredResource) => string {
  const namespaces = new Set(
    resources.filter((resource) => resource.is('', 'Namespace')).map(({ name }) => name),
  );
  return (resource) => {
    const refuse = (problem: string) =>
      fail('layout-impossible', resource.place(), { layout: 'config-sync', problem });
    if (resource.name === '') refuse('it has no name');
    if (resource.is('configmanagement.gke.io', 'Repo')) return REPO_FILE;
    const folder =
      CONFIG_SYNC_GROUPS.includes(resource.group) && CONFIG_SYNC_FOLDERS.get(resource.kind);
    if (folder) return `${folder}/${fileName(resource)}`;

    const isNamespace = resource.is('', 'Namespace');
    const namespace = isNamespace ? resource.name : resource.reference.namespace;
    const isClusterScoped = !isNamespace && hasClusterScope(resource, resources);
    if (isClusterScoped && namespace !== undefined) {
      refuse('it is cluster-scoped, but has a namespace');
    }
    if (isClusterScoped) return `cluster/${fileName(resource)}`;
    if (namespace === undefined) return refuse('it has no namespace');
    if (RESERVED_NAMESPACES.includes(namespace)) {
      refuse(`Config Sync reserves the Namespace ${namespace}`);
    }
    if (!namespaces.has(namespace)) refuse(`the Namespace ${namespace} is not in the input`);
    if (!isDnsLabel(namespace)) refuse(`"${namespace}" is not a valid name for a Namespace`);
    return `namespaces/${namespace}/${isNamespace ? 'namespace.yaml' : fileName(resource)}`;
  };
}

/** A custom resource whose CRD is not in the input counts as cluster-scoped if it has no namespace. */
function hasClusterScope(resource: StoredResource, resources: readonly StoredResource[]): boolean {
  if (isBuiltIn(resource)) return isBuiltInClusterScoped(resource);
  if (isExperimentOrTrial(resource)) return false;
  // A CRD's name is PLURAL.GROUP. Testing that first avoids parsing the CRDs of other groups.
  const crd = resources.find(
    (candidate) =>
      candidate.kind === 'CustomResourceDefinition' &&
      candidate.name.slice(candidate.name.indexOf('.') + 1) === resource.group &&
      valueAt(candidate.stored, 'spec', 'names', 'kind') === resource.kind,
  );
  return crd ? valueAt(crd.stored, 'spec', 'scope') === 'Cluster' : !resource.reference.namespace;
}
