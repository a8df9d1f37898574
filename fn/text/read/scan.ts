/** Reads the keys of plain block YAML without parsing it, which is what makes large inputs cheap. */
import { memoize } from '../memoize';
import { isPlainWord } from '../scalars';

const FIRST_CONTENT = /^(?:(?:---(?=\s))?[ \t]*(?:#[^\n]*|\r)?\n){0,200}( *)(- +)?(?=[A-Za-z])/;
const PLAIN_PAIR = /([A-Za-z][\w-]*):([ \t][^\n]*|\r)?(?:\n|$)/y;
/** Values that are whole on their line, or that open a block scalar. */
const SELF_CONTAINED = /^(?:[\w./-]+(?::[\w./-]+)*|"[^"\\]*"|'[^']*'|\{\}|\[\]|[|>][-+]?)$/;
/** No object has so many, and a parse is held to limits. */
const MOST_FIELDS = 10_000;

export interface Field {
  value: string | undefined;
  /** The lines below the key's own. */
  below: string;
}

/** Whether a field's value is a plain string on its key's line. */
export function isOneWord({ value = '', below }: Field): boolean {
  return isPlainWord(value) && !/^[ \t]*[^\s#]/m.test(below);
}

/** Finds the lines that are indented no further than `column`, comments aside. */
const linePattern = memoize((column: number) => new RegExp(`\n {0,${column}}[^ \r\n#]`, 'g'));

/** A map's fields. Undefined means that it takes a parser to be sure. With `inList`, the text is a list of one map. */
export function scanMap(text: string, inList: boolean): Map<string, Field> | undefined {
  const first = FIRST_CONTENT.exec(text);
  if (!first || inList !== (first[2] !== undefined)) return undefined;
  const column = (first[1] ?? '').length + (first[2] ?? '').length;
  const lines = linePattern(column);
  const fields = new Map<string, Field>();
  for (let start: number | undefined = first[0].length; start !== undefined;) {
    PLAIN_PAIR.lastIndex = start;
    const [, key, rest = ''] = PLAIN_PAIR.exec(text) ?? [];
    const value =
      rest.replace(/[ \t]#.*/s, '').replace(/^[ \t]+|(?<![ \t])[ \t]*\r?$/g, '') || undefined;
    if (
      key === undefined ||
      fields.has(key) ||
      fields.size === MOST_FIELDS ||
      (value !== undefined && !SELF_CONTAINED.test(value))
    )
      return undefined;
    const below = PLAIN_PAIR.lastIndex;
    lines.lastIndex = below - 1;
    let line = lines.exec(text);
    // A list may stand in the same column as its key.
    while (
      line?.[0].length === column + 2 &&
      value === undefined &&
      /^-\s/.test(text.slice(lines.lastIndex - 1, lines.lastIndex + 1))
    ) {
      line = lines.exec(text);
    }
    if (line && line[0].length !== column + 2) return undefined;
    fields.set(key, { value, below: text.slice(below, line ? line.index + 1 : text.length) });
    start = line ? lines.lastIndex - 1 : undefined;
  }
  return fields;
}
