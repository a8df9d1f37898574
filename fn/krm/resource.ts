import {
  getAnnotation,
  LEGACY_SOURCE_INDEX_ANNOTATION,
  LEGACY_SOURCE_PATH_ANNOTATION,
  SOURCE_INDEX_ANNOTATION,
  SOURCE_PATH_ANNOTATION,
} from 'kpt-functions/dist/src/metadata';
import type { KubernetesObject } from 'kpt-functions/dist/src/types';
import { fail, type Locator, type ObjectReference, type Place } from '../findings/finding';
import { Editor, ShapeError, type Step } from '../text/edit/editor';
import { mapPaths, type Operation } from '../text/edit/operation';
import { embeddedLinesBefore, sameDeepValue } from '../text/embedded';
import { TextError } from '../text/error';
import { asText, at, type JsonMap, mapAt, type Path, showPath, stringAt } from '../text/json';
import type { Header } from './header';
import type { LocatedText } from './located-text';
import { leakedAnnotations } from './orchestrator';

const LOCAL_CONFIG = 'config.kubernetes.io/local-config';
const TOOL_GROUPS = ['kpt.dev', 'kustomize.config.k8s.io', 'katib-hydrate.dev'];

/** Where readers of manifests expect a new key: before this other one. */
const FOLLOWERS = new Map([
  ['metadata', 'spec'],
  ['command', 'args'],
  ['initContainers', 'containers'],
  ['metricsCollectorSpec', 'trialTemplate'],
]);

export function groupOf(apiVersion: string): string {
  return apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
}

/** One Kubernetes object. Its header is always at hand; anything more costs a parse. */
export class Resource implements Locator {
  readonly apiVersion: string;
  readonly group: string;
  readonly kind: string;
  /** As it was read. What is written or reported rests on this. */
  readonly reference: ObjectReference;
  /** With the edits of this run so far. */
  name: string;
  /** For look-ups: where the object will be, even if only `--namespace` says so. */
  namespace: string | undefined;
  private editor: Editor | undefined;
  private parsed: JsonMap | undefined;
  private local: boolean | undefined;
  private restored: JsonMap | undefined;

  constructor(
    private readonly holder: LocatedText,
    readonly path: Path,
    header: Header,
    /** The text of its metadata, if it has not been parsed. */
    private readonly metadataText?: string,
  ) {
    this.apiVersion = header.apiVersion ?? '';
    this.group = groupOf(this.apiVersion);
    this.kind = header.kind ?? '';
    this.name = header.name ?? '';
    this.namespace = header.namespace;
    const { apiVersion, kind, name, namespace } = this;
    this.reference = { apiVersion, kind, name, namespace };
  }

  /** The object as it was read. */
  get stored(): JsonMap {
    return (this.parsed ??= mapAt(this.holder.value, ...this.path));
  }

  /** The object as its author wrote it, without any earlier hydration. */
  get source(): JsonMap {
    return this.restored ?? this.stored;
  }

  /** The object with the edits of this run so far. */
  get value(): JsonMap {
    const { editor } = this;
    return editor ? this.located(() => mapAt(editor.get([]))) : this.stored;
  }

  /** For the pipeline's steps alone: transforms only describe their edits. */
  edit(build: (editor: Editor) => void, onStep?: (step: Step) => void): void {
    const editor = (this.editor ??= new Editor(this.stored, FOLLOWERS));
    editor.onStep = onStep;
    this.located(() => {
      build(editor);
    });
    this.name = stringAt(editor.view, 'metadata', 'name') ?? this.name;
  }

  /** Edits that lead back to the source. */
  restore(build: (editor: Editor) => void): void {
    this.edit(build);
    this.restored = this.value;
  }

  /** What edits would make of a value of this object, which itself stays as it is. */
  tryOut(value: JsonMap, build: (editor: Editor) => void): JsonMap {
    return this.located(() => {
      const editor = new Editor(value, FOLLOWERS);
      build(editor);
      return mapAt(editor.get([]));
    });
  }

  /** The patch that this run makes to the manifest. Empty if the object comes out as it went in. */
  operations(): Operation[] {
    if (!this.editor || sameDeepValue(this.value, this.stored)) return [];
    const leaks = this.holder.yaml.hasAliases ? leakedAnnotations(this.stored) : [];
    const operations = [...leaks, ...this.editor.operations];
    if (this.path.length === 0) return operations;
    return operations.map((operation) => mapPaths(operation, (path) => this.path.concat(path)));
  }

  is(group: string, kind: string): boolean {
    return this.kind === kind && this.group === group;
  }

  /** A test that spares a parse: false means that the object cannot hold the words. */
  mentions(words: string): boolean {
    return this.metadataText === undefined || this.holder.yaml.text.includes(words);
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

  get labels(): JsonMap {
    return mapAt(this.value, 'metadata', 'labels');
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
    // An orchestrator has reformatted the text, so our line numbers are not those of its file.
    if (file)
      return {
        object,
        field,
        file,
        index: Number(either(SOURCE_INDEX_ANNOTATION, LEGACY_SOURCE_INDEX_ANNOTATION)) || 0,
      };
    return { object, field, file: this.holder.origin.file, line: this.lineOf(path) };
  }

  /** Reports what goes wrong in an edit at its place in the object. */
  private located<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (error instanceof ShapeError)
        fail('wrong-shape', this.place(error.path), { expected: error.expected });
      if (error instanceof TextError) fail(error.code, this.place(), { problem: error.message });
      throw error;
    }
  }

  private lineOf(path: Path): number {
    const line = this.holder.lineOf([...this.path, ...path]);
    const entry =
      this.kind === 'ConfigMap' && path.length > 2
        ? stringAt(this.stored, ...path.slice(0, 2))
        : undefined;
    return entry === undefined ? line : line + 1 + embeddedLinesBefore(entry, path.slice(2));
  }
}
