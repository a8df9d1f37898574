import { choicesOf } from '../config/annotations';
import type { Resource } from '../krm/resource';

/** The objects of one run that are bound for a cluster, indexed for look-ups. */
export class Inventory {
  readonly resources: readonly Resource[];
  private readonly byKind = new Map<string, Resource[]>();
  private readonly byName = new Map<string, Resource[]>();
  private readonly skipped: ReadonlySet<Resource>;
  private readonly derived = new Map<unknown, unknown>();

  constructor(resources: readonly Resource[]) {
    this.resources = resources.filter((resource) => !resource.isLocal);
    this.skipped = new Set(
      this.resources.filter((resource) => choicesOf(resource).skip === 'true'),
    );
    for (const resource of this.resources) {
      const kind = `${resource.group}/${resource.kind}`;
      addTo(this.byKind, kind, resource);
      addTo(this.byName, `${kind}/${resource.name}`, resource);
    }
  }

  ofKind(group: string, kind: string): readonly Resource[] {
    return this.byKind.get(`${group}/${kind}`) ?? [];
  }

  /** The objects of that name, in any namespace. */
  named(group: string, kind: string, name: string): readonly Resource[] {
    return this.byName.get(`${group}/${kind}/${name}`) ?? [];
  }

  get experiments(): readonly Resource[] {
    return this.ofKind('kubeflow.org', 'Experiment');
  }

  get trials(): readonly Resource[] {
    return this.ofKind('kubeflow.org', 'Trial');
  }

  /** The resources without the skip annotation, which alone may be edited or checked. */
  active(resources: readonly Resource[]): Resource[] {
    return resources.filter((resource) => !this.isSkipped(resource));
  }

  isSkipped(resource: Resource): boolean {
    return this.skipped.has(resource);
  }

  /** Runs a look-up once. It must rest only on what no patch changes: headers and `source`. */
  once<T>(key: unknown, lookUp: () => T): T {
    if (!this.derived.has(key)) this.derived.set(key, lookUp());
    return this.derived.get(key) as T;
  }
}

function addTo(index: Map<string, Resource[]>, key: string, resource: Resource): void {
  const resources = index.get(key);
  if (resources) resources.push(resource);
  else index.set(key, [resource]);
}
