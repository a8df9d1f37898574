/** The wrapper's side of the handover: it asks for the report, and ends as the answer says. */
import { leaveWord, NOT_STORED, NOT_STORED_CODE, state } from './protocol';
import { ifThen, indented, type Lines, part } from './shell';
import { EXIT_ON_SIGNAL } from './supervision';

/** Defines `not_stored` and `cannot_write`. `messageFile` is a shell word. */
export function failures(messageFile: string): Lines {
  return part(
    'not_stored WHY fails the trial, and gives the cause in the log and the termination message.',
    'not_stored() {',
    `  printf '${NOT_STORED}: %s\\n' "$1" | tee ${messageFile}`,
    `  ${leaveWord('failed')}`,
    `  exit $((code == 0 ? ${NOT_STORED_CODE} : code))`,
    '}',
    'cannot_write() { not_stored "cannot write $handover.*; its volume may be full"; }',
  );
}

/** `emptyOutput` is the line that empties the metrics file, if the output is what is collected. */
export function startAfresh(emptyOutput: string | false): Lines {
  return part(
    'After a restart, train again unless the metrics are already stored.',
    `[ -e ${state('reported')} ] && exit 0`,
    // The collector rewinds once the state is gone, and must not find the last run's output then.
    emptyOutput,
    'rm -f "$handover".*',
  );
}

export function exitUnlessTrained(isOutputCopied: boolean): Lines {
  return part(
    'A command that failed, or was told to stop, has nothing to report.',
    '[ "$code" = 0 ] && [ -n "$told" ] && code=143',
    isOutputCopied && 'check_output',
    ifThen('[ "$code" != 0 ]', [
      isOutputCopied && 'sleep 1 # Lets its last words reach the log.',
      leaveWord('failed'),
      'exit "$code"',
    ]),
  );
}

interface Request {
  /** A number, or the name of a variable. */
  timeoutSeconds: number | string;
  /** What has to be in place before the collector starts. */
  preparation: Lines;
  /** Lines that end the wait if no report can come. */
  whileWaiting: Lines;
}

export function askForReport({ timeoutSeconds, preparation, whileWaiting }: Request): Lines {
  const shown = typeof timeoutSeconds === 'number' ? timeoutSeconds : `$${timeoutSeconds}`;
  return part(
    'Ask the collector to report, and succeed only once it has.',
    EXIT_ON_SIGNAL,
    preparation,
    `${leaveWord('trained')} || cannot_write`,
    `deadline=$(($(date +%s) + ${timeoutSeconds}))`,
    `while [ -e ${state('trained')} ] && [ "$(date +%s)" -le "$deadline" ]; do`,
    indented([whileWaiting, 'sleep 0.1']),
    'done',
    `[ -e ${state('reported')} ] && exit 0`,
    `why=$(cat ${state('error')} 2>/dev/null)`,
    `[ -n "$why" ] || why="no answer from the collector in ${shown} s"`,
    'not_stored "$why"',
  );
}
