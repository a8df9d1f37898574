/** The loop around a stock collector, which follows the script as its arguments. */
import type { Handover, StockCollector } from '../plan/plan';
import type { JsonMap } from '../text/json';
import { memoizeByValue } from '../text/memoize';
import { indented, type Lines, quoted, script } from './shell';
import {
  commandFor,
  LAST_LINE,
  MADE_UP_PID,
  markCompleted,
  NOT_STORED,
  STATE,
  within,
} from './protocol';

/** Words of gRPC's and of the SQL drivers' for a server that is away. */
const UNREACHABLE = 'unavailable|deadline|connect|dial';
const TERMINATION_LOG = '/dev/termination-log';
/** Ten minutes of polls: long enough for the trainer's image to be pulled. */
const START_POLLS = 3000;

/** The fields of the collector's container that say what it runs. */
export function collectorFields({ entrypoint, flags, handover }: StockCollector): JsonMap {
  const program = handover.format === 'events' ? tensorFlowCommand(handover) : entrypoint;
  return { command: [...loopCommand(handover), ...program], args: joined(flags) };
}

const loopCommand = memoizeByValue((handover: Handover) => commandFor(collectorScript(handover)));

/** One line for each flag. Only stop rules need the objective's type, and the script says not to wait. */
function joined(flags: readonly string[]): string[] {
  return flags.flatMap((flag, index) =>
    index % 2 === 1 || flag === '-o-type' || flag === '-w'
      ? []
      : `${flag}=${flags[index + 1] ?? ''}`,
  );
}

export function collectorScript(handover: Handover): string {
  const { format, path, stateFolder, isWrapped } = handover;
  const { load, prepare, run, log } =
    format === 'events' ? tensorFlowAttempt(handover) : fileAttempt(handover);
  const isWhole = format === 'output' ? ` && grep -qs '^${LAST_LINE}' ${quoted(path)}` : '';
  const { start, stored, told, lost } = isWrapped ? WRAPPED : UNWRAPPED;
  return script([
    `kh=${within(stateFolder, STATE)}; ${start}`,
    load,
    'while sleep 0.2; do',
    indented([
      handover.isWatched && endWithTrainer(handover),
      `[ -e $kh.trained ]${isWhole} || continue`,
      prepare,
      `${run} && ${stored}`,
      `grep -v -m 1 '^[IW][0-9]' ${log} | tee ${told}`,
      '# Only an unreachable database is worth another try.',
      `if grep -qviE '${UNREACHABLE}' $kh.error; then ${lost}; else sleep 2; fi`,
      load,
    ]),
    'done',
  ]);
}

const WRAPPED = {
  start: `trap 'exit 0' TERM`,
  stored: 'mv $kh.trained $kh.reported && continue',
  told: '$kh.error',
  lost: 'rm $kh.trained',
};

/**
 * With no wrapper, the kubelet's SIGTERM is the only sign that training has ended. The loss is
 * recorded first and taken back on success, so that not even SIGKILL can hide it.
 */
const UNWRAPPED = {
  start: `rm -f $kh.*\ntrap 'echo "${NOT_STORED}" >${TERMINATION_LOG}; : >$kh.trained' TERM`,
  stored: `: >${TERMINATION_LOG} && exit 0`,
  told: `$kh.error >>${TERMINATION_LOG}`,
  lost: 'exit 1',
};

/** Nothing stops a regular container, so it ends when no request can come any more. */
function endWithTrainer({ restartsInPlace }: Handover): Lines {
  return [
    '[ -e $kh.reported ] && exit 0',
    !restartsInPlace && [
      `[ -s $kh.pid ] || [ $((polls += 1)) -lt ${START_POLLS} ] || exit 1 # The trainer has not started.`,
      '[ -s $kh.pid ] && [ ! -d "/proc/$(cat $kh.pid)" ] && exit 0 # It has failed.',
    ],
  ];
}

interface Attempt {
  /** Starts the program ahead of the request. */
  load?: string;
  prepare?: Lines;
  run: string;
  /** Holds the reason for a failure, in its first line that is not klog's info or warning. */
  log: string;
}

/**
 * The file collector lists processes under HOST_PROC, but waits for them under /proc. The link
 * shows it one whose parent is pid 0, as a container's first is, and which has already gone.
 */
function fileAttempt({ folder, isScratch, isWrapped }: Handover): Attempt {
  const link = `ln -sfn /proc/1 /dev/shm/${MADE_UP_PID}`;
  return {
    prepare: [
      '# The collector reports once a process has completed, so it is shown a made-up one.',
      isScratch || !isWrapped ? `${link}; ${markCompleted(folder)}` : link,
    ],
    run: 'HOST_PROC=/dev/shm "$@" -w=false 2>$kh.log',
    log: '$kh.log',
  };
}

/** The wrapper clears the state files after this has started, so the log is not one of them. */
function tensorFlowAttempt({ stateFolder }: Handover): Attempt {
  const log = within(stateFolder, 'collector.log');
  return { load: `"$@" >${log} & # TensorFlow loads while the trainer runs.`, run: 'wait $!', log };
}

/** Its own wait for the pod's processes is replaced, and an error is put on one line. */
function tensorFlowCommand({ stateFolder }: Handover): string[] {
  const lines = [
    'import os, pns, runpy, sys, time',
    'def wait(*args, **kwargs):',
    `    while not os.path.exists(${JSON.stringify(`${stateFolder}/${STATE}.trained`)}): time.sleep(0.1)`,
    'pns.WaitMainProcesses = wait',
    'sys.excepthook = lambda kind, error, _: print(kind.__name__, *str(error).split())',
    'runpy.run_path("main.py", run_name="__main__")',
  ];
  return ['python', '-c', script(lines)];
}
