/**
 * The collector's script in a hydrated template. It waits until training has ended, and then runs
 * Katib's own collector, which it gets as its arguments, until the metrics are stored.
 */
import { PROCESS_FOLDER } from '../plan/collector/volumes';
import type { CollectorPlan, Handover } from '../plan/plan';
import type { JsonMap } from '../text/json';
import { memoizeByValue } from '../text/memoize';
import { defineShowOutput, hasEndOfOutput } from './output';
import { DEFINE_CHILDREN_OF, DEFINE_IS_RUNNING } from './processes';
import {
  COLLECTOR_TITLE,
  markCompleted,
  NOT_STORED_MESSAGE,
  quotedFolder,
  setStateFilePrefix,
  stateFile,
  touchStateFile,
  WRAPPER_TITLE,
} from './protocol';
import {
  ANSWER_STORED,
  exitIfAlone,
  handleFailedReport,
  linkMadeUpProcess,
  SLEEP_BETWEEN_POLLS,
  START_TENSORFLOW,
  TENSORFLOW_PROGRAM,
} from './report';
import {
  echoMessage,
  ifThen,
  indented,
  joinLines,
  type Lines,
  quoted,
  section,
  shellCommand,
} from './shell';

const TERMINATION_LOG = '/dev/termination-log';
const POLLS_PER_MINUTE = 300;
const IS_TRAINER_RUNNING = `is_running '${WRAPPER_TITLE}'`;

/** Gives the `command` and `args` of the collector's container. */
export function collectorFields({ entrypoint, flags, handover }: CollectorPlan): JsonMap {
  const program = handover.format === 'events' ? ['python', '-c', TENSORFLOW_PROGRAM] : entrypoint;
  return { command: [...loopCommand(handover), ...program], args: flags };
}

const loopCommand = memoizeByValue((handover: Handover) => shellCommand(collectorScript(handover)));

export function collectorScript(handover: Handover): string {
  const { format, isWrapped, isSidecar, restartsInPlace } = handover;
  const file = quoted(handover.path);
  const isOutput = format === 'output';
  const startTensorFlow = format === 'events' && START_TENSORFLOW;
  const looksForTrainer = isWrapped && (isSidecar || !restartsInPlace);
  const exitOnSignal = isOutput ? `trap 'show_output; exit 0' TERM` : `trap 'exit 0' TERM`;
  // With no wrapper to tell of a failed report, the collector fails its own container.
  const afterFailedReport = isWrapped
    ? handleFailedReport()
    : handleFailedReport({ giveUp: 'exit 1', alsoAppendTo: TERMINATION_LOG });
  return joinLines([
    `# ${COLLECTOR_TITLE}: once training has ended, runs Katib's collector,`,
    '# which follows this script, until the metrics are stored.',
    setStateFilePrefix(handover.stateFolder),
    isWrapped ? exitOnSignal : reportOnSignal(),
    startTensorFlow,
    isOutput && defineShowOutput(file),
    exitsByItself(handover) && DEFINE_CHILDREN_OF,
    looksForTrainer && [DEFINE_IS_RUNNING, awaitTrainerStart(handover)],
    section(
      'Wait to be asked for the report.',
      `while ${SLEEP_BETWEEN_POLLS}; do`,
      indented([
        isOutput && 'show_output',
        exitWhenDone(handover),
        `[ -e ${stateFile('trained')} ] || continue`,
        isOutput && [`${hasEndOfOutput(file)} || continue`, 'show_output'],
        tryToReport(handover),
        afterFailedReport,
        startTensorFlow,
      ]),
      'done',
    ),
  ]);
}

/** Whether a sidecar may exit before the kubelet stops it. It may then be restarted, so a restart must be harmless. */
function exitsByItself({ isSidecar, isWrapped, isSidecarRestartHarmless }: Handover): boolean {
  return isSidecar && isWrapped && isSidecarRestartHarmless;
}

/**
 * Gives the lines of the loop that end the collector. The kubelet stops a sidecar, but nothing stops a
 * regular container, which has to exit as soon as no request for a report can come any more.
 */
function exitWhenDone(handover: Handover): Lines {
  const { isSidecar, restartsInPlace } = handover;
  if (isSidecar) return [exitsByItself(handover) && exitIfAlone()];
  // The kubelet waits at most five minutes before a restart, and the sixth is a margin.
  const exitIfTrainerIsGone = handover.hasRestartRules
    ? [
        '# The trainer may be started again, after five minutes at most.',
        `if ${IS_TRAINER_RUNNING}; then polls=0; else polls=$((polls + 1)); fi`,
        `[ "$polls" -le ${6 * POLLS_PER_MINUTE} ] || exit 0`,
      ]
    : `${IS_TRAINER_RUNNING} || exit 0`;
  return [`[ -e ${stateFile('reported')} ] && exit 0`, !restartsInPlace && exitIfTrainerIsGone];
}

/**
 * For a trainer with no wrapper. The termination message first says that the metrics were not stored,
 * and is cleared after a successful report, so that not even SIGKILL can hide a loss.
 */
function reportOnSignal(): Lines {
  return section(
    "With no wrapper, the kubelet's SIGTERM is the only sign that training has ended.",
    'rm -f "$handover".*',
    `trap 'echo "${NOT_STORED_MESSAGE}" >${TERMINATION_LOG}; ${touchStateFile('trained')}' TERM`,
  );
}

/**
 * Waits for the trainer to start. The collector cannot tell a slow pull of the trainer's image from two
 * faults that would last for ever: a webhook has made the sidecar a plain init container, or the trainer
 * beside a regular collector container cannot start. So after a while the collector exits, or logs a hint.
 */
function awaitTrainerStart({ isSidecar, isSidecarRestartHarmless }: Handover): Lines {
  const signsOfAnEndedRun = ['trained', 'failed', 'reported'].map(
    (name) => `[ -e ${stateFile(name)} ]`,
  );
  const hasStarted = [IS_TRAINER_RUNNING, ...signsOfAnEndedRun].join(' || ');
  const waitUpTo = (minutes: number, onTimeout: Lines): Lines => [
    'polls=0',
    `until ${hasStarted}; do`,
    indented([
      SLEEP_BETWEEN_POLLS,
      'polls=$((polls + 1))',
      ifThen(`[ "$polls" = ${minutes * POLLS_PER_MINUTE} ]`, onTimeout),
    ]),
    'done',
  ];
  if (!isSidecar) {
    return section(
      'Wait for the trainer to start.',
      waitUpTo(60, [
        echoMessage('the trainer has not started in an hour'),
        touchStateFile('late'),
        'exit 1',
      ]),
    );
  }
  if (!isSidecarRestartHarmless) {
    return section(
      'Wait for the trainer to start.',
      waitUpTo(1, [
        echoMessage(
          'still waiting for the trainer. Unless its image is being pulled, a webhook may have',
        ),
        echoMessage(
          'taken restartPolicy off this init container: then set collector.mode: container',
        ),
      ]),
    );
  }
  return section(
    'Wait for the trainer to start. It never will if a webhook took restartPolicy off this init',
    '# container, so leave once. A sidecar comes back, and otherwise the wrapper says what happened.',
    ifThen(
      `[ -e ${stateFile('late')} ]`,
      [`rm ${stateFile('late')}`],
      waitUpTo(1, [touchStateFile('late'), 'exit 0']),
    ),
  );
}

/** Runs Katib's collector once. If that fails, the script goes on with the lines after these. */
function tryToReport(handover: Handover): Lines {
  const { format, isWrapped } = handover;
  const onStored = isWrapped ? ANSWER_STORED : [`: >${TERMINATION_LOG}`, 'exit 0'];
  // The TensorFlow collector already runs in the background, and reports by itself once `trained` exists.
  if (format === 'events') return ifThen('wait $!', onStored);
  const run = `HOST_PROC=${PROCESS_FOLDER} "$@" -w=false`;
  return [
    '',
    linkMadeUpProcess(PROCESS_FOLDER),
    !isWrapped && markCompleted(quotedFolder(handover.folder)),
    handover.mayUseWholeOutput && fallBackToAllOutput(run),
    ifThen(`${run} 2>${stateFile('log')}`, onStored),
  ];
}

/**
 * Points Katib's collector at all of a script's output, if the output of its last command lacks the
 * objective metric. A dry run with no database tells whether Katib's own filters find that metric.
 */
function fallBackToAllOutput(run: string): Lines {
  const dryRun = `${run} -s-db=unix:/dev/null 2>&1 | grep -q 'is not found in training logs'`;
  return ifThen(`[ -e ${stateFile('all')} ]`, [
    "# If the script's last command printed no objective, all of its output counts.",
    `${hasEndOfOutput(stateFile('all'))} || continue`,
    `${dryRun} &&`,
    `  set -- "$@" -path=${stateFile('all')}`,
  ]);
}
