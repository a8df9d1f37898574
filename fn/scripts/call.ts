/** Shell with which a wrapper runs the user's command. The command's items are the wrapper's arguments. */
import type { Invocation } from '../katib/command/invocation';
import type { WrapperPlan } from '../plan/plan';
import { readOwnPid } from './processes';
import { quotedFolder } from './protocol';
import { type Lines, quoted, section } from './shell';
import { awaitTrainer, startTrainer } from './supervision';

/**
 * Gives the shell command that runs the user's command: either with each item as one argument, or with
 * the items joined for a shell, as Katib does. `appended` goes at the end of a joined script.
 */
export function invokeCommand(
  invocation: Invocation,
  { restoredVariables }: WrapperPlan,
  appended = '',
): string {
  // dash and busybox drop variables with names such as `a.b`, so `env` sets them again from their copies.
  const assignments = restoredVariables
    .map(({ name, variable }) => `${quoted(name)}="$${variable}" `)
    .join('');
  const env = assignments === '' ? '' : `env ${assignments}`;
  if (invocation.kind === 'exact') return `${env}"$@"`;
  if (invocation.kind === 'words') return `${env}sh -c "exec $*"`;
  return `${env}${invocation.ownShell ?? 'sh'} -c "$*${appended}"`;
}

/** Drops the `sh -c` or `bash -c` that a joined command starts with, because `invokeCommand` writes that itself. */
export function dropOwnShell(invocation: Invocation): string | false {
  const hasOwnShell = invocation.kind === 'script' && invocation.ownShell !== undefined;
  return hasOwnShell && 'shift 2';
}

/** Runs a command to its end, and exits with its code, without asking for a report. */
export function runAndExit(command: string, { markerFolders }: WrapperPlan): Lines {
  return [
    startTrainer(command),
    awaitTrainer({ recordsStop: false }),
    markerFolders.length > 0 &&
      section(
        'A Custom collector takes this shell for the trainer, and looks for the marker under its pid.',
        readOwnPid('own'),
        markerFolders
          .map(quotedFolder)
          .map((folder) => `cp ${folder}/"$trainer".pid ${folder}/"$own".pid 2>/dev/null`),
      ),
    'exit "$code"',
  ];
}
