import { asText, at, commaList, type JsonMap, stringAt } from '../text/json';
import { isBuiltInClusterScoped } from './order';
import { StoredResource } from './stored-resource';

/** An object as the plan sees it: with any earlier hydration taken out, and in the namespace where it will be. */
export class Resource extends StoredResource {
  /** That of its source. */
  override readonly name: string;
  /** For look-ups: where the object will be, even if only `--namespace` says so. */
  override readonly namespace: string | undefined;

  constructor(
    readonly asRead: StoredResource,
    assumedNamespace?: string,
    private readonly restored?: JsonMap,
  ) {
    super(asRead.document, asRead.path, asRead, asRead.metadataText);
    this.name = stringAt(restored, 'metadata', 'name') ?? asRead.name;
    this.namespace =
      asRead.namespace ?? (isBuiltInClusterScoped(asRead) ? undefined : assumedNamespace);
  }

  /** The object as its author wrote it. */
  get source(): JsonMap {
    return this.restored ?? this.stored;
  }

  /** What kustomize has called it before, oldest first, while a build is still under way. */
  previous(what: 'Names' | 'Namespaces'): string[] {
    return commaList(this.annotation(`internal.config.kubernetes.io/previous${what}`));
  }

  sourceAnnotation(key: string): string | undefined {
    const value = this.metadataMentions(key)
      ? at(this.source, 'metadata', 'annotations', key)
      : undefined;
    return value === undefined ? undefined : asText(value);
  }
}
