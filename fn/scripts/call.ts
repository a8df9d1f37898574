/** How the wrapper calls the user's command, which follows the script as its arguments. */
import type { Invocation } from '../katib/command/invocation';
import type { Handover, ProxySteps } from '../plan/plan';
import { proxyLines } from './proxy';
import { indented, type Lines, quoted, script, SCRIPT_NAME } from './shell';

/** The first process of a container ignores a signal that it does not handle. */
export const EXIT_ON_SIGNAL = `trap 'exit 143' TERM INT`;

/** The command as it is to be invoked. A joined script can have more text appended. */
export function callOf(invocation: Invocation, appended = ''): string {
  if (invocation.kind === 'exact') return '"$@"';
  if (invocation.kind === 'words') return 'sh -c "exec $*"';
  return `${invocation.ownShell ?? 'sh'} -c "$*${appended}"`;
}

/** Drops the `sh -c` that a joined command starts with, since the call supplies it. */
export function dropOwnShell(invocation: Invocation): string | false {
  return invocation.kind === 'script' && invocation.ownShell !== undefined && 'shift 2';
}

/** Deletes what a failed attempt wrote, since Katib would take the best value of both. */
export function clearMetrics({ format, path }: Handover): string {
  return format === 'events'
    ? `find ${quoted(path)} -name '*tfevents*' -type f -exec rm -f {} + 2>/dev/null`
    : `rm -f ${quoted(path)}`;
}

/**
 * For a command that Katib's webhook may rewrite. It then appends the remaining items to the script
 * as text, where the first of them, SCRIPT_NAME, calls the function of that name. In pods that it
 * leaves alone they arrive as arguments, which `otherwise` runs. `viaEnvironment` says that some
 * are references to variables.
 */
export function rewritable(
  invocation: Invocation,
  proxy: ProxySteps,
  viaEnvironment: boolean,
  otherwise: Lines,
): string {
  // Katib's shell has split the words by the time that the function gets them.
  const run =
    invocation.kind === 'script'
      ? [dropOwnShell(invocation), callOf(invocation)].filter(Boolean).join('; ')
      : '"$@"';
  return script([
    `[ $# = 0 ] || ${EXIT_ON_SIGNAL}`,
    proxyLines(proxy),
    `${SCRIPT_NAME}() { ${run}; }`,
    'if [ $# != 0 ]; then # Katib has not rewritten this command.',
    indented([viaEnvironment && 'eval "set -- $*"', otherwise]),
    'fi',
  ]);
}
