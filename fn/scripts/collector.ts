/** The loop around a stock collector, which follows the script as its arguments. */
import { PROCESS_FOLDER } from '../plan/collector/volumes';
import type { CollectorPlan, Handover } from '../plan/plan';
import type { JsonMap } from '../text/json';
import { memoizeByValue } from '../text/memoize';
import {
  LAST_LINE,
  MADE_UP_PID,
  markCompleted,
  nameStateFiles,
  NOT_STORED,
  state,
  WRAPPER_TITLE,
} from './protocol';
import { commandFor, ifThen, indented, type Lines, part, quoted, say, script } from './shell';

/** A file that cannot be read, a report over gRPC's limit, and a program that cannot start. */
const CANNOT_HEAL = 'Failed to collect logs|larger than max|^flag |: not found$';
const TERMINATION_LOG = '/dev/termination-log';
const POLL = 'sleep 0.2';
const POLLS_A_MINUTE = 300;

/** Its own wait for the pod's processes is replaced, and an error is put on one line. */
const TENSORFLOW = `import os, pns, runpy, sys, time

def wait_for_training(*args, **kwargs):
    while not os.path.exists(os.environ["HANDOVER"] + ".trained"):
        time.sleep(0.1)

def note_error(kind, error, _):
    with open(os.environ["HANDOVER"] + ".log", "w") as log:
        print(kind.__name__, *str(error).split(), file=log)

pns.WaitMainProcesses = wait_for_training
sys.excepthook = note_error
runpy.run_path("main.py", run_name="__main__")
`;

/** The fields of the collector's container that say what it runs. */
export function collectorFields({ entrypoint, flags, handover }: CollectorPlan): JsonMap {
  const program = handover.format === 'events' ? ['python', '-c', TENSORFLOW] : entrypoint;
  return { command: [...loopCommand(handover), ...program], args: flags };
}

const loopCommand = memoizeByValue((handover: Handover) => commandFor(collectorScript(handover)));

export function collectorScript(handover: Handover): string {
  const { format, path, isWrapped, isSidecar, restartsInPlace } = handover;

  const leaves = isSidecar && isWrapped && !restartsInPlace && handover.endsWithTrainer;
  const load = format === 'events' && 'HANDOVER=$handover "$@" & # TensorFlow is slow to load.';
  return script([
    "# katib-hydrate collector: once training has ended, runs Katib's collector,",
    '# which follows this script, until the metrics are stored.',
    nameStateFiles(handover),
    isWrapped ? `trap 'exit 0' TERM` : reportOnSignal(),
    load,
    isWrapped && (isSidecar || !restartsInPlace) && awaitTrainer(handover),
    part(
      'Wait to be asked for the report.',
      `while ${POLL}; do`,
      indented([
        // Nothing stops a regular container, so it ends when no request can come any more.
        !isSidecar && `[ -e ${state('reported')} ] && exit 0`,
        !isSidecar && !restartsInPlace && 'trainer_runs || exit 0',
        leaves && [
          '# Leave with the trainer: the kubelet would take a second to stop this sidecar.',
          `[ -e ${state('reported')} ] && ! trainer_runs && exit 0`,
        ],
        `[ -e ${state('trained')} ] || continue`,
        format === 'output' && `${isWhole(quoted(path))} || continue`,
        attempt(handover),
        afterFailure(handover),
        load,
      ]),
      'done',
    ),
  ]);
}

const isWhole = (file: string) => `grep -qsx '${LAST_LINE}' ${file}`;

/** The loss is recorded first and taken back on success, so that not even SIGKILL can hide it. */
function reportOnSignal(): Lines {
  return part(
    "With no wrapper, the kubelet's SIGTERM is the only sign that training has ended.",
    'rm -f "$handover".*',
    `trap 'echo "${NOT_STORED}" >${TERMINATION_LOG}; echo >${state('trained')}' TERM`,
  );
}

function awaitTrainer(handover: Handover): Lines {
  // The brackets keep this script from finding itself.
  const pattern = WRAPPER_TITLE.replace(/.$/, '[$&]');
  const hasEnded = `[ -e ${state('trained')} ] || [ -e ${state('failed')} ]`;
  return [
    part(
      "Whether the trainer's container is among the pod's processes.",
      'trainer_runs() {',
      `  [ -e "$trainer" ] || trainer=$(grep -ls '${pattern}' /proc/[0-9]*/cmdline | head -n 1)`,
      '  [ -n "$trainer" ]',
      '}',
    ),
    part(
      'Wait for it to start.',
      'polls=0',
      `until trainer_runs || ${hasEnded}; do`,
      indented([POLL, 'polls=$((polls + 1))', whenLate(handover)]),
      'done',
    ),
  ];
}

/**
 * A slow pull looks the same to a sidecar as having been made a plain init container. Leaving once
 * tells them apart, but would count against the backoffLimit of a pod that restarts in place.
 */
function whenLate({ isSidecar, restartsInPlace }: Handover): Lines {
  const tell = (message: string) => `${say(message)} | tee -a ${TERMINATION_LOG}`;
  if (!isSidecar)
    return ifThen(`[ "$polls" = ${10 * POLLS_A_MINUTE} ]`, [
      tell('the trainer has not started in 10 minutes'),
      'exit 1',
    ]);
  const explain = [
    tell('the trainer has not started. If a webhook took restartPolicy off this'),
    tell('init container, it never will: set collector.mode: container'),
  ];
  const late = `[ "$polls" = ${POLLS_A_MINUTE} ]`;
  if (restartsInPlace) return ifThen(late, explain);
  return ifThen(`${late} && [ ! -e ${state('late')} ]`, [
    explain,
    `echo >${state('late')}`,
    'exit 1 # A sidecar is restarted, and an init container fails the pod.',
  ]);
}

/**
 * The file collector lists processes under HOST_PROC, but waits for them under /proc. The link
 * shows it one whose parent is pid 0, as a container's first is, and which has already gone.
 */
function attempt(handover: Handover): Lines {
  const { format, isWrapped } = handover;
  const stored = isWrapped
    ? [`mv ${state('trained')} ${state('reported')}`, 'continue']
    : [`: >${TERMINATION_LOG}`, 'exit 0'];
  if (format === 'events') return ifThen('wait $!', stored);
  const run = `HOST_PROC=${PROCESS_FOLDER} "$@" -w=false`;
  return part(
    "Katib's collector reports once a process has completed, so show it a made-up one.",
    `ln -sfn /proc/1 ${PROCESS_FOLDER}/${MADE_UP_PID}`,
    !isWrapped && markCompleted(handover),
    handover.mayWiden && widenIfEmpty(run, handover),
    ifThen(`${run} 2>${state('log')}`, stored),
  );
}

/** The dry run has no database, and says whether Katib's own filters find the objective. */
function widenIfEmpty(run: string, { path }: Handover): Lines {
  const dryRun = `${run} -s-db=unix:/dev/null 2>&1 | grep -q 'is not found in training logs'`;
  return ifThen(`[ -e ${state('all')} ]`, [
    "# If the script's last command printed no objective, all of its output counts.",
    `${isWhole(state('all'))} || continue`,
    `${dryRun} && mv ${state('all')} ${quoted(path)}`,
  ]);
}

/** The reason is the log's first line that is not klog's info or warning. */
function afterFailure({ isWrapped }: Handover): Lines {
  return part(
    'Say what went wrong, and try again unless that cannot heal.',
    `grep -sv -m 1 '^[IW][0-9]' ${state('log')} | tee ${state('error')}${isWrapped ? '' : ` >>${TERMINATION_LOG}`}`,
    ifThen(
      `grep -qE '${CANNOT_HEAL}' ${state('error')}`,
      [isWrapped ? `rm ${state('trained')}` : 'exit 1'],
      ['sleep 2'],
    ),
  );
}
