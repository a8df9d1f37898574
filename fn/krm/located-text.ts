import { fail, type Finding, findingFromError, type ObjectReference } from '../findings/finding';
import type { Operation } from '../text/edit/operation';
import { resultOrError, TextError } from '../text/error';
import type { Json, Path } from '../text/json';
import { lineCounter, linesBefore } from '../text/lines';
import { YamlText } from '../text/yaml-text';

/** Where a text starts in its file. */
export interface TextStart {
  file: string;
  line: number;
}

/** Returns a function that gives the file and line of any offset in a text. */
export function createLineFinder(
  file: string,
  text: string,
  firstLine = 1,
): (offset: number) => TextStart {
  const linesBeforeOffset = lineCounter(text);
  return (offset) => ({ file, line: firstLine + linesBeforeOffset(offset) });
}

/** Options for a text that was cut from a larger document. */
export interface CutTextOptions {
  /** If comments follow an entry, a new entry goes below those comments and not above them. */
  insertsBelowFootComments?: boolean;
  /** Lines of the file that the text leaves out. The line numbers in findings count them all the same. */
  omittedLines?: { afterLine: number; count: number };
}

/** YAML text that knows where it came from, so that an error in it becomes a finding with a file and a line. */
export class LocatedText {
  readonly yaml: YamlText;
  /** The object to name in findings, if the text holds just one. */
  protected onlyObject: ObjectReference | undefined;

  constructor(
    text: string,
    readonly origin: TextStart,
    private readonly options: CutTextOptions = {},
  ) {
    this.yaml = new YamlText(text, options.insertsBelowFootComments);
  }

  get value(): Json {
    return this.withLocatedErrors(() => this.yaml.value);
  }

  /** How many values the text's aliases expand to. */
  get aliasedValues(): number {
    return this.withLocatedErrors(() => this.yaml.aliasedValues);
  }

  /** Parses the text and returns the error, if any. The parse is thrown away to save memory, since most are never needed. */
  findParseErrors(): Finding[] {
    try {
      this.withLocatedErrors(() => new YamlText(this.yaml.text).value);
      return [];
    } catch (error) {
      return [findingFromError(error)];
    }
  }

  lineOf(path: Path): number {
    return this.lineInFile(this.withLocatedErrors(() => this.yaml.linesBefore(path)));
  }

  patched(operations: readonly Operation[]): string {
    return this.withLocatedErrors(() => this.yaml.patched(operations));
  }

  extractItem(path: Path): string {
    return this.withLocatedErrors(() => this.yaml.extractItem(path));
  }

  private lineInFile(linesIntoText: number): number {
    const line = this.origin.line + linesIntoText;
    const { omittedLines } = this.options;
    return omittedLines && line > omittedLines.afterLine ? line + omittedLines.count : line;
  }

  /** Runs `work`, and rethrows a `TextError` as a finding at its line. */
  private withLocatedErrors<T>(work: () => T): T {
    const result = resultOrError(TextError, work);
    if (!(result instanceof TextError)) return result;
    const { text } = this.yaml;
    const offset = Math.min(result.offset, text.trimEnd().length);
    const line = this.lineInFile(linesBefore(text, offset));
    const place = { file: this.origin.file, line, object: this.onlyObject };
    return fail(result.code, place, { problem: result.message });
  }
}
