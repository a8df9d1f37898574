/** Text that is not the YAML it looks like, for which the parser's own words would send people the wrong way. */
import { TextError } from '../error';
import { lineStart, nextLine } from '../lines';

const FENCE = /^(?:```|~~~)/;
const WIDE_SPACE = /^(?:-|[\w./-]+:)?[\u00a0\u2000-\u200a\u202f\u3000]/;
const JSON_START = /^\s*(?:\{\s*["/]|\/[/*])/;
const JSON_COMMENT = /(?<!\S)\/[/*]/;

/** Gives a judge of each plain scalar of a text. Most of these would parse, and mean something else. */
export function lookalikeGuard(text: string): (scalar: string, offset: number) => void {
  const isJson = JSON_START.test(text);
  return (scalar, offset) => {
    const refuse = (message: string, within = 0) => {
      throw new TextError('invalid-yaml', message, offset + within);
    };
    if (FENCE.test(scalar) && lineStart(text, offset) === offset)
      refuse('This is the fence of a Markdown code block: remove it, and the text around it');
    if (WIDE_SPACE.test(scalar) && /^[ -]*$/.test(text.slice(lineStart(text, offset), offset)))
      refuse('This line has a no-break space, as text from a web page does: use plain spaces');
    const comment = isJson ? scalar.search(JSON_COMMENT) : -1;
    if (comment >= 0) refuse('JSON has no comments: remove this one', comment);
  };
}

export function blameTemplate(error: TextError, text: string): TextError {
  if (error.code !== 'invalid-yaml') return error;
  const from = lineStart(text, Math.max(0, lineStart(text, error.offset) - 1));
  const action = /\{\{(?<=(?:^[ \t]*|[:-] +)..)[- .$a-z]/m.exec(
    text.slice(from, nextLine(text, error.offset)),
  );
  if (!action) return error;
  const message = 'This looks like an unrendered Helm template: run `helm template` first';
  return new TextError(error.code, message, from + action.index);
}
