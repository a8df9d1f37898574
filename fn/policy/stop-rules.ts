/**
 * Shell for early stopping under the policy. When the stop rules are met, stock Katib's collector kills the
 * trainer and reports in the background, and may exit before that report is done. Here the collector never
 * sees the trainer. It is shown a decoy process instead, and is run twice:
 *
 * 1. During training, with no database. When it kills the decoy the rules are met, and the script asks the
 *    wrapper to stop the real trainer.
 * 2. After the trainer has stopped, with a rule that is always met, to store the metrics and to mark the
 *    Trial as stopped early.
 */
import { NUMBERS_ONLY_FILTER } from '../katib/collector';
import { readOwnPid } from '../scripts/processes';
import { stateFile, touchStateFile } from '../scripts/protocol';
import { SLEEP_BETWEEN_POLLS } from '../scripts/report';
import { echoMessage, ifThen, indented, type Lines, quoted, section } from '../scripts/shell';
import { METRICS_FOLDER_ENV, METRICS_PATH_ENV, PROCESS_FOLDER } from './names';

export const SET_FILTER: Lines = [
  "# Katib's default filter stores nan as an empty value, on which a search stalls. A later -f beats this one.",
  `filter=${quoted(NUMBERS_ONLY_FILTER)}`,
];
export const RUN_FILE_COLLECTOR = `HOST_PROC=${PROCESS_FOLDER} ./file-metricscollector -f "$filter" "$@" -w=false`;

/** This matches a whole line of klog's, because the collector also logs what the trainer printed. */
const IS_TRIAL_MARKED = `grep -q '^I[^]]*] Trial status is successfully updated$' ${stateFile('log')}`;
const IS_WATCHER_RUNNING = 'kill -0 "$watcher" 2>/dev/null';

const DEFINE_DECOY: Lines = [
  section(
    "beside_decoy FLAG... starts Katib's collector, and shows it a shell with one child. It takes",
    '# those for the trainer: when the rules are met, it leaves a marker and ends the child.',
    'beside_decoy() {',
    indented([
      'end_decoy',
      '(',
      indented([
        'sleep 2147483647 &',
        readOwnPid('own'),
        `ln -s "/proc/$!" "${PROCESS_FOLDER}/$!"`,
        `ln -s /proc/1 "${PROCESS_FOLDER}/$own"`,
        'wait',
        `rm "${PROCESS_FOLDER}/$own"`,
      ]),
      ') >/dev/null 2>&1 &',
      'decoy=$!',
      `until [ -e "${PROCESS_FOLDER}/$decoy" ]; do sleep 0.1; done`,
      `${RUN_FILE_COLLECTOR} &`,
      'watcher=$!',
    ]),
    '}',
  ),
  'end_decoy() {',
  indented([
    '[ -z "$decoy" ] || { kill -KILL "$watcher" "$decoy"; wait "$watcher" "$decoy"; } 2>/dev/null',
    `rm -f ${PROCESS_FOLDER}/[0-9]*`,
    'decoy=',
  ]),
  '}',
];

/** A restarted wrapper removes the state file `watched`. The rules then count the trainer's steps from the first again. */
const DEFINE_APPLY_RULES: Lines = section(
  'apply_rules FLAG... asks the wrapper to stop once the rules are met. This run has no database.',
  'apply_rules() {',
  indented([
    ifThen(`[ ! -e ${stateFile('watched')} ] && [ -e "$${METRICS_PATH_ENV}" ]`, [
      touchStateFile('watched'),
      'beside_decoy "$@" -s-db=unix:/dev/null 2>/dev/null',
    ]),
    '[ -n "$decoy" ] || return',
    `if [ -e "$${METRICS_FOLDER_ENV}/$decoy.pid" ]; then`,
    indented([echoMessage('the stop rules are met'), touchStateFile('stop'), 'end_decoy']),
    `elif ! ${IS_WATCHER_RUNNING}; then`,
    indented([
      echoMessage('the stop rules no longer apply, perhaps because a metric was no number'),
      'end_decoy',
    ]),
    'fi',
  ]),
  '}',
  `rm -f ${stateFile('watched')}`,
);

const DEFINE_REPORT_STOP: Lines = section(
  'report_stop FLAG... stores the metrics, and marks the Trial as stopped. Its one rule is met by',
  "# any value. Katib's collector does not end after that, so its log has to tell.",
  'report_stop() {',
  indented([
    `metric=$(printf %s "$2" | cut -d ';' -f 1)`,
    'while [ "$1" = -stop-rule ]; do shift 2; done',
    'beside_decoy "$@" -stop-rule "$metric;Inf;less;0"',
    `while ${IS_WATCHER_RUNNING} && ! ${IS_TRIAL_MARKED}; do ${SLEEP_BETWEEN_POLLS}; done`,
    'end_decoy',
    IS_TRIAL_MARKED,
  ]),
  '}',
);

export const STOP_RULES: Lines = [DEFINE_DECOY, DEFINE_APPLY_RULES, DEFINE_REPORT_STOP];
