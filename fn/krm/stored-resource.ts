import {
  getAnnotation,
  LEGACY_SOURCE_INDEX_ANNOTATION,
  LEGACY_SOURCE_PATH_ANNOTATION,
  SOURCE_INDEX_ANNOTATION,
  SOURCE_PATH_ANNOTATION,
} from 'kpt-functions/dist/src/metadata';
import type { KubernetesObject } from 'kpt-functions/dist/src/types';
import type { Locator, ObjectReference, Place } from '../findings/finding';
import { embeddedLinesBefore } from '../text/embedded';
import type { TextError } from '../text/error';
import {
  formatFieldPath,
  type JsonMap,
  mapAt,
  type Path,
  scalarText,
  stringAt,
  valueAt,
} from '../text/json';
import { linesBefore } from '../text/lines';
import type { Header } from './header';
import type { LocatedText } from './located-text';

const LOCAL_CONFIG = 'config.kubernetes.io/local-config';
/** The API groups of objects that configure tools. Of these, only kpt's ResourceGroup is applied to a cluster. */
const TOOL_GROUPS = ['kpt.dev', 'kustomize.config.k8s.io', 'katib-hydrate.dev'];

export function groupOf(apiVersion: string): string {
  return apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
}

/** One Kubernetes object, as it was read. Its header is always known, and reading anything more costs a parse. */
export class StoredResource implements Locator {
  readonly apiVersion: string;
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  /** How findings and the output name the object. It is the header as it was read, which a subclass does not override. */
  readonly reference: ObjectReference;
  private parsed: JsonMap | undefined;
  private local: boolean | undefined;

  constructor(
    readonly document: LocatedText,
    /** The object's path in the document. It is empty unless the object is in a List. */
    readonly path: Path,
    header: Header,
    /** The text of its metadata, if the header was scanned and not parsed. */
    readonly metadataText?: string,
  ) {
    this.apiVersion = header.apiVersion ?? '';
    this.group = groupOf(this.apiVersion);
    this.kind = header.kind ?? '';
    this.name = header.name ?? '';
    this.namespace = header.namespace;
    const { apiVersion, kind, name, namespace } = this;
    this.reference = { apiVersion, kind, name, namespace };
  }

  /** The whole object as it was read. The first call parses the document. */
  get stored(): JsonMap {
    this.parsed ??= mapAt(this.document.value, ...this.path);
    return this.parsed;
  }

  is(group: string, kind: string): boolean {
    return this.kind === kind && this.group === group;
  }

  /** A quick test that spares a parse. False means that the object cannot contain the text, and true that it may. */
  mayContain(text: string): boolean {
    return this.metadataText === undefined || this.document.yaml.text.includes(text);
  }

  /** The same test for the object's metadata, which also spares searching the whole of a large object. */
  metadataMayContain(text: string): boolean {
    const { metadataText } = this;
    if (metadataText === undefined || metadataText.includes(text)) return true;
    // An alias could bring in text from anywhere in the document.
    const mayHaveAlias = metadataText.includes('*');
    return mayHaveAlias && this.mayContain(text);
  }

  annotation(key: string): string | undefined {
    const value = this.metadataMayContain(key)
      ? valueAt(this.stored, 'metadata', 'annotations', key)
      : undefined;
    return value === undefined ? undefined : scalarText(value);
  }

  /** Whether the object is local configuration, which is there for tools and never reaches a cluster. */
  get isLocal(): boolean {
    if (this.local === undefined) {
      const configuresTool = TOOL_GROUPS.includes(this.group) && this.kind !== 'ResourceGroup';
      this.local = configuresTool || (this.annotation(LOCAL_CONFIG) ?? 'false') !== 'false';
    }
    return this.local;
  }

  /** Where a field of the object is, for a finding. */
  place(path: Path = []): Place {
    const name = this.reference.name || (stringAt(this.stored, 'metadata', 'generateName') ?? '');
    const object = name === this.reference.name ? this.reference : { ...this.reference, name };
    const field = formatFieldPath(path) || undefined;
    const annotated = { metadata: mapAt(this.stored, 'metadata') } as unknown as KubernetesObject;
    const readAnnotation = (key: string, legacyKey: string) =>
      getAnnotation(annotated, key) ?? getAnnotation(annotated, legacyKey);
    const file = scalarText(readAnnotation(SOURCE_PATH_ANNOTATION, LEGACY_SOURCE_PATH_ANNOTATION));
    if (!file) return { object, field, file: this.document.origin.file, line: this.lineOf(path) };
    // An orchestrator has named the file. It has also reformatted the text, so a line number would be wrong.
    const index =
      Number(readAnnotation(SOURCE_INDEX_ANNOTATION, LEGACY_SOURCE_INDEX_ANNOTATION)) || 0;
    return { object, field, file, index };
  }

  /** Where an error is in the YAML that an entry of a ConfigMap holds. That YAML starts one line below the entry's key. */
  placeOfError(entry: Path, { offset }: TextError): Place {
    const { line, ...place } = this.place(entry);
    const linesIntoEntry = linesBefore(scalarText(valueAt(this.stored, ...entry)), offset);
    return { ...place, line: line && line + 1 + linesIntoEntry };
  }

  private lineOf(path: Path): number {
    const line = this.document.lineOf([...this.path, ...path]);
    // In a ConfigMap, a path longer than `data.KEY` continues into the YAML that the entry holds.
    const isInsideEntry = this.kind === 'ConfigMap' && path.length > 2;
    const entry = isInsideEntry ? stringAt(this.stored, ...path.slice(0, 2)) : undefined;
    return entry === undefined ? line : line + 1 + embeddedLinesBefore(entry, path.slice(2));
  }
}
