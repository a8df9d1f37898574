import { fail, type Finding, findingOf } from '../findings/finding';
import { TextError } from '../text/error';
import { at, isAbsent, type Json, listAt, type Path, stringAt } from '../text/json';
import { lineCounter, linesBefore } from '../text/lines';
import type { Operation } from '../text/operation';
import { type Header, scanHeader } from '../text/scan';
import { YamlText } from '../text/yaml-text';
import { Resource } from './resource';

export interface Origin {
  file: string;
  /** The line of that file on which the text starts. */
  line: number;
}

/** A piece of text that holds one object, or a List of them. */
export class Manifest {
  readonly yaml: YamlText;
  readonly resources: Resource[] = [];
  /** The paths of its Lists' `items`, inner ones first. */
  readonly lists: Path[] = [];
  /** Comment-only documents and markers that travel with it. */
  margins = { before: '', after: '' };

  /** `root` is `[0]` where the text is one item cut from a list. */
  constructor(
    text: string,
    readonly origin: Origin,
    readonly root: Path = [],
  ) {
    this.yaml = new YamlText(text);
  }

  /** Finds the objects, parsing only if a glance cannot tell what they are. */
  identify(): this {
    const { header, metadata } = scanHeader(this.yaml.text, this.root.length > 0) ?? {};
    if (header?.apiVersion && header.kind && !header.kind.endsWith('List')) {
      this.resources.push(new Resource(this, this.root, header, metadata));
    } else this.collect(this.root);
    return this;
  }

  get value(): Json {
    return this.guarded(() => this.yaml.value);
  }

  /** What a full parse finds wrong, if anything. */
  problems(): Finding[] {
    try {
      this.lineOf([]);
      return [];
    } catch (error) {
      return [findingOf(error)];
    }
  }

  lineOf(path: Path): number {
    return this.origin.line + this.guarded(() => this.yaml.linesBefore(path));
  }

  patched(operations: readonly Operation[]): string {
    return this.guarded(() => this.yaml.patched(operations));
  }

  extracted(path: Path): string {
    return this.guarded(() => this.yaml.extracted(path));
  }

  private collect(path: Path): void {
    const value = at(this.value, ...path);
    const header = headerOf(value);
    const items = at(value, 'items');
    if (
      header.kind === 'List'
        ? isAbsent(items) || Array.isArray(items)
        : header.kind?.endsWith('List') && Array.isArray(items)
    ) {
      for (const index of listAt(items).keys()) this.collect([...path, 'items', index]);
      this.lists.push([...path, 'items']);
    } else if (header.apiVersion && header.kind) {
      this.resources.push(new Resource(this, path, header));
    } else {
      const missing = header.kind
        ? 'apiVersion'
        : header.apiVersion
          ? 'kind'
          : 'apiVersion and kind';
      fail('not-an-object', { file: this.origin.file, line: this.lineOf(path) }, { missing });
    }
  }

  private guarded<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof TextError)) throw error;
      const line =
        this.origin.line +
        linesBefore(this.yaml.text, Math.min(error.offset, this.yaml.text.trimEnd().length));
      const object = this.resources.length === 1 ? this.resources[0]?.reference : undefined;
      return fail(error.code, { file: this.origin.file, line, object }, { problem: error.message });
    }
  }
}

export function headerOf(value: Json | undefined): Header {
  return {
    apiVersion: stringAt(value, 'apiVersion'),
    kind: stringAt(value, 'kind'),
    name: stringAt(value, 'metadata', 'name'),
    namespace: stringAt(value, 'metadata', 'namespace'),
  };
}

/** Gives the origin of each piece of a file by its offset. */
export function originsIn(file: string, text: string, firstLine = 1): (offset: number) => Origin {
  const linesBeforeOffset = lineCounter(text);
  return (offset) => ({ file, line: firstLine + linesBeforeOffset(offset) });
}
