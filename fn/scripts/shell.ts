/**
 * Generated shell holds no `${` and no `$$`: Flux substitutes the first, and both Flux and
 * Kubernetes halve the second.
 */

/** `$0` of every generated script. It shows in `ps`, and marks a command as ours. */
export const SCRIPT_NAME = 'katib_hydrate';

export type Lines = readonly (string | false | undefined | Lines)[];

/** Lines as a script. Anything falsy but an empty line is left out, so that a line can be conditional. */
export function script(lines: Lines): string {
  return lines
    .map((line) => (typeof line === 'string' ? `${line}\n` : line ? script(line) : ''))
    .join('');
}

export function indented(lines: Lines): Lines {
  return lines.map((line) => line && (typeof line === 'string' ? `  ${line}` : indented(line)));
}

/** A part of a script, under a comment that says what it is for. */
export function part(comment: string, ...lines: Lines): Lines {
  return ['', `# ${comment}`, lines];
}

export function ifThen(condition: string, then: Lines, otherwise?: Lines): Lines {
  return [
    `if ${condition}; then`,
    indented(then),
    otherwise && ['else', indented(otherwise)],
    'fi',
  ];
}

/** Any text as one shell word, in which Kubernetes finds no `$(NAME)` or `$$` to expand. */
export function quoted(text: string): string {
  if (/^[\w@%+=:,./-]+$/.test(text)) return text;
  return `'${text.replaceAll("'", `'\\''`).replace(/\$(?=\(|\$(?!\{))/g, () => "$''")}'`;
}

export function say(message: string): string {
  return `echo ${quoted(`katib-hydrate: ${message}`)}`;
}

/** The start of a container's `command`. */
export function commandFor(text: string): string[] {
  return ['sh', '-c', text, SCRIPT_NAME];
}
