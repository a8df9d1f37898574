/** How a wrapper runs the user's command, which follows the script as its arguments. */
import type { Invocation } from '../katib/command/invocation';
import type { WrapperPlan } from '../plan/plan';
import { within } from './protocol';
import { indented, type Lines, part, quoted } from './shell';

/** The first process of a container ignores a signal that it does not handle. */
export const EXIT_ON_SIGNAL = `trap 'exit 143' TERM INT`;

/** The command as it is to be invoked. A joined script can have more text appended. */
export function callOf(invocation: Invocation, { restored }: WrapperPlan, appended = ''): string {
  const variables = restored.map(({ name, holder }) => `${quoted(name)}="$${holder}" `).join('');
  const start = variables && `env ${variables}`;
  if (invocation.kind === 'exact') return `${start}"$@"`;
  if (invocation.kind === 'words') return `${start}sh -c "exec $*"`;
  return `${start}${invocation.ownShell ?? 'sh'} -c "$*${appended}"`;
}

/** Drops the `sh -c` that a joined command starts with, since the call supplies it. */
export function dropOwnShell(invocation: Invocation): string | false {
  return invocation.kind === 'script' && invocation.ownShell !== undefined && 'shift 2';
}

/**
 * Leaves the exit code in `code`, and sets `stopped` if the pod was told to stop. The variables are
 * set once the trainer has started, where they cannot change its environment.
 */
export function supervised(command: string, notesStop: boolean): Lines {
  return [
    `${command} &`,
    'trainer=$!',
    notesStop && 'stopped=',
    // A shell starts its background commands with SIGINT ignored.
    `trap 'waiting=1${notesStop ? ' stopped=1' : ''}; kill $trainer' TERM INT`,
    'for signal in HUP QUIT USR1 USR2; do',
    '  trap "waiting=1; kill -$signal $trainer" $signal',
    'done',
    'waiting=1',
    'while [ -n "$waiting" ]; do # A signal ends the wait early.',
    indented(['waiting=', 'wait "$trainer"', 'code=$?']),
    'done',
  ];
}

/** Runs a command to its end, and exits with its code. */
export function plainRun(command: string, { markerFolders }: WrapperPlan): Lines {
  return [
    supervised(command, false),
    markerFolders.length > 0 &&
      part(
        'A Custom collector takes this shell for the trainer, and looks for the marker under its pid.',
        'read -r own _ </proc/self/stat',
        markerFolders.map(
          (folder) =>
            `cp ${within(folder, '"$trainer".pid')} ${within(folder, '"$own".pid')} 2>/dev/null`,
        ),
      ),
    'exit "$code"',
  ];
}
