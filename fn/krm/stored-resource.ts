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
import { asText, at, type JsonMap, mapAt, type Path, showPath, stringAt } from '../text/json';
import { linesBefore } from '../text/lines';
import type { Header } from './header';
import type { LocatedText } from './located-text';

const LOCAL_CONFIG = 'config.kubernetes.io/local-config';
const TOOL_GROUPS = ['kpt.dev', 'kustomize.config.k8s.io', 'katib-hydrate.dev'];

export function groupOf(apiVersion: string): string {
  return apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
}

/** One Kubernetes object, as it was read. Its header is always at hand; anything more costs a parse. */
export class StoredResource implements Locator {
  readonly apiVersion: string;
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  /** What is written or reported rests on this. */
  readonly reference: ObjectReference;
  private parsed: JsonMap | undefined;
  private local: boolean | undefined;

  constructor(
    readonly document: LocatedText,
    readonly path: Path,
    header: Header,
    /** The text of its metadata, if it has not been parsed. */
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

  get stored(): JsonMap {
    return (this.parsed ??= mapAt(this.document.value, ...this.path));
  }

  is(group: string, kind: string): boolean {
    return this.kind === kind && this.group === group;
  }

  /** A test that spares a parse: false means that the object cannot hold the words. */
  mentions(words: string): boolean {
    return this.metadataText === undefined || this.document.yaml.text.includes(words);
  }

  /** The same for its metadata, which spares a search of a large object too. An alias could bring in anything. */
  metadataMentions(words: string): boolean {
    const text = this.metadataText;
    return (
      text === undefined || text.includes(words) || (text.includes('*') && this.mentions(words))
    );
  }

  annotation(key: string): string | undefined {
    const value = this.metadataMentions(key)
      ? at(this.stored, 'metadata', 'annotations', key)
      : undefined;
    return value === undefined ? undefined : asText(value);
  }

  /** Whether it is there for tools, and never reaches a cluster. */
  get isLocal(): boolean {
    return (this.local ??=
      (TOOL_GROUPS.includes(this.group) && this.kind !== 'ResourceGroup') ||
      (this.annotation(LOCAL_CONFIG) ?? 'false') !== 'false');
  }

  place(path: Path = []): Place {
    const name = this.reference.name || (stringAt(this.stored, 'metadata', 'generateName') ?? '');
    const object = name === this.reference.name ? this.reference : { ...this.reference, name };
    const field = showPath(path) || undefined;
    const annotated = { metadata: mapAt(this.stored, 'metadata') } as unknown as KubernetesObject;
    const either = (key: string, legacy: string) =>
      getAnnotation(annotated, key) ?? getAnnotation(annotated, legacy);
    const file = asText(either(SOURCE_PATH_ANNOTATION, LEGACY_SOURCE_PATH_ANNOTATION));
    // An orchestrator that names the file has reformatted the text, so our line numbers would be wrong.
    if (!file) return { object, field, file: this.document.origin.file, line: this.lineOf(path) };
    const index = Number(either(SOURCE_INDEX_ANNOTATION, LEGACY_SOURCE_INDEX_ANNOTATION)) || 0;
    return { object, field, file, index };
  }

  /** Where the YAML in an entry of a ConfigMap is broken. */
  placeOfError(entry: Path, { offset }: TextError): Place {
    const { line, ...place } = this.place(entry);
    const within = linesBefore(asText(at(this.stored, ...entry)), offset);
    return { ...place, line: line && line + 1 + within };
  }

  private lineOf(path: Path): number {
    const line = this.document.lineOf([...this.path, ...path]);
    const entry =
      this.kind === 'ConfigMap' && path.length > 2
        ? stringAt(this.stored, ...path.slice(0, 2))
        : undefined;
    return entry === undefined ? line : line + 1 + embeddedLinesBefore(entry, path.slice(2));
  }
}
