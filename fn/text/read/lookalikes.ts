/** Text that is not the YAML it looks like, for which the parser's own words would send people the wrong way. */
import { invalid, type TextError } from '../error';
import { lineStart, nextLine } from '../lines';
import { BOM } from './encoding';

const FENCE = /^(?:```|~~~)/;
const WIDE_SPACE = /^(?:-|[\w./-]+:)?[\u00a0\u2000-\u200a\u202f\u3000]/;
const JSON_START = /^\s*(?:\{\s*["/]|\/[/*])/;
const JSON_COMMENT = /(?<!\S)\/[/*]/;
const NEXT_JSON_OBJECT = /(?<=\})\s*\{\s*"/;

/** A character, where it does harm, and what to say. Readers disagree on what each means. */
const STRAYS = [
  ['\0', /\0/, 'There is a NUL here, as in UTF-16 with no byte order mark: save the file as UTF-8'],
  ['\r', /\r[^\n]/, 'A carriage return stands alone: end lines with LF or CRLF'],
  [
    BOM,
    /(?<=^|\n)\ufeff/,
    'A byte order mark starts this line, as where files were joined: save them without one',
  ],
] as const;

/** For a whole file, since these would mislead even the cutting of it into documents. */
export function refuseStrayCharacters(text: string): void {
  for (const [character, pattern, message] of STRAYS) {
    const offset = text.includes(character) ? text.search(pattern) : -1;
    if (offset >= 0) throw invalid(message, offset);
  }
}

/** Gives a judge of each plain scalar of a text. Most of these would parse, and mean something else. */
export function lookalikeGuard(text: string): (scalar: string, offset: number) => void {
  const isJson = JSON_START.test(text);
  return (scalar, offset) => {
    if (FENCE.test(scalar) && lineStart(text, offset) === offset)
      throw invalid(
        'This is the fence of a Markdown code block: remove it, and the text around it',
        offset,
      );
    if (WIDE_SPACE.test(scalar) && /^[ -]*$/.test(text.slice(lineStart(text, offset), offset)))
      throw invalid(
        'This line has a no-break space, as text from a web page does: use plain spaces',
        offset,
      );
    const comment = isJson ? scalar.search(JSON_COMMENT) : -1;
    if (comment >= 0) throw invalid('JSON has no comments: remove this one', offset + comment);
  };
}

/** The parser's error, or a likelier cause of it. */
export function likelyCause(error: TextError, text: string): TextError {
  if (error.code !== 'invalid-yaml') return error;
  const from = lineStart(text, Math.max(0, lineStart(text, error.offset) - 1));
  const action = /\{\{(?<=(?:^[ \t]*|[:-] +)..)[- .$a-z]/m.exec(
    text.slice(from, nextLine(text, error.offset)),
  );
  if (action) {
    const message = 'This looks like an unrendered Helm template: run `helm template` first';
    return invalid(message, from + action.index);
  }
  const next = JSON_START.test(text) ? NEXT_JSON_OBJECT.exec(text) : null;
  if (!next) return error;
  const message =
    'One JSON object follows another: put a --- line between them, or make them the items of a List, with commas';
  return invalid(message, next.index + next[0].indexOf('{'));
}
