/** How a wrapper runs the user's command, which follows the script as its arguments. */
import type { Invocation } from '../katib/command/invocation';
import type { WrapperPlan } from '../plan/plan';
import { readOwnPid } from './processes';
import { folderWord } from './protocol';
import { type Lines, part, quoted } from './shell';
import { awaitTrainer, startTrainer } from './supervision';

/** The command as it is to be invoked. A joined script can have more text appended. */
export function callOf(invocation: Invocation, { restored }: WrapperPlan, appended = ''): string {
  const variables = restored
    .map(({ name, variable }) => `${quoted(name)}="$${variable}" `)
    .join('');
  const start = variables && `env ${variables}`;
  if (invocation.kind === 'exact') return `${start}"$@"`;
  if (invocation.kind === 'words') return `${start}sh -c "exec $*"`;
  return `${start}${invocation.ownShell ?? 'sh'} -c "$*${appended}"`;
}

/** Drops the `sh -c` that a joined command starts with, since the call supplies it. */
export function dropOwnShell(invocation: Invocation): string | false {
  return invocation.kind === 'script' && invocation.ownShell !== undefined && 'shift 2';
}

/** Runs a command to its end, and exits with its code. */
export function plainRun(command: string, { markerFolders }: WrapperPlan): Lines {
  return [
    startTrainer(command),
    awaitTrainer({ notesStop: false }),
    markerFolders.length > 0 &&
      part(
        'A Custom collector takes this shell for the trainer, and looks for the marker under its pid.',
        readOwnPid('own'),
        markerFolders
          .map(folderWord)
          .map((folder) => `cp ${folder}/"$trainer".pid ${folder}/"$own".pid 2>/dev/null`),
      ),
    'exit "$code"',
  ];
}
