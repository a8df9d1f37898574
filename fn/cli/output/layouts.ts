/** Which file each object goes to under `render -o`. */
import { fail } from '../../findings/finding';
import { hashOf } from '../../undo/hash';
import { Manifest } from '../../krm/manifest';
import { isDnsLabel } from '../../krm/names';
import { isBuiltIn, isBuiltInClusterScoped, isSweep, type Tiers } from '../../krm/order';
import { withMargins, type Written } from '../../krm/output';
import type { StoredResource } from '../../krm/stored-resource';
import { at, stringAt } from '../../text/json';
import { withFinalNewline } from '../../text/lines';
import type { OutputFile } from './folder';

export const LAYOUTS = ['flat', 'config-sync'] as const;
export type Layout = (typeof LAYOUTS)[number];

const LONGEST_PART = 60;
const REPO_FILE = 'system/repo.yaml';
const REPO =
  'apiVersion: configmanagement.gke.io/v1\nkind: Repo\nmetadata:\n  name: repo\nspec:\n  version: 1.0.0\n';
/** Config Sync's own, which it refuses to manage. */
const RESERVED = [
  'config-management-system',
  'config-management-monitoring',
  'resource-group-system',
];

/** Where Config Sync wants the kinds that are its own. */
const OWN_FOLDERS = new Map([
  ['HierarchyConfig', 'system'],
  ['Cluster', 'clusterregistry'],
  ['ClusterSelector', 'clusterregistry'],
  ['NamespaceSelector', 'namespaces'],
]);
const OWN_GROUPS = ['configmanagement.gke.io', 'clusterregistry.k8s.io'];

/** Files by relative path. A name rests on its own object alone, so adding another moves nothing. */
export function layOut(
  written: readonly Written[],
  layout: Layout,
  tier: Tiers,
): Map<string, OutputFile> {
  const items = written.flatMap(itemsOf);
  const resources = items.map(({ resource }) => resource);
  const placed = configSyncPaths(resources);
  const files = new Map<string, OutputFile>();
  for (const { resource, text, mode } of items) {
    const path = layout === 'flat' ? flatPath(resource, tier) : placed(resource);
    if (files.has(path))
      fail('layout-impossible', resource.place(), { layout, problem: 'the input has it twice' });
    files.set(path, { text: withFinalNewline(text.replace(/^---\r?\n/, '')), mode });
  }
  if (layout === 'config-sync' && !files.has(REPO_FILE)) files.set(REPO_FILE, { text: REPO });
  return files;
}

/** Lists are taken apart, since their members may belong in different places. */
function itemsOf(written: Written): (OutputFile & { resource: StoredResource })[] {
  const { manifest, text } = written;
  const { isList, origin, margins, mode } = manifest;
  // Hydration may have renamed an object.
  const hydrated =
    text === manifest.yaml.text
      ? manifest
      : Object.assign(new Manifest(text, origin), { margins }).identify();
  const members = isList
    ? hydrated.members()
    : hydrated.resources.map((resource) => ({ resource, text: withMargins(written) }));
  return members.map((member) => ({ ...member, mode }));
}

/** Safe on any file system. A hash keeps apart the names that this would otherwise make alike. */
function part(text: string): string {
  const safe = text
    .toLowerCase()
    .replace(/[^a-z0-9.-]|^\.|\.(?=\.)/g, '-')
    .slice(0, LONGEST_PART);
  return safe === text ? text : `${safe}~${hashOf(text)}`;
}

function fileName(resource: StoredResource): string {
  const { kind, group, name, stored } = resource;
  const type = isBuiltIn(resource) ? kind.toLowerCase() : `${kind.toLowerCase()}.${group}`;
  return `${part(type)}_${part(name || `${stringAt(stored, 'metadata', 'generateName') ?? ''}${hashOf(stored)}`)}.yaml`;
}

function flatPath(resource: StoredResource, tier: Tiers): string {
  const { namespace } = resource.reference;
  return `${tier(resource)}0_${namespace ? `${part(namespace)}_` : ''}${fileName(resource)}`;
}

function configSyncPaths(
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
    const folder = OWN_GROUPS.includes(resource.group) && OWN_FOLDERS.get(resource.kind);
    if (folder) return `${folder}/${fileName(resource)}`;

    const isNamespace = resource.is('', 'Namespace');
    const namespace = isNamespace ? resource.name : resource.reference.namespace;
    const isClusterScoped = !isNamespace && hasClusterScope(resource, resources);
    if (isClusterScoped && namespace !== undefined)
      refuse('it is cluster-scoped, and has a namespace');
    if (isClusterScoped) return `cluster/${fileName(resource)}`;
    if (namespace === undefined) return refuse('it has no namespace');
    if (RESERVED.includes(namespace)) refuse(`Config Sync reserves the Namespace ${namespace}`);
    if (!namespaces.has(namespace)) refuse(`the Namespace ${namespace} is not in the input`);
    if (!isDnsLabel(namespace))
      refuse(`"${namespace}" is not a name that a Namespace can have there`);
    return `namespaces/${namespace}/${isNamespace ? 'namespace.yaml' : fileName(resource)}`;
  };
}

/** A custom resource whose CRD is not in the input is judged by whether it has a namespace. */
function hasClusterScope(resource: StoredResource, resources: readonly StoredResource[]): boolean {
  if (isBuiltIn(resource)) return isBuiltInClusterScoped(resource);
  if (isSweep(resource)) return false;
  const crd = resources.find(
    (candidate) =>
      candidate.kind === 'CustomResourceDefinition' &&
      candidate.name.slice(candidate.name.indexOf('.') + 1) === resource.group &&
      at(candidate.stored, 'spec', 'names', 'kind') === resource.kind,
  );
  return crd ? at(crd.stored, 'spec', 'scope') === 'Cluster' : !resource.reference.namespace;
}
