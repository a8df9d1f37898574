/**
 * Shell for the wrapper's side of a report, shared by templates and the admission policy. The wrapper asks
 * for the report, and succeeds or fails by the answer. report.ts has the collector's side.
 */
import { NOT_STORED_EXIT_CODE, NOT_STORED_MESSAGE, stateFile, touchStateFile } from './protocol';
import { ifThen, indented, type Lines, section } from './shell';
import { EXIT_ON_SIGNAL } from './supervision';

/** Defines `not_stored` and `cannot_write`. `messageFile` is the path of the termination message, as a shell word. */
export function defineFailureFunctions(messageFile: string): Lines {
  return section(
    'not_stored WHY fails the trial, and gives the cause in the log and the termination message.',
    'not_stored() {',
    `  printf '${NOT_STORED_MESSAGE}: %s\\n' "$1" | tee ${messageFile}`,
    `  ${touchStateFile('failed')}`,
    `  exit $((code == 0 ? ${NOT_STORED_EXIT_CODE} : code))`,
    '}',
    'cannot_write() { not_stored "cannot write $handover.*; its volume may be full"; }',
  );
}

/** Clears what an earlier run in this pod left. `emptyMetricsFile` is the line to add if the output is what is collected. */
export function resetAfterRestart(emptyMetricsFile: string | false): Lines {
  return section(
    'After a restart, train again unless the metrics are already stored.',
    `[ -e ${stateFile('reported')} ] && exit 0`,
    // Empty the file first. Once the state files are gone, the collector reads it from the top again.
    emptyMetricsFile,
    'rm -f "$handover".*',
  );
}

/** Follows `awaitTrainer`, which sets `code` and `told`. */
export function exitUnlessTrained({ isOutputCopied }: { isOutputCopied: boolean }): Lines {
  return section(
    'A command that failed, or was told to stop, has nothing to report.',
    '[ "$code" = 0 ] && [ -n "$told" ] && code=143',
    isOutputCopied && 'check_output',
    ifThen('[ "$code" != 0 ]', [
      isOutputCopied && 'sleep 1 # Lets its last words reach the log.',
      touchStateFile('failed'),
      'exit "$code"',
    ]),
  );
}

interface ReportRequest {
  /** A number, or the name of a shell variable. */
  timeoutSeconds: number | string;
  /** Lines that must run before the collector is asked. */
  preparation: Lines;
  /** Lines that end the wait if no report can come. */
  whileWaiting: Lines;
}

export function askForReport({ timeoutSeconds, preparation, whileWaiting }: ReportRequest): Lines {
  const timeoutInMessage =
    typeof timeoutSeconds === 'number' ? timeoutSeconds : `$${timeoutSeconds}`;
  return section(
    'Ask the collector to report, and succeed only once it has.',
    EXIT_ON_SIGNAL,
    preparation,
    `${touchStateFile('trained')} || cannot_write`,
    `deadline=$(($(date +%s) + ${timeoutSeconds}))`,
    `while [ -e ${stateFile('trained')} ] && [ "$(date +%s)" -le "$deadline" ]; do`,
    indented([whileWaiting, 'sleep 0.1']),
    'done',
    `[ -e ${stateFile('reported')} ] && exit 0`,
    `why=$(cat ${stateFile('error')} 2>/dev/null)`,
    `[ -n "$why" ] || why="no answer from the collector in ${timeoutInMessage} s"`,
    'not_stored "$why"',
  );
}
