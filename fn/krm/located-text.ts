import { fail, type Finding, findingOf, type ObjectReference } from '../findings/finding';
import type { Operation } from '../text/edit/operation';
import { caught, TextError } from '../text/error';
import type { Json, Path } from '../text/json';
import { lineCounter, linesBefore } from '../text/lines';
import { YamlText } from '../text/yaml-text';

export interface Origin {
  file: string;
  /** The line of that file on which the text starts. */
  line: number;
}

/** Gives the origin of each piece of a file by its offset. */
export function originsIn(file: string, text: string, firstLine = 1): (offset: number) => Origin {
  const linesBeforeOffset = lineCounter(text);
  return (offset) => ({ file, line: firstLine + linesBeforeOffset(offset) });
}

/** What a text that was cut from a document has to know of the rest. */
export interface Surroundings {
  keepsFootComments?: boolean;
  /** Lines of the file that were left out after one of them. */
  gap?: { after: number; lines: number };
}

/** YAML that knows where it came from, so that what goes wrong in it is a finding at its line. */
export class LocatedText {
  readonly yaml: YamlText;
  /** The object to name in findings, if the text holds just one. */
  protected subject: ObjectReference | undefined;

  constructor(
    text: string,
    readonly origin: Origin,
    private readonly surroundings: Surroundings = {},
  ) {
    this.yaml = new YamlText(text, surroundings.keepsFootComments);
  }

  get value(): Json {
    return this.guarded(() => this.yaml.value);
  }

  get aliasedValues(): number {
    return this.guarded(() => this.yaml.aliasedValues);
  }

  /** What a parse finds wrong, if anything. Its outline is not kept, since most are never needed. */
  problems(): Finding[] {
    try {
      this.guarded(() => new YamlText(this.yaml.text).value);
      return [];
    } catch (error) {
      return [findingOf(error)];
    }
  }

  lineOf(path: Path): number {
    return this.lineAfter(this.guarded(() => this.yaml.linesBefore(path)));
  }

  patched(operations: readonly Operation[]): string {
    return this.guarded(() => this.yaml.patched(operations));
  }

  extracted(path: Path): string {
    return this.guarded(() => this.yaml.extracted(path));
  }

  private lineAfter(count: number): number {
    const line = this.origin.line + count;
    const { gap } = this.surroundings;
    return gap && line > gap.after ? line + gap.lines : line;
  }

  protected guarded<T>(read: () => T): T {
    const result = caught(TextError, read);
    if (!(result instanceof TextError)) return result;
    const { text } = this.yaml;
    const line = this.lineAfter(linesBefore(text, Math.min(result.offset, text.trimEnd().length)));
    const place = { file: this.origin.file, line, object: this.subject };
    return fail(result.code, place, { problem: result.message });
  }
}
