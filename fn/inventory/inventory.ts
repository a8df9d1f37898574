import { asksToBeSkipped } from '../config/annotations';
import { isExperimentOrTrial } from '../krm/order';
import type { Resource } from '../krm/resource';
import type { StoredResource } from '../krm/stored-resource';
import { type JsonMap, mapAt, stringAt } from '../text/json';
import { isMarked } from '../undo/record';

/** Whether an object will be applied to a cluster, and this run may edit and check it. */
export function isActive(resource: StoredResource): boolean {
  return (
    !resource.isLocal &&
    !asksToBeSkipped(resource) &&
    !isMarked(resource) &&
    !hasUnservedVersion(resource)
  );
}

/**
 * The objects of one run, indexed for look-ups. Some will be applied to a cluster. The others are
 * context: they only show what the cluster already has.
 */
export class Inventory {
  /** The objects that will be applied, followed by the context. */
  readonly resources: readonly Resource[];
  /** The Experiments that will be applied. */
  readonly experiments: readonly Resource[];
  /** The Experiments that will be applied, followed by the Trials that will be. */
  readonly experimentsAndTrials: readonly Resource[];
  /** Each object is listed under three keys: its kind, its kind and name, and its kind and namespace. */
  private readonly index = new Map<string, Resource[]>();
  private readonly toApply: ReadonlySet<Resource>;
  private readonly editable: ReadonlySet<Resource>;
  private readonly cache = new Map<unknown, unknown>();

  /**
   * Local-config objects in the input count as context. A context object is dropped if an earlier
   * object has the same kind, namespace and name.
   */
  constructor(input: readonly Resource[], context: readonly Resource[] = []) {
    this.toApply = new Set(input.filter((resource) => !resource.isLocal));
    this.editable = new Set(input.filter(isActive));

    const resources: Resource[] = [];
    for (const resource of new Set([...this.toApply, ...input, ...context])) {
      if (this.isContext(resource) && this.isAlreadyIndexed(resource)) continue;
      this.addToIndex(resource);
      resources.push(resource);
    }
    this.resources = resources;

    const toApplyOfKind = (kind: string) =>
      this.ofKind('kubeflow.org', kind).filter((resource) => this.toApply.has(resource));
    this.experiments = toApplyOfKind('Experiment');
    this.experimentsAndTrials = [...this.experiments, ...toApplyOfKind('Trial')];
  }

  /**
   * An object's value with this run's edits so far. The plan runs before any edit, so it gets the
   * source. The checks run last, so they get what will be applied.
   */
  readonly current = (resource: Resource): JsonMap => resource.source;

  /** An inventory of the same objects, whose `current` gives the edited value where there is one. */
  withValues(edited: (resource: Resource) => JsonMap | undefined): Inventory {
    const current = (resource: Resource) => edited(resource) ?? resource.source;
    return Object.assign(Object.create(this) as Inventory, { current });
  }

  /** An object's labels, with the edits so far. */
  labelsOf(resource: Resource): JsonMap {
    return mapAt(this.current(resource), 'metadata', 'labels');
  }

  /** An object's name, with the edits so far. */
  nameOf(resource: Resource): string {
    return stringAt(this.current(resource), 'metadata', 'name') ?? '';
  }

  ofKind(group: string, kind: string): readonly Resource[] {
    return this.index.get(`${group}/${kind}/`) ?? [];
  }

  /** The objects whose sources have that name, in any namespace. */
  named(group: string, kind: string, name: string): readonly Resource[] {
    return this.index.get(`${group}/${kind}/name ${name}`) ?? [];
  }

  inNamespace(group: string, kind: string, namespace: string | undefined): readonly Resource[] {
    return this.index.get(`${group}/${kind}/in ${namespace ?? ''}`) ?? [];
  }

  /** Those of `resources` that this run may edit and check. */
  editableAmong(resources: readonly Resource[]): Resource[] {
    return resources.filter((resource) => this.editable.has(resource));
  }

  /**
   * Whether this run has to leave an object alone: it is context, has the skip annotation, was hydrated
   * without an undo record, or has an apiVersion that Katib does not serve. Nothing in such an object
   * is undone, so its `source` is what the cluster has.
   */
  isSkipped(resource: Resource): boolean {
    return !this.editable.has(resource);
  }

  /** Whether an object is only read, and will not be applied with the rest. */
  isContext(resource: Resource): boolean {
    return !this.toApply.has(resource);
  }

  /**
   * Caches the result of a look-up under `key`. Edits do not clear the cache, so the look-up may read
   * only an object's kind, name, namespace and `source`, and never `current`.
   */
  cached<T>(key: unknown, lookUp: () => T): T {
    if (!this.cache.has(key)) this.cache.set(key, lookUp());
    return this.cache.get(key) as T;
  }

  private isAlreadyIndexed({ group, kind, name, namespace }: Resource): boolean {
    return this.named(group, kind, name).some((other) => other.namespace === namespace);
  }

  private addToIndex(resource: Resource): void {
    const { group, kind, name, namespace } = resource;
    for (const suffix of ['', `name ${name}`, `in ${namespace ?? ''}`]) {
      const key = `${group}/${kind}/${suffix}`;
      const indexed = this.index.get(key);
      if (indexed) indexed.push(resource);
      else this.index.set(key, [resource]);
    }
  }
}

/** Whether an Experiment or a Trial has an apiVersion that Katib does not serve. Its fields then differ too. */
export function hasUnservedVersion(resource: StoredResource): boolean {
  return isExperimentOrTrial(resource) && resource.apiVersion !== 'kubeflow.org/v1beta1';
}
