/** Formats scalars as YAML that every reader, Go's included, reads back as the same value. */
import { stringify } from 'yaml';
import { type Json, valueAt } from './json';
import { shiftLines } from './lines';
import { memoize } from './memoize';
import { parse } from './read/parse';
import { plainValue } from './read/plain-scalars';

const OPTIONS = {
  compat: 'yaml-1.1',
  lineWidth: 0,
  blockQuote: 'literal',
  flowCollectionPadding: false,
} as const;

/** Go's reader accepts more forms of number than YAML 1.1 or 1.2. In YAML 1.1, `=` and `<<` are types of their own. */
const MISREAD_WHEN_PLAIN = /^(?:[-+._]*\d[-+.,:_\da-fox]*|-|=|<<|\d{4}-\d\d?-\d.*)$/i;
/** Characters that some reader refuses, or takes for a line break, unless they are escaped. */
const NEEDS_ESCAPE = /(?![\t\n])[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/gu;
/**
 * A string that starts with white space or ends in a blank line. As a literal block, its value would
 * depend on the lines that the user has around it.
 */
const UNFIT_FOR_BLOCK = /^\s|\n[ \t]*\n$|\n[ \t]+$/;
/** A flag, a path, a `${...}` placeholder, a flag with a value, or a quantity such as `100m`. None needs quotes. */
const COMMON_PLAIN_STRING =
  /^(?:(?:--?[a-z]|\.?\/|\$\{)(?:[\w./{}-]*[\w/}])?|--?[a-z][\w-]*=[\w./:;${}-]*[\w/}]|\d+(?:m|[KMG]i))$/;
/** Lines of printable ASCII that end in exactly one line break, as a script does. */
const ASCII_LINES = /^[!-~][ -~\n]*[!-~]\n$/;
/** Printable ASCII that opens with a brace and has no single quote, as an undo record does. */
const SINGLE_QUOTABLE_JSON = /^\{[ -&(-~]*$/;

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

/** Whether a text is one word that needs no quotes to be a string, under any version of YAML. */
export function isPlainWord(text: string): boolean {
  return /^(?!(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$)[a-z](?:[\w./:-]*\w)?$/i.test(text);
}

function mustQuote(text: string): boolean {
  const isString = plainValue(text) === text && !MISREAD_WHEN_PLAIN.test(text);
  return !isString || needsEscapes(text) || text.includes('\t');
}

/**
 * `list` is `[text]` as the `yaml` package formats it, and `item` is the part of that for `text`.
 * Returns `item` if the list reads back correctly, and otherwise falls back on double quotes.
 */
function verifiedOrQuoted(text: string, list: string, item: string): string {
  return valueAt(parse(list).root.value, 0) === text ? item : doubleQuoted(text);
}

/** Formats the kinds of string that make up nearly all generated text, without the cost of calling `yaml`. */
function formatCommonString(text: string): string | undefined {
  if (isPlainWord(text) || COMMON_PLAIN_STRING.test(text)) return text;
  const fitsLiteralBlock = ASCII_LINES.test(text) && !text.includes(' \n');
  return fitsLiteralBlock ? `|\n${shiftLines(text, 2).slice(0, -1)}` : undefined;
}

const formatBlockString = memoize((text) => {
  const needsQuotes = text.includes('\n')
    ? UNFIT_FOR_BLOCK.test(text) || needsEscapes(text)
    : mustQuote(text);
  if (needsQuotes) return doubleQuoted(text);
  const common = formatCommonString(text);
  if (common !== undefined) return common;
  const list = stringify([text], OPTIONS);
  return verifiedOrQuoted(text, list, list.slice('- '.length, -1));
});

const formatFlowString = memoize((text) => {
  // In a flow collection, older readers end a plain scalar at a colon or a question mark.
  if (/[\n:?]/.test(text) || mustQuote(text)) return doubleQuoted(text);
  if (isPlainWord(text)) return text;
  const list = stringify([text], { ...OPTIONS, collectionStyle: 'flow' });
  return verifiedOrQuoted(text, list, list.slice('['.length, -']\n'.length));
});

function formatNonString(value: Json): string {
  return Number.isSafeInteger(value) || typeof value === 'boolean'
    ? JSON.stringify(value)
    : stringify(value, OPTIONS).trimEnd();
}

/** Formats a scalar for a block collection. Lines after the first are indented as for a parent in column 0. */
export function formatBlockScalar(value: Json): string {
  if (typeof value !== 'string') return formatNonString(value);
  // An undo record is long and never repeats, so it bypasses the cache.
  return SINGLE_QUOTABLE_JSON.test(value) ? `'${value}'` : formatBlockString(value);
}

/** Formats a scalar on one line, in a form that is safe as a key and inside brackets. */
export function formatFlowScalar(value: Json): string {
  return typeof value === 'string' ? formatFlowString(value) : formatNonString(value);
}

/** What `formatQuotedLines` puts between lines: `\n` for the value, then a backslash and a line break that readers drop. */
export const QUOTED_LINE_BREAK = '\\n\\\n';

/**
 * Formats a string in double quotes, with each of its lines on a line of its own. This keeps a
 * script readable in flow style, which has no literal block.
 */
export function formatQuotedLines(text: string): string {
  const lines = text.split(/\n(?!$)/).map((line) => doubleQuoted(line).slice(1, -1));
  // A reader drops a line's indentation unless its first space is escaped.
  return `"${lines.map((line) => line.replace(/^ /, '\\ ')).join(QUOTED_LINE_BREAK)}"`;
}
