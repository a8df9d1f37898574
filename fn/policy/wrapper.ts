/** The policy's wrapper. It runs the command as Katib's webhook has rewritten it. */
import { DEFAULT_LOG_FILE } from '../katib/defaults';
import { type Copy, copyOutput, END_OUTPUT, outputCheck } from '../scripts/output';
import { CHILDREN_OF } from '../scripts/processes';
import { nameStateFiles, state, WRAPPER_TITLE } from '../scripts/protocol';
import { askForReport, exitUnlessTrained, failures, startAfresh } from '../scripts/request';
import { ifThen, indented, type Lines, part, script } from '../scripts/shell';
import { awaitTrainer, EXIT_ON_SIGNAL, startTrainer } from '../scripts/supervision';
import { KATIB_MARKER, STATE_FOLDER } from './places';

const OUTPUT: Copy = { pipe: 'output', file: DEFAULT_LOG_FILE };

/** What takes the place of Katib's redirect. */
export const PIPE_REDIRECT = ` 1>${STATE_FOLDER}/.handover.${OUTPUT.pipe} 2>&1 `;

/** Katib's own collector waits this long for a trainer that it has stopped. */
const SECONDS_TO_STOP = 60;

const SIGNALLING: Lines = part(
  "Katib's shell passes no signal on. signal_commands SIGNAL sends one to whatever that shell is",
  '# running, and fails if there is nothing, or if a command has taken the place of that shell.',
  'signal_commands() {',
  indented([
    `case $(cat "/proc/$trainer/cmdline") in *'${KATIB_MARKER}'*) ;; *) return 1 ;; esac`,
    'child=',
    'for child in $(children_of "$trainer"); do kill -"$1" "$child"; done',
    '[ -n "$child" ]',
  ]),
  '} 2>/dev/null',
);

/** Whatever the script does after its command, such as quitting a proxy, it still does, as under Katib. */
const STOP_ON_REQUEST: Lines = part(
  'When the stop rules are met, end the command as Katib would. Its script looks for this marker.',
  ifThen('"$has_stop_rules"', [
    '{',
    indented([
      `until [ -e ${state('stop')} ]; do sleep 0.5; done`,
      'echo early-stopped >"$metrics_folder/$trainer.pid"',
      'signal_commands TERM || kill "$trainer"',
      `sleep ${SECONDS_TO_STOP}`,
      'kill -STOP "$trainer" # So that it starts no further command.',
      'signal_commands KILL',
      'kill -KILL "$trainer"',
    ]),
    '} >/dev/null 2>&1 3>&- &',
    'stopper=$!',
  ]),
);

export const WRAPPER_SCRIPT = script([
  `# ${WRAPPER_TITLE}: runs the command as Katib's webhook wrote it, which follows this`,
  '# script and five settings, and succeeds only once the collector has stored its metrics.',
  'metrics_folder=$1 message_file=$2 collects_output=$3 has_stop_rules=$4 report_seconds=$5',
  'shift 5',
  nameStateFiles(STATE_FOLDER),
  EXIT_ON_SIGNAL,
  failures('"$message_file"'),
  startAfresh(`"$collects_output" && true >${OUTPUT.file}`),
  outputCheck([OUTPUT], '"$collects_output"'),
  part(
    'Copy the output to the metrics file and this log, through a pipe that reopening cannot truncate.',
    ifThen('"$collects_output"', copyOutput(OUTPUT, 3)),
  ),
  CHILDREN_OF,
  SIGNALLING,
  // With the trap, Katib's shell outlasts the command that it waits for, and starts no other.
  startTrainer(`"$1" -c "${EXIT_ON_SIGNAL}; $3"`, '3>&-'),
  STOP_ON_REQUEST,
  awaitTrainer({ notesStop: true, passOn: 'kill -$signal $trainer; signal_commands $signal' }),
  part(
    'A trial that was stopped early has metrics to report, however its command ended.',
    '"$has_stop_rules" && kill -KILL "$stopper" 2>/dev/null',
    `[ -e ${state('stop')} ] && code=0 told=`,
  ),
  exitUnlessTrained(true),
  askForReport({
    timeoutSeconds: 'report_seconds',
    preparation: [ifThen('"$collects_output"', END_OUTPUT)],
    whileWaiting: ['check_output'],
  }),
]);
