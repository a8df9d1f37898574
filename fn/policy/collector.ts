/** The policy's loops around Katib's two collectors, whose flags follow the script as its arguments. */
import { isWhole, showOutput } from '../scripts/output';
import { CHILDREN_OF } from '../scripts/processes';
import { COLLECTOR_TITLE, markCompleted, nameStateFiles, state } from '../scripts/protocol';
import {
  afterFailure,
  ANSWER_STORED,
  leaveIfAlone,
  LOAD_TENSORFLOW,
  madeUpProcess,
  POLL,
} from '../scripts/report';
import { ifThen, indented, type Lines, part, script } from '../scripts/shell';
import { MAY_LEAVE, METRICS_FOLDER, METRICS_PATH, PROCESS_FOLDER, STATE_FOLDER } from './places';
import { NAME_FILTER, RUN_FILE_COLLECTOR, STOP_RULES } from './stop-rules';

const FILE = `"$${METRICS_PATH}"`;

const START: Lines = [
  `# ${COLLECTOR_TITLE}: once training has ended, runs Katib's collector`,
  '# until the metrics are stored.',
  nameStateFiles(STATE_FOLDER),
];

function onRequest(meanwhile: Lines, attempt: Lines): Lines {
  return [
    CHILDREN_OF,
    part(
      'Wait to be asked for the report.',
      `while ${POLL}; do`,
      indented([
        meanwhile,
        leaveIfAlone(`"$${MAY_LEAVE}"`),
        `[ -e ${state('trained')} ] || continue`,
        attempt,
      ]),
      'done',
    ),
  ];
}

const REPORT: Lines = part(
  'report FLAG... stores the metrics of a trial that ran to its end.',
  'report() {',
  indented([
    'while [ "$1" != -t ]; do shift; done # Leave out the stop rules.',
    madeUpProcess(PROCESS_FOLDER),
    markCompleted(`"$${METRICS_FOLDER}"`),
    RUN_FILE_COLLECTOR,
  ]),
  '}',
);

/** Its arguments are the flags of Katib's webhook, with those for early stopping moved to the front. */
export const FILE_COLLECTOR_SCRIPT = script([
  START,
  `trap 'show_output; exit 0' TERM`,
  NAME_FILTER,
  showOutput(FILE),
  REPORT,
  STOP_RULES,
  onRequest(
    ['show_output', '[ "$1" = -stop-rule ] && apply_rules "$@"'],
    [
      `[ ! -e ${state('last')} ] || ${isWhole(FILE)} || continue`,
      'show_output',
      'end_decoy',
      `if [ -e ${state('stop')} ]; then how=report_stop; else how=report; fi`,
      ifThen(`"$how" "$@" 2>${state('log')}`, ANSWER_STORED),
      afterFailure(),
    ],
  ),
]);

/** Its arguments are the program and its flags. */
export const EVENTS_COLLECTOR_SCRIPT = script([
  START,
  `trap 'exit 0' TERM`,
  `export TMPDIR=${STATE_FOLDER} # TensorFlow needs one, and the root may be read-only.`,
  LOAD_TENSORFLOW,
  onRequest([], [ifThen('wait $!', ANSWER_STORED), afterFailure(), LOAD_TENSORFLOW]),
]);
