/** Which file each object goes to under `render -o`. */
import { fail } from '../../findings/finding';
import { hashOf } from '../../undo/hash';
import { Manifest } from '../../krm/manifest';
import { isBuiltIn, isBuiltInClusterScoped, type Tiers } from '../../krm/order';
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
const NAMESPACE_NAME = /^[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?$/;

interface Item {
  resource: StoredResource;
  text: string;
  mode: number | undefined;
}

/** Files by relative path. A name rests on its own object alone, so adding another moves nothing. */
export function layOut(
  written: readonly Written[],
  layout: Layout,
  tier: Tiers,
): Map<string, OutputFile> {
  const items = written.flatMap(itemsOf);
  const resources = items.map(({ resource }) => resource);
  const pathOf = layout === 'flat' ? flatPaths(tier) : configSyncPaths(resources);
  const files = new Map<string, OutputFile>();
  for (const { resource, text, mode } of items) {
    const path = pathOf(resource);
    if (files.has(path))
      fail('layout-impossible', resource.place(), { layout, problem: 'the input has it twice' });
    files.set(path, { text: withFinalNewline(text.replace(/^---\r?\n/, '')), mode });
  }
  if (layout === 'config-sync' && !files.has(REPO_FILE)) files.set(REPO_FILE, { text: REPO });
  return files;
}

/** Lists are taken apart, since their members may belong in different places. */
function itemsOf(written: Written): Item[] {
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

function flatPaths(tier: Tiers): (resource: StoredResource) => string {
  return (resource) =>
    [
      `${tier(resource)}0`,
      resource.reference.namespace && part(resource.reference.namespace),
      fileName(resource),
    ]
      .filter(Boolean)
      .join('_');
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
    if (resource.is('configmanagement.gke.io', 'HierarchyConfig'))
      return `system/${fileName(resource)}`;
    if (
      ['Cluster', 'ClusterSelector'].includes(resource.kind) &&
      /^(?:clusterregistry\.k8s|configmanagement\.gke)\.io$/.test(resource.group)
    ) {
      return `clusterregistry/${fileName(resource)}`;
    }
    if (resource.is('configmanagement.gke.io', 'NamespaceSelector'))
      return `namespaces/${fileName(resource)}`;

    const isNamespace = resource.is('', 'Namespace');
    const namespace = isNamespace ? resource.name : resource.reference.namespace;
    const isClusterScoped = !isNamespace && scopeOf(resource, resources) === 'Cluster';
    if (isClusterScoped && namespace !== undefined)
      refuse('it is cluster-scoped, and has a namespace');
    if (isClusterScoped) return `cluster/${fileName(resource)}`;
    if (namespace === undefined) return refuse('it has no namespace');
    if (RESERVED.includes(namespace)) refuse(`Config Sync reserves the Namespace ${namespace}`);
    if (!namespaces.has(namespace)) refuse(`the Namespace ${namespace} is not in the input`);
    if (!NAMESPACE_NAME.test(namespace))
      refuse(`"${namespace}" is not a name that a Namespace can have there`);
    return `namespaces/${namespace}/${isNamespace ? 'namespace.yaml' : fileName(resource)}`;
  };
}

/** A custom resource whose CRD is not in the input is judged by whether it has a namespace. */
function scopeOf(
  resource: StoredResource,
  resources: readonly StoredResource[],
): 'Cluster' | 'Namespaced' {
  if (isBuiltIn(resource)) return isBuiltInClusterScoped(resource) ? 'Cluster' : 'Namespaced';
  if (resource.is('kubeflow.org', 'Experiment') || resource.is('kubeflow.org', 'Trial'))
    return 'Namespaced';
  const crd = resources.find(
    (candidate) =>
      candidate.kind === 'CustomResourceDefinition' &&
      candidate.name.slice(candidate.name.indexOf('.') + 1) === resource.group &&
      at(candidate.stored, 'spec', 'names', 'kind') === resource.kind,
  );
  const isClusterScoped = crd
    ? at(crd.stored, 'spec', 'scope') === 'Cluster'
    : resource.reference.namespace === undefined;
  return isClusterScoped ? 'Cluster' : 'Namespaced';
}
