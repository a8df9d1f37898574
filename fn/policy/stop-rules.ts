/**
 * Early stopping. Left alone, Katib's collector ends the trainer, and races its own exit to report
 * that. Here it ends a decoy, twice: once to show that the rules are met, and once more, after the
 * wrapper has stopped the real trainer, to store the metrics and mark the Trial.
 */
import { NUMBERS_ONLY } from '../katib/collector';
import { readOwnPid } from '../scripts/processes';
import { leaveWord, state } from '../scripts/protocol';
import { POLL } from '../scripts/report';
import { ifThen, indented, type Lines, part, quoted, say } from '../scripts/shell';
import { METRICS_FOLDER, METRICS_PATH, PROCESS_FOLDER } from './places';

export const NAME_FILTER: Lines = [
  "# Katib's default filter stores nan as an empty value, on which a search stalls. A later -f beats this one.",
  `filter=${quoted(NUMBERS_ONLY)}`,
];
export const RUN_FILE_COLLECTOR = `HOST_PROC=${PROCESS_FOLDER} ./file-metricscollector -f "$filter" "$@" -w=false`;

/** A whole line of klog's, since the collector also logs what the trainer printed. */
const TRIAL_IS_MARKED = `grep -q '^I[^]]*] Trial status is successfully updated$' ${state('log')}`;
const WATCHER_RUNS = 'kill -0 "$watcher" 2>/dev/null';

const DECOY: Lines = [
  part(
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

/** A new run of the wrapper removes `watched`, and its steps then count from the first again. */
const APPLY_RULES: Lines = part(
  'apply_rules FLAG... asks the wrapper to stop once the rules are met. This run has no database.',
  'apply_rules() {',
  indented([
    ifThen(`[ ! -e ${state('watched')} ] && [ -e "$${METRICS_PATH}" ]`, [
      leaveWord('watched'),
      'beside_decoy "$@" -s-db=unix:/dev/null 2>/dev/null',
    ]),
    '[ -n "$decoy" ] || return',
    `if [ -e "$${METRICS_FOLDER}/$decoy.pid" ]; then`,
    indented([say('the stop rules are met'), leaveWord('stop'), 'end_decoy']),
    `elif ! ${WATCHER_RUNS}; then`,
    indented([
      say('the stop rules no longer apply, perhaps because a metric was no number'),
      'end_decoy',
    ]),
    'fi',
  ]),
  '}',
  `rm -f ${state('watched')}`,
);

const REPORT_STOP: Lines = part(
  'report_stop FLAG... stores the metrics, and marks the Trial as stopped. Its one rule is met by',
  "# any value. Katib's collector does not end after that, so its log has to tell.",
  'report_stop() {',
  indented([
    `metric=$(printf %s "$2" | cut -d ';' -f 1)`,
    'while [ "$1" = -stop-rule ]; do shift 2; done',
    'beside_decoy "$@" -stop-rule "$metric;Inf;less;0"',
    `while ${WATCHER_RUNS} && ! ${TRIAL_IS_MARKED}; do ${POLL}; done`,
    'end_decoy',
    TRIAL_IS_MARKED,
  ]),
  '}',
);

export const STOP_RULES: Lines = [DECOY, APPLY_RULES, REPORT_STOP];
