/**
 * Recognises text that only looks like YAML: a Markdown code block, an unrendered Helm template, JSON
 * with comments, or invisible characters. The parser's own errors for these would mislead the user.
 */
import { invalidYaml, type TextError } from '../error';
import { lineStart, nextLineStart } from '../lines';
import { BOM } from './encoding';

const MARKDOWN_FENCE = /^(?:```|~~~)/;
/** A Unicode space where YAML needs a plain one: as indentation, or after a dash or a key. */
const UNICODE_SPACE = /^(?:-|[\w./-]+:)?[\u00a0\u2000-\u200a\u202f\u3000]/;
const JSON_START = /^\s*(?:\{\s*["/]|\/[/*])/;
const JSON_COMMENT = /(?<!\S)\/[/*]/;
const NEXT_JSON_OBJECT = /(?<=\})\s*\{\s*"/;
/** A `{{` that opens a line or a value, followed by what can start an action in a Go template. */
const HELM_ACTION = /\{\{(?<=(?:^[ \t]*|[:-] +)..)[- .$a-z]/m;

/** Characters on whose meaning YAML readers disagree. `pattern` finds the places where one does harm. */
const STRAY_CHARACTERS = [
  {
    character: '\0',
    pattern: /\0/,
    message: 'There is a NUL here, as in UTF-16 with no byte order mark: save the file as UTF-8',
  },
  {
    character: '\r',
    pattern: /\r[^\n]/,
    message: 'A carriage return stands alone: end lines with LF or CRLF',
  },
  {
    character: BOM,
    pattern: /(?<=^|\n)\ufeff/,
    message:
      'A byte order mark starts this line, as where files were joined: save them without one',
  },
];

/** Call this on a whole file, because these characters would make it split into the wrong documents. */
export function refuseStrayCharacters(text: string): void {
  for (const { character, pattern, message } of STRAY_CHARACTERS) {
    const offset = text.includes(character) ? text.search(pattern) : -1;
    if (offset >= 0) throw invalidYaml(message, offset);
  }
}

/**
 * Returns a function to call with each plain scalar of a text. It throws if the scalar is really a
 * Markdown fence, a Unicode space or a JSON comment. Most of those would parse, with the wrong meaning.
 */
export function createPlainScalarCheck(text: string): (scalar: string, offset: number) => void {
  const isJson = JSON_START.test(text);
  return (scalar, offset) => {
    if (MARKDOWN_FENCE.test(scalar) && lineStart(text, offset) === offset) {
      throw invalidYaml(
        'This is the fence of a Markdown code block: remove it, and the text around it',
        offset,
      );
    }
    if (UNICODE_SPACE.test(scalar) && /^[ -]*$/.test(text.slice(lineStart(text, offset), offset))) {
      throw invalidYaml(
        'This line has a no-break space, as text from a web page does: use plain spaces',
        offset,
      );
    }
    const comment = isJson ? scalar.search(JSON_COMMENT) : -1;
    if (comment >= 0) throw invalidYaml('JSON has no comments: remove this one', offset + comment);
  };
}

/** Returns an error that names the likely cause of a parse error, or else the parse error itself. */
export function explainParseError(error: TextError, text: string): TextError {
  if (error.code !== 'invalid-yaml') return error;
  const previousLine = lineStart(text, Math.max(0, lineStart(text, error.offset) - 1));
  const action = HELM_ACTION.exec(text.slice(previousLine, nextLineStart(text, error.offset)));
  if (action) {
    const message = 'This looks like an unrendered Helm template: run `helm template` first';
    return invalidYaml(message, previousLine + action.index);
  }
  const nextObject = JSON_START.test(text) ? NEXT_JSON_OBJECT.exec(text) : null;
  if (!nextObject) return error;
  const message =
    'One JSON object follows another: put a --- line between them, or make them the items of a List, with commas';
  return invalidYaml(message, nextObject.index + nextObject[0].indexOf('{'));
}
