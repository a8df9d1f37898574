/** Shell that copies the trainer's output to the metrics file, and that tells when all of the output has arrived there. */
import { readOwnPid } from './processes';
import { stateFile } from './protocol';
import { type Lines, section, withRedirection } from './shell';
import { SIGNALS } from './supervision';

export interface OutputCopy {
  /** The name of the state file that is the named pipe. */
  pipe: string;
  /** The file that gets all that is written to the pipe, as a shell word. */
  file: string;
}

/** Names the shell variable that holds the pid of the `cat` that writes the file. */
const copierVariable = ({ pipe }: OutputCopy) => `${pipe}_copier`;

/**
 * Opens a named pipe as `descriptor`, and copies all that is written there to the file and to stdout.
 * `redirection` sends the second copy somewhere other than stdout.
 *
 * `cat` writes the file because it exits when a write fails, whereas busybox's `tee` drops the lines and
 * goes on. When `cat` exits, `tee` exits too, and the wrapper gets SIGPIPE. Without that signal, a trainer
 * that opened the pipe again would wait for a reader for ever.
 *
 * No background job that can end may be running when these lines run. Opening the pipe waits for `tee`,
 * and if a child exits meanwhile, busybox's shell fails with "Interrupted system call".
 */
export function copyOutput(copy: OutputCopy, descriptor: number, redirection = ''): Lines {
  const pipe = stateFile(copy.pipe);
  const branch = stateFile(`${copy.pipe}-copy`);
  const tee = withRedirection(`tee ${branch} <${pipe}`, redirection);
  return [
    `{ mkfifo ${pipe} ${branch} && true >${copy.file}; } || cannot_write`,
    `{ (trap '' ${SIGNALS}; exec cat <${branch}) & } >>${copy.file}`,
    `${copierVariable(copy)}=$!`,
    `(trap '' ${SIGNALS}; ${tee}; kill -PIPE "$wrapper_pid" 2>/dev/null) &`,
    `exec ${descriptor}>${pipe}`,
  ];
}

/**
 * Defines `check_output`, which fails the trial if output is being lost. These lines must come before those
 * of `copyOutput`. If only the running pod knows whether output is copied, `condition` is the shell test for that.
 */
export function defineCheckOutput(copies: readonly OutputCopy[], condition?: string): Lines {
  return section(
    'Fail at once if some of the output cannot reach its file.',
    "lost_output() { not_stored 'some output was lost: its file was removed, or its volume is full'; }",
    'check_output() {',
    condition && `  ${condition} || return 0`,
    copies.map(
      (copy) => `  [ ${copy.file} -ef "/proc/$${copierVariable(copy)}/fd/1" ] || lost_output`,
    ),
    '}',
    'trap lost_output PIPE',
    readOwnPid('wrapper_pid'),
  );
}

/** A child of the trainer may outlive it and hold the pipe open. So a line that no trainer can guess marks the end of the output. */
export const MARK_END_OF_OUTPUT: Lines = [
  'last_line="katib-hydrate: training has ended ($(cat /proc/sys/kernel/random/uuid))"',
  `echo "$last_line" >${stateFile('last')} || cannot_write`,
  `(printf '\\n%s\\n' "$last_line" >&3)`,
];

/**
 * Gives the shell test for whether a file has that last line. A file that cannot be read passes the test,
 * so that Katib's collector runs and says what is wrong.
 */
export function hasEndOfOutput(file: string): string {
  return `[ ! -r ${file} ] || grep -qsFf ${stateFile('last')} ${file}`;
}

/** Defines `show_output`, for the collector. A restarted wrapper removes `shown`, and `show_output` then starts again from the top of the file. */
export function defineShowOutput(file: string): Lines {
  return section(
    "show_output prints the trainer's new output here, where Katib's UI and SDKs look for it.",
    'show_output() {',
    `  [ -r ${file} ] || return`,
    `  [ -e ${stateFile('shown')} ] || { true >${stateFile('shown')}; exec 3<${file}; }`,
    '  cat <&3',
    '}',
    `rm -f ${stateFile('shown')}`,
  );
}
