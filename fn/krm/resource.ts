import { type JsonMap, scalarText, splitCommaList, stringAt, valueAt } from '../text/json';
import { isBuiltInClusterScoped } from './order';
import { StoredResource } from './stored-resource';

/** An object as the plan sees it: with any earlier hydration taken out, and in the namespace where it will be. */
export class Resource extends StoredResource {
  /** The name in its source, without any suffix that hydration added. */
  override readonly name: string;
  /** The namespace in which the object will be, even if only `--namespace` says so. Look-ups use this. */
  override readonly namespace: string | undefined;

  /** `restored` is the object with an earlier hydration undone, if it had one. */
  constructor(
    readonly asRead: StoredResource,
    assumedNamespace?: string,
    private readonly restored?: JsonMap,
  ) {
    super(asRead.document, asRead.path, asRead, asRead.metadataText);
    this.name = stringAt(restored, 'metadata', 'name') ?? asRead.name;
    this.namespace = asRead.namespace;
    if (this.namespace === undefined && !isBuiltInClusterScoped(asRead)) {
      this.namespace = assumedNamespace;
    }
  }

  /** The object as its author wrote it. */
  get source(): JsonMap {
    return this.restored ?? this.stored;
  }

  /** The object's earlier names or namespaces, oldest first. kustomize notes them only while a build is under way. */
  previous(what: 'Names' | 'Namespaces'): string[] {
    return splitCommaList(this.annotation(`internal.config.kubernetes.io/previous${what}`));
  }

  /** An annotation as the source has it, and so never one that hydration added. */
  sourceAnnotation(key: string): string | undefined {
    const value = this.metadataMayContain(key)
      ? valueAt(this.source, 'metadata', 'annotations', key)
      : undefined;
    return value === undefined ? undefined : scalarText(value);
  }
}
