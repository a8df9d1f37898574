/** `$0` of every generated script. It shows in `ps`, and marks a command as ours. */
export const SCRIPT_NAME = 'katib_hydrate';

export type Lines = readonly (string | false | undefined | Lines)[];

/** Lines as a script. Anything falsy is left out, so that a line can be conditional. */
export function script(lines: Lines): string {
  return lines
    .map((line) => (typeof line === 'string' ? `${line}\n` : line ? script(line) : ''))
    .join('');
}

export function indented(lines: Lines): Lines {
  return lines.map((line) => (typeof line === 'string' ? `  ${line}` : line && indented(line)));
}

/** Any text as one shell word. */
export function quoted(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function say(message: string): string {
  return `echo ${quoted(`katib-hydrate: ${message}`)}`;
}

/** Polls a condition once a second, and runs `giveUp` after `seconds` or when `unless` holds. */
export function waitUntil(
  condition: string,
  seconds: number,
  giveUp: Lines,
  unless?: string,
): Lines {
  return [
    `kh_left=${seconds}`,
    `until ${condition}; do`,
    `  if ${unless ? `${unless} || ` : ''}[ "$kh_left" = 0 ]; then`,
    indented(indented(giveUp)),
    '  fi',
    '  kh_left=$((kh_left - 1))',
    '  sleep 1',
    'done',
  ];
}
