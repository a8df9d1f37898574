/** A template's loop around a stock collector, which follows the script as its arguments. */
import { PROCESS_FOLDER } from '../plan/collector/volumes';
import type { CollectorPlan, Handover } from '../plan/plan';
import type { JsonMap } from '../text/json';
import { memoizeByValue } from '../text/memoize';
import { isWhole, showOutput } from './output';
import { CHILDREN_OF, IS_RUNNING } from './processes';
import {
  COLLECTOR_TITLE,
  folderWord,
  leaveWord,
  markCompleted,
  nameStateFiles,
  NOT_STORED,
  state,
  WRAPPER_TITLE,
} from './protocol';
import {
  afterFailure,
  ANSWER_STORED,
  leaveIfAlone,
  LOAD_TENSORFLOW,
  madeUpProcess,
  POLL,
  TENSORFLOW,
} from './report';
import { commandFor, ifThen, indented, type Lines, part, quoted, say, script } from './shell';

const TERMINATION_LOG = '/dev/termination-log';
const POLLS_A_MINUTE = 300;
const TRAINER_RUNS = `is_running '${WRAPPER_TITLE}'`;

/** The fields of the collector's container that say what it runs. */
export function collectorFields({ entrypoint, flags, handover }: CollectorPlan): JsonMap {
  const program = handover.format === 'events' ? ['python', '-c', TENSORFLOW] : entrypoint;
  return { command: [...loopCommand(handover), ...program], args: flags };
}

const loopCommand = memoizeByValue((handover: Handover) => commandFor(collectorScript(handover)));

export function collectorScript(handover: Handover): string {
  const { format, isWrapped, isSidecar, restartsInPlace } = handover;
  const file = quoted(handover.path);
  const isOutput = format === 'output';
  const load = format === 'events' && LOAD_TENSORFLOW;
  const looksForTrainer = isWrapped && (isSidecar || !restartsInPlace);
  return script([
    `# ${COLLECTOR_TITLE}: once training has ended, runs Katib's collector,`,
    '# which follows this script, until the metrics are stored.',
    nameStateFiles(handover.stateFolder),
    isWrapped ? `trap '${isOutput ? 'show_output; ' : ''}exit 0' TERM` : reportOnSignal(),
    load,
    isOutput && showOutput(file),
    leavesByItself(handover) && CHILDREN_OF,
    looksForTrainer && [IS_RUNNING, awaitTrainerStart(handover)],
    part(
      'Wait to be asked for the report.',
      `while ${POLL}; do`,
      indented([
        isOutput && 'show_output',
        endings(handover),
        `[ -e ${state('trained')} ] || continue`,
        isOutput && [`${isWhole(file)} || continue`, 'show_output'],
        attempt(handover),
        isWrapped ? afterFailure() : afterFailure('exit 1', TERMINATION_LOG),
        load,
      ]),
      'done',
    ),
  ]);
}

function leavesByItself({ isSidecar, isWrapped, mayRestartSidecar }: Handover): boolean {
  return isSidecar && isWrapped && mayRestartSidecar;
}

/** Nothing stops a regular container, so it ends when no request can come any more. */
function endings(handover: Handover): Lines {
  const { isSidecar, restartsInPlace } = handover;
  if (isSidecar) return [leavesByItself(handover) && leaveIfAlone()];
  const untilGone = handover.hasRestartRules
    ? [
        '# The trainer may be started again, after five minutes at most.',
        `if ${TRAINER_RUNS}; then polls=0; else polls=$((polls + 1)); fi`,
        `[ "$polls" -le ${6 * POLLS_A_MINUTE} ] || exit 0`,
      ]
    : `${TRAINER_RUNS} || exit 0`;
  return [`[ -e ${state('reported')} ] && exit 0`, !restartsInPlace && untilGone];
}

/** The loss is recorded first and taken back on success, so that not even SIGKILL can hide it. */
function reportOnSignal(): Lines {
  return part(
    "With no wrapper, the kubelet's SIGTERM is the only sign that training has ended.",
    'rm -f "$handover".*',
    `trap 'echo "${NOT_STORED}" >${TERMINATION_LOG}; ${leaveWord('trained')}' TERM`,
  );
}

/**
 * From in here, a slow pull of the trainer's image looks like two faults that would last for ever: this
 * sidecar was made a plain init container, or the trainer beside this container could not start.
 */
function awaitTrainerStart({ isSidecar, mayRestartSidecar }: Handover): Lines {
  const traces = ['trained', 'failed', 'reported'].map((name) => `[ -e ${state(name)} ]`);
  const hasStarted = [TRAINER_RUNS, ...traces].join(' || ');
  const waitUpTo = (minutes: number, then: Lines): Lines => [
    'polls=0',
    `until ${hasStarted}; do`,
    indented([
      POLL,
      'polls=$((polls + 1))',
      ifThen(`[ "$polls" = ${minutes * POLLS_A_MINUTE} ]`, then),
    ]),
    'done',
  ];
  if (!isSidecar)
    return part(
      'Wait for the trainer to start.',
      waitUpTo(60, [say('the trainer has not started in an hour'), leaveWord('late'), 'exit 1']),
    );
  if (!mayRestartSidecar)
    return part(
      'Wait for the trainer to start.',
      waitUpTo(1, [
        say('still waiting for the trainer. Unless its image is being pulled, a webhook may have'),
        say('taken restartPolicy off this init container: then set collector.mode: container'),
      ]),
    );
  return part(
    'Wait for the trainer to start. It never will if a webhook took restartPolicy off this init',
    '# container, so leave once. A sidecar comes back, and otherwise the wrapper says what happened.',
    ifThen(
      `[ -e ${state('late')} ]`,
      [`rm ${state('late')}`],
      waitUpTo(1, [leaveWord('late'), 'exit 0']),
    ),
  );
}

function attempt(handover: Handover): Lines {
  const { format, isWrapped } = handover;
  const stored = isWrapped ? ANSWER_STORED : [`: >${TERMINATION_LOG}`, 'exit 0'];
  if (format === 'events') return ifThen('wait $!', stored);
  const run = `HOST_PROC=${PROCESS_FOLDER} "$@" -w=false`;
  return [
    '',
    madeUpProcess(PROCESS_FOLDER),
    !isWrapped && markCompleted(folderWord(handover.folder)),
    handover.mayWiden && widenIfEmpty(run),
    ifThen(`${run} 2>${state('log')}`, stored),
  ];
}

/** The dry run has no database, and says whether Katib's own filters find the objective. */
function widenIfEmpty(run: string): Lines {
  const dryRun = `${run} -s-db=unix:/dev/null 2>&1 | grep -q 'is not found in training logs'`;
  return ifThen(`[ -e ${state('all')} ]`, [
    "# If the script's last command printed no objective, all of its output counts.",
    `${isWhole(state('all'))} || continue`,
    `${dryRun} &&`,
    `  set -- "$@" -path=${state('all')}`,
  ]);
}
