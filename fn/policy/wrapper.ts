/**
 * The wrapper that the policy puts in front of the trainer. Its arguments are five settings, and then the
 * command as Katib's webhook has rewritten it: `sh -c SCRIPT` or `bash -c SCRIPT`.
 */
import { DEFAULT_LOG_FILE } from '../katib/defaults';
import {
  copyOutput,
  defineCheckOutput,
  MARK_END_OF_OUTPUT,
  type OutputCopy,
} from '../scripts/output';
import { DEFINE_CHILDREN_OF } from '../scripts/processes';
import { setStateFilePrefix, stateFile, WRAPPER_TITLE } from '../scripts/protocol';
import {
  askForReport,
  defineFailureFunctions,
  exitUnlessTrained,
  resetAfterRestart,
} from '../scripts/request';
import { ifThen, indented, joinLines, type Lines, section } from '../scripts/shell';
import { awaitTrainer, EXIT_ON_SIGNAL, startTrainer } from '../scripts/supervision';
import { KATIB_MARKER, STATE_FOLDER } from './names';

const OUTPUT: OutputCopy = { pipe: 'output', file: DEFAULT_LOG_FILE };

/** Replaces Katib's redirection in the command, so that the output goes to the wrapper's pipe. */
export const PIPE_REDIRECT = ` 1>${STATE_FOLDER}/.handover.${OUTPUT.pipe} 2>&1 `;

/** Katib's own collector waits this long for a trainer that it has stopped. */
const SECONDS_TO_STOP = 60;

const DEFINE_SIGNAL_COMMANDS: Lines = section(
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

/** Only the running command is stopped. As under stock Katib, the user's script still goes on after it, for example to quit a proxy. */
const STOP_ON_REQUEST: Lines = section(
  'When the stop rules are met, end the command as Katib would. Its script looks for this marker.',
  ifThen('"$has_stop_rules"', [
    '{',
    indented([
      `until [ -e ${stateFile('stop')} ]; do sleep 0.5; done`,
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

export const WRAPPER_SCRIPT = joinLines([
  `# ${WRAPPER_TITLE}: runs the command as Katib's webhook wrote it, which follows this`,
  '# script and five settings, and succeeds only once the collector has stored its metrics.',
  'metrics_folder=$1 message_file=$2 collects_output=$3 has_stop_rules=$4 report_seconds=$5',
  'shift 5',
  setStateFilePrefix(STATE_FOLDER),
  EXIT_ON_SIGNAL,
  defineFailureFunctions('"$message_file"'),
  resetAfterRestart(`"$collects_output" && true >${OUTPUT.file}`),
  defineCheckOutput([OUTPUT], '"$collects_output"'),
  section(
    'Copy the output to the metrics file and this log, through a pipe that reopening cannot truncate.',
    ifThen('"$collects_output"', copyOutput(OUTPUT, 3)),
  ),
  DEFINE_CHILDREN_OF,
  DEFINE_SIGNAL_COMMANDS,
  // With the trap, Katib's shell outlasts the command that it waits for, and starts no other.
  startTrainer(`"$1" -c "${EXIT_ON_SIGNAL}; $3"`, '3>&-'),
  STOP_ON_REQUEST,
  awaitTrainer({
    recordsStop: true,
    forwardSignal: 'kill -$signal $trainer; signal_commands $signal',
  }),
  section(
    'A trial that was stopped early has metrics to report, however its command ended.',
    '"$has_stop_rules" && kill -KILL "$stopper" 2>/dev/null',
    `[ -e ${stateFile('stop')} ] && code=0 told=`,
  ),
  exitUnlessTrained({ isOutputCopied: true }),
  askForReport({
    timeoutSeconds: 'report_seconds',
    preparation: [ifThen('"$collects_output"', MARK_END_OF_OUTPUT)],
    whileWaiting: ['check_output'],
  }),
]);
