/**
 * Reads the keys of a map in simple block YAML without parsing it. Most objects are never needed
 * beyond their kind and name, so this is what makes large inputs cheap.
 */
import { memoize } from '../memoize';
import { isPlainWord } from '../scalars';

/** Blank lines, comments and `---` up to the first key. It captures that key's indentation, and a dash before it. */
const BEFORE_FIRST_KEY = /^(?:(?:---(?=\s))?[ \t]*(?:#[^\n]*|\r)?\n){0,200}( *)(- +)?(?=[A-Za-z])/;
/** Captures an unquoted key, and the rest of its line. */
const KEY_LINE = /([A-Za-z][\w-]*):([ \t][^\n]*|\r)?(?:\n|$)/y;
/** A value that is complete on its line, or the header of a block scalar. */
const SIMPLE_VALUE = /^(?:[\w./-]+(?::[\w./-]+)*|"[^"\\]*"|'[^']*'|\{\}|\[\]|[|>][-+]?)$/;
/** No real object has this many keys. A larger map is left to the parser, which enforces the limits. */
const MAX_FIELDS = 10_000;

export interface Field {
  /** The text after the colon on the key's line, without any comment. */
  value: string | undefined;
  /** The lines between the key's line and the next key. */
  below: string;
}

/** Whether a field's whole value is one unquoted word on its key's line. */
export function isOneWord({ value = '', below }: Field): boolean {
  return isPlainWord(value) && !/^[ \t]*[^\s#]/m.test(below);
}

/**
 * A pattern for the lines that are indented no further than `column`, and are not comments. A match is
 * the line break before the line, its indentation and its first character.
 */
const outerLinePattern = memoize((column: number) => new RegExp(`\n {0,${column}}[^ \r\n#]`, 'g'));

/**
 * Returns the fields of the map that a text holds, or undefined if it takes a parser to be sure of
 * them. With `inList`, the text is a list whose only item is the map.
 */
export function scanMap(text: string, inList: boolean): Map<string, Field> | undefined {
  const opening = BEFORE_FIRST_KEY.exec(text);
  if (!opening) return undefined;
  const [beforeFirstKey, indentation = '', dash = ''] = opening;
  const hasDash = dash !== '';
  if (hasDash !== inList) return undefined;
  const column = indentation.length + dash.length;
  const outerLine = outerLinePattern(column);
  const isInKeyColumn = (line: RegExpExecArray) => line[0].length === column + 2;
  const opensListItem = () =>
    /^-\s/.test(text.slice(outerLine.lastIndex - 1, outerLine.lastIndex + 1));

  const fields = new Map<string, Field>();
  let keyStart: number | undefined = beforeFirstKey.length;
  while (keyStart !== undefined) {
    KEY_LINE.lastIndex = keyStart;
    const [, key, restOfLine = ''] = KEY_LINE.exec(text) ?? [];
    if (key === undefined || fields.has(key) || fields.size === MAX_FIELDS) return undefined;
    const value = withoutCommentAndPadding(restOfLine) || undefined;
    if (value !== undefined && !SIMPLE_VALUE.test(value)) return undefined;

    const belowStart = KEY_LINE.lastIndex;
    outerLine.lastIndex = belowStart - 1;
    let line = outerLine.exec(text);
    // The dashes of a list may be in the same column as its key. Those lines belong to this field.
    while (line && value === undefined && isInKeyColumn(line) && opensListItem()) {
      line = outerLine.exec(text);
    }
    if (line && !isInKeyColumn(line)) return undefined;
    fields.set(key, { value, below: text.slice(belowStart, line ? line.index + 1 : text.length) });
    keyStart = line ? outerLine.lastIndex - 1 : undefined;
  }
  return fields;
}

function withoutCommentAndPadding(text: string): string {
  return text.replace(/[ \t]#.*/s, '').replace(/^[ \t]+|(?<![ \t])[ \t]*\r?$/g, '');
}
