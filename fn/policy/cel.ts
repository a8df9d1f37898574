/** Writing CEL. */

/** An expression as it is written in a template literal, without that indentation. */
export function cel(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  const lines = String.raw({ raw: parts }, ...values).split('\n');
  const [, ...body] = lines;
  if (body.length === 0) return lines.join('');
  const margin = body[0]?.search(/\S/) ?? 0;
  return `${body.map((line) => line.slice(margin)).join('\n')}\n`;
}

/** Any text as a string literal. Flux would substitute a dollar sign, so that is escaped too. */
export function text(value: string): string {
  if (/^[ -~]*$/.test(value) && !/['\\$]/.test(value)) return `'${value}'`;
  return JSON.stringify(value).replaceAll('$', '\\x24');
}

export function textList(values: readonly string[]): string {
  return `[${values.map(text).join(', ')}]`;
}

/** A script of ours as a raw literal, in which each line reads as it will run. */
export function scriptText(script: string): string {
  if (script.includes('"""')) throw new Error('A script would end its own literal');
  return `r"""${script}"""\n`;
}
