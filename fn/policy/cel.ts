/** Helpers that write CEL, the expression language of admission policies. */

/**
 * A template tag for a CEL expression. An expression of several lines starts on the line after the
 * backtick, and the indentation of its first line is removed from all of its lines.
 */
export function cel(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  const source = String.raw({ raw: parts }, ...values);
  const [, ...lines] = source.split('\n');
  if (lines.length === 0) return source;
  const indentation = lines[0]?.search(/\S/) ?? 0;
  return `${lines.map((line) => line.slice(indentation)).join('\n')}\n`;
}

/** Quotes any text as a CEL string. Flux would substitute a dollar sign, so that is escaped too. */
export function stringLiteral(value: string): string {
  const isPrintableAscii = /^[ -~]*$/.test(value);
  const needsEscapes = /['\\$]/.test(value);
  if (isPrintableAscii && !needsEscapes) return `'${value}'`;
  return JSON.stringify(value).replaceAll('$', '\\x24');
}

export function stringListLiteral(values: readonly string[]): string {
  return `[${values.map(stringLiteral).join(', ')}]`;
}

/** Quotes a script as a raw CEL string, which has no escapes, so each line reads as it will run. */
export function scriptLiteral(script: string): string {
  if (script.includes('"""')) throw new Error('A script would end its own literal');
  return `r"""${script}"""\n`;
}
