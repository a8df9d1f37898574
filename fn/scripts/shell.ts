/**
 * The building blocks of the generated shell scripts. Most functions in this folder return `Lines` of
 * shell, and run nothing themselves. Those scripts and their `#` comments end up in users' pods and lock
 * files, so even a reworded comment gives users a diff.
 *
 * Generated shell must hold no `${` and no `$$`: Flux substitutes the first, and both Flux and
 * Kubernetes turn the second into a single `$`.
 */

/** The `$0` of every generated script. It shows in `ps`, and identifies a command as a generated one. */
export const SCRIPT_NAME = 'katib_hydrate';

/** Lines of shell, nested to any depth. `false` and `undefined` are left out, so `condition && line` is an optional line. */
export type Lines = readonly (string | false | undefined | Lines)[];

/** Joins lines into the text of a script. */
export function joinLines(lines: Lines): string {
  return lines
    .map((line) => {
      if (typeof line === 'string') return `${line}\n`;
      return line ? joinLines(line) : '';
    })
    .join('');
}

export function indented(lines: Lines): Lines {
  return lines.map((line) => {
    // Left-out lines stay left out, and an empty line stays empty.
    if (!line) return line;
    return typeof line === 'string' ? `  ${line}` : indented(line);
  });
}

/** A section of a script: an empty line, a comment that says what the section is for, and its lines. */
export function section(comment: string, ...lines: Lines): Lines {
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

/** Quotes any text as one shell word, in which Kubernetes finds no `$(NAME)` or `$$` to expand. */
export function quoted(text: string): string {
  if (/^[\w@%+=:,./-]+$/.test(text)) return text;
  const escaped = text.replaceAll("'", `'\\''`);
  // An empty pair of quotes splits `$(` and `$$`. `$${` stays whole, because it is Flux's escape for `${`.
  const unexpandable = escaped.replace(/\$(?=\(|\$(?!\{))/g, () => "$''");
  return `'${unexpandable}'`;
}

/** Appends redirections, which may be empty, to a command. */
export function withRedirection(command: string, redirection: string): string {
  return redirection === '' ? command : `${command} ${redirection}`;
}

export function echoMessage(message: string): string {
  return `echo ${quoted(`katib-hydrate: ${message}`)}`;
}

/** Gives the start of a container's `command`. The items that follow become the script's arguments. */
export function shellCommand(script: string): string[] {
  return ['sh', '-c', script, SCRIPT_NAME];
}
