/** Shell that takes the trainer's output to the metrics file, and knows when all of it is there. */
import { readOwnPid } from './processes';
import { state } from './protocol';
import { type Lines, part } from './shell';
import { SIGNALS } from './supervision';

/** A pipe, and the file that gets what is written to it, as a shell word. */
export interface Copy {
  pipe: string;
  file: string;
}

const copierOf = ({ pipe }: Copy) => `${pipe}_copier`;

/**
 * Copies a pipe to its file and to stdout, and opens it as `descriptor`. `cat` writes the file because
 * it ends when a write fails, where busybox's `tee` drops the lines and goes on. `tee` then ends too,
 * and tells the wrapper: a trainer that opened the pipe anew would wait for a reader for ever.
 */
export function copyOutput(copy: Copy, descriptor: number, onward = ''): Lines {
  const pipe = state(copy.pipe);
  const branch = state(`${copy.pipe}-copy`);
  const tee = `tee ${branch} <${pipe}${onward && ` ${onward}`}`;
  return [
    `{ mkfifo ${pipe} ${branch} && true >${copy.file}; } || cannot_write`,
    `{ (trap '' ${SIGNALS}; exec cat <${branch}) & } >>${copy.file}`,
    `${copierOf(copy)}=$!`,
    `(trap '' ${SIGNALS}; ${tee}; kill -PIPE "$wrapper_pid" 2>/dev/null) &`,
    `exec ${descriptor}>${pipe}`,
  ];
}

/**
 * Defines `check_output`, and has to come before the copies. `condition` says whether there are any,
 * where only the run shows that.
 */
export function outputCheck(copies: readonly Copy[], condition?: string): Lines {
  return part(
    'Fail at once if some of the output cannot reach its file.',
    "lost_output() { not_stored 'some output was lost: its file was removed, or its volume is full'; }",
    'check_output() {',
    condition && `  ${condition} || return 0`,
    copies.map((copy) => `  [ ${copy.file} -ef "/proc/$${copierOf(copy)}/fd/1" ] || lost_output`),
    '}',
    'trap lost_output PIPE',
    readOwnPid('wrapper_pid'),
  );
}

/** A stray child may hold the pipe open, so a line that no trainer can guess marks the end. */
export const END_OUTPUT: Lines = [
  'last_line="katib-hydrate: training has ended ($(cat /proc/sys/kernel/random/uuid))"',
  `echo "$last_line" >${state('last')} || cannot_write`,
  `(printf '\\n%s\\n' "$last_line" >&3)`,
];

/** A condition. A file that cannot be read counts as whole, so that Katib's collector says what is wrong. */
export function isWhole(file: string): string {
  return `[ ! -r ${file} ] || grep -qsFf ${state('last')} ${file}`;
}

/** Defines `show_output`, for the collector. A new run of the wrapper removes `shown`, and so rewinds it. */
export function showOutput(file: string): Lines {
  return part(
    "show_output prints the trainer's new output here, where Katib's UI and SDKs look for it.",
    'show_output() {',
    `  [ -r ${file} ] || return`,
    `  [ -e ${state('shown')} ] || { true >${state('shown')}; exec 3<${file}; }`,
    '  cat <&3',
    '}',
    `rm -f ${state('shown')}`,
  );
}
