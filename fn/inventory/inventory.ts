import { asksToBeSkipped } from '../config/annotations';
import { isSweep } from '../krm/order';
import type { Resource } from '../krm/resource';
import type { StoredResource } from '../krm/stored-resource';
import { type JsonMap, mapAt, stringAt } from '../text/json';
import { isMarked } from '../undo/record';

/** Whether an object is bound for a cluster, and is ours to edit and check. */
export function isActive(resource: StoredResource): boolean {
  return (
    !resource.isLocal && !asksToBeSkipped(resource) && !isMarked(resource) && !isUnserved(resource)
  );
}

/** The objects of one run and their context, indexed for look-ups. */
export class Inventory {
  /** Those that are bound for a cluster, and then the context. */
  readonly resources: readonly Resource[];
  /** These two hold no context. */
  readonly experiments: readonly Resource[];
  /** The Experiments, and then the Trials. */
  readonly sweeps: readonly Resource[];
  /** By kind, and by kind with a name or a namespace. */
  private readonly index = new Map<string, Resource[]>();
  private readonly own: ReadonlySet<Resource>;
  private readonly editable: ReadonlySet<Resource>;
  private readonly derived = new Map<unknown, unknown>();

  /** Local-config objects in the input are context too. Of two with one name, the first counts. */
  constructor(input: readonly Resource[], context: readonly Resource[] = []) {
    this.own = new Set(input.filter((resource) => !resource.isLocal));
    this.editable = new Set(input.filter(isActive));
    this.resources = [...new Set([...this.own, ...input, ...context])].filter((resource) => {
      const { group, kind, name, namespace } = resource;
      const isKnown = () =>
        this.named(group, kind, name).some((other) => other.namespace === namespace);
      if (this.isContext(resource) && isKnown()) return false;
      for (const rest of ['', `name ${name}`, `in ${namespace ?? ''}`]) {
        const key = `${group}/${kind}/${rest}`;
        const indexed = this.index.get(key);
        if (indexed) indexed.push(resource);
        else this.index.set(key, [resource]);
      }
      return true;
    });
    const ownOfKind = (kind: string) =>
      this.ofKind('kubeflow.org', kind).filter((resource) => this.own.has(resource));
    this.experiments = ownOfKind('Experiment');
    this.sweeps = [...this.experiments, ...ownOfKind('Trial')];
  }

  /** An object with the edits so far. The plan sees none of them, and the checks see all. */
  readonly current = (resource: Resource): JsonMap => resource.source;

  /** The same objects, with other current values. */
  withValues(edited: (resource: Resource) => JsonMap | undefined): Inventory {
    const current = (resource: Resource) => edited(resource) ?? resource.source;
    return Object.assign(Object.create(this) as Inventory, { current });
  }

  labelsOf(resource: Resource): JsonMap {
    return mapAt(this.current(resource), 'metadata', 'labels');
  }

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

  /** The resources that alone may be edited or checked. */
  active(resources: readonly Resource[]): Resource[] {
    return resources.filter((resource) => this.editable.has(resource));
  }

  /** It has the skip annotation or a mark, or is context. Its `source` is what the cluster has. */
  isSkipped(resource: Resource): boolean {
    return !this.editable.has(resource);
  }

  /** It is read, but is not applied with the rest. */
  isContext(resource: Resource): boolean {
    return !this.own.has(resource);
  }

  /** Runs a look-up once. It must rest only on what no patch changes: headers and `source`. */
  once<T>(key: unknown, lookUp: () => T): T {
    if (!this.derived.has(key)) this.derived.set(key, lookUp());
    return this.derived.get(key) as T;
  }
}

/** An Experiment or Trial of another version has other fields, and no cluster takes it. */
export function isUnserved(resource: StoredResource): boolean {
  return isSweep(resource) && resource.apiVersion !== 'kubeflow.org/v1beta1';
}
