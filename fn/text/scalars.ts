import { stringify } from 'yaml';
import { at, type Json } from './json';
import { shift } from './lines';
import { memoize } from './memoize';
import { parse } from './read/parse';
import { plainValue } from './read/plain-scalars';

const OPTIONS = {
  compat: 'yaml-1.1',
  lineWidth: 0,
  blockQuote: 'literal',
  flowCollectionPadding: false,
} as const;

/** Go's reader takes more spellings for numbers than either YAML version; `=` and `<<` are types in 1.1. */
const MISREAD_WHEN_PLAIN = /^(?:[-+._]*\d[-+.,:_\da-fox]*|-|=|<<|\d{4}-\d\d?-\d.*)$/i;
/** Characters that some reader refuses, or takes for a line break, unless they are escaped. */
const NEEDS_ESCAPE = /(?![\t\n])[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/gu;
/** A literal block cannot hold these safely among other people's lines. */
const UNFIT_FOR_BLOCK = /^\s|\n[ \t]*\n$|\n[ \t]+$/;

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** A string in double quotes, which is both YAML and JSON. */
export function doubleQuoted(text: string): string {
  return JSON.stringify(text).replace(NEEDS_ESCAPE, unicodeEscape);
}

export function needsEscapes(text: string): boolean {
  return text.search(NEEDS_ESCAPE) >= 0;
}

/** A word that needs no quotes to be a string, under any version of YAML. */
export function isPlainWord(text: string): boolean {
  return /^(?!(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$)[a-z](?:[\w./:-]*\w)?$/i.test(text);
}

function mustQuote(text: string): boolean {
  const isString = plainValue(text) === text && !MISREAD_WHEN_PLAIN.test(text);
  return !isString || needsEscapes(text) || text.includes('\t');
}

/** The one item of a list as `yaml` writes it, if that reads back as the same string. */
function checked(text: string, list: string, item: string): string {
  return at(parse(list).root.value, 0) === text ? item : doubleQuoted(text);
}

/** The shapes of nearly all that we write, whose spelling is certain without the cost of asking `yaml`. */
function commonSpelling(text: string): string | undefined {
  if (
    isPlainWord(text) ||
    /^(?:(?:--?[a-z]|\.?\/|\$\{)(?:[\w./{}-]*[\w/}])?|--?[a-z][\w-]*=[\w./:;${}-]*[\w/}]|\d+(?:m|[KMG]i))$/.test(
      text,
    )
  )
    return text;
  return /^[!-~][ -~\n]*[!-~]\n$/.test(text) && !text.includes(' \n')
    ? `|\n${shift(text, 2).slice(0, -1)}`
    : undefined;
}

const blockString = memoize((text) => {
  const quote = text.includes('\n')
    ? UNFIT_FOR_BLOCK.test(text) || needsEscapes(text)
    : mustQuote(text);
  if (quote) return doubleQuoted(text);
  const common = commonSpelling(text);
  if (common !== undefined) return common;
  const list = stringify([text], OPTIONS);
  return checked(text, list, list.slice('- '.length, -1));
});

const flowString = memoize((text) => {
  // Older readers end a plain scalar in a flow collection at either of these.
  if (/[\n:?]/.test(text) || mustQuote(text)) return doubleQuoted(text);
  if (isPlainWord(text)) return text;
  const list = stringify([text], { ...OPTIONS, collectionStyle: 'flow' });
  return checked(text, list, list.slice('['.length, -']\n'.length));
});

function otherScalar(value: Json): string {
  return Number.isSafeInteger(value) || typeof value === 'boolean'
    ? JSON.stringify(value)
    : stringify(value, OPTIONS).trimEnd();
}

/** A scalar for block style. Lines after the first are indented as for a parent in column 0. */
export function blockScalar(value: Json): string {
  if (typeof value !== 'string') return otherScalar(value);
  // An undo record is long and never comes twice, so it is not worth remembering.
  return /^\{[ -&(-~]*$/.test(value) ? `'${value}'` : blockString(value);
}

/** A scalar on one line, safe as a key and inside brackets. */
export function flowScalar(value: Json): string {
  return typeof value === 'string' ? flowString(value) : otherScalar(value);
}

/** The break that `quotedLines` puts after each line, with the escape for the line's own end. */
export const QUOTED_BREAK = '\\n\\\n';

/** A string in double quotes, a line to a line, since flow style has no literal block. */
export function quotedLines(text: string): string {
  const lines = text.split(/\n(?!$)/).map((line) => doubleQuoted(line).slice(1, -1));
  // A reader drops a line's indentation unless its first space is escaped.
  return `"${lines.map((line) => line.replace(/^ /, '\\ ')).join(QUOTED_BREAK)}"`;
}
