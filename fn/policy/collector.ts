/**
 * The scripts that the policy puts in front of Katib's file collector and its TensorFlow collector. Each
 * waits until the wrapper asks for the report, and then runs Katib's collector until the metrics are stored.
 */
import { defineShowOutput, hasEndOfOutput } from '../scripts/output';
import { DEFINE_CHILDREN_OF } from '../scripts/processes';
import { COLLECTOR_TITLE, markCompleted, setStateFilePrefix, stateFile } from '../scripts/protocol';
import {
  ANSWER_STORED,
  exitIfAlone,
  handleFailedReport,
  linkMadeUpProcess,
  SLEEP_BETWEEN_POLLS,
  START_TENSORFLOW,
} from '../scripts/report';
import { ifThen, indented, joinLines, type Lines, section } from '../scripts/shell';
import {
  MAY_EXIT_ENV,
  METRICS_FOLDER_ENV,
  METRICS_PATH_ENV,
  PROCESS_FOLDER,
  STATE_FOLDER,
} from './names';
import { RUN_FILE_COLLECTOR, SET_FILTER, STOP_RULES } from './stop-rules';

const METRICS_FILE = `"$${METRICS_PATH_ENV}"`;

const HEADER: Lines = [
  `# ${COLLECTOR_TITLE}: once training has ended, runs Katib's collector`,
  '# until the metrics are stored.',
  setStateFilePrefix(STATE_FOLDER),
];

/** The script's main loop. `onRequest` runs on each poll for as long as the wrapper is asking for the report. */
function buildMainLoop({
  onEachPoll,
  onRequest,
}: Record<'onEachPoll' | 'onRequest', Lines>): Lines {
  return [
    // exitIfAlone calls this shell function.
    DEFINE_CHILDREN_OF,
    section(
      'Wait to be asked for the report.',
      `while ${SLEEP_BETWEEN_POLLS}; do`,
      indented([
        onEachPoll,
        exitIfAlone(`"$${MAY_EXIT_ENV}"`),
        `[ -e ${stateFile('trained')} ] || continue`,
        onRequest,
      ]),
      'done',
    ),
  ];
}

const DEFINE_REPORT: Lines = section(
  'report FLAG... stores the metrics of a trial that ran to its end.',
  'report() {',
  indented([
    'while [ "$1" != -t ]; do shift; done # Leave out the stop rules.',
    linkMadeUpProcess(PROCESS_FOLDER),
    markCompleted(`"$${METRICS_FOLDER_ENV}"`),
    RUN_FILE_COLLECTOR,
  ]),
  '}',
);

/** The script's arguments are the flags that Katib's webhook wrote, with those for early stopping moved to the front. */
export const FILE_COLLECTOR_SCRIPT = joinLines([
  HEADER,
  `trap 'show_output; exit 0' TERM`,
  SET_FILTER,
  defineShowOutput(METRICS_FILE),
  DEFINE_REPORT,
  STOP_RULES,
  buildMainLoop({
    onEachPoll: ['show_output', '[ "$1" = -stop-rule ] && apply_rules "$@"'],
    onRequest: [
      `[ ! -e ${stateFile('last')} ] || ${hasEndOfOutput(METRICS_FILE)} || continue`,
      'show_output',
      'end_decoy',
      `if [ -e ${stateFile('stop')} ]; then how=report_stop; else how=report; fi`,
      ifThen(`"$how" "$@" 2>${stateFile('log')}`, ANSWER_STORED),
      handleFailedReport(),
    ],
  }),
]);

/** The script's arguments are the Python program and its flags. */
export const EVENTS_COLLECTOR_SCRIPT = joinLines([
  HEADER,
  `trap 'exit 0' TERM`,
  `export TMPDIR=${STATE_FOLDER} # TensorFlow needs one, and the root may be read-only.`,
  START_TENSORFLOW,
  buildMainLoop({
    onEachPoll: [],
    onRequest: [ifThen('wait $!', ANSWER_STORED), handleFailedReport(), START_TENSORFLOW],
  }),
]);
