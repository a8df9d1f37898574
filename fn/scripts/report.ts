/** The collector's side of the handover: it runs Katib's collector when the wrapper asks. */
import { MADE_UP_PID, state } from './protocol';
import { ifThen, type Lines, part } from './shell';

/** A file that cannot be read, a report over gRPC's limit, and a program that cannot start. */
const CANNOT_HEAL = 'Failed to collect logs|larger than max|^flag |: not found$';

export const POLL = 'sleep 0.2';
export const ANSWER_STORED: Lines = [`mv ${state('trained')} ${state('reported')}`, 'continue'];

/** Katib's TensorFlow collector, with its own wait for the pod's processes replaced, and an error put on one line. */
export const TENSORFLOW = `import os, pns, runpy, sys, time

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
export const LOAD_TENSORFLOW = 'HANDOVER=$handover "$@" & # TensorFlow is slow to load.';

/**
 * Beside any other container the kubelet would start this one again before it ends the pod. It may
 * do so even then, so `condition` says whether that is harmless, where only the run shows that.
 */
export function leaveIfAlone(condition?: string): Lines {
  const conditions = [
    condition,
    `[ -e ${state('reported')} ]`,
    '[ "$(children_of 0 | wc -l)" -le 2 ]',
  ];
  return [
    "# Leave once only the pod's pause process is left: the kubelet would take a second to stop this sidecar.",
    `${conditions.filter(Boolean).join(' && ')} && exit 0`,
  ];
}

/**
 * The file collector lists processes under HOST_PROC, but waits for them under /proc. The link
 * shows it one whose parent is pid 0, as a container's first is, and which has already gone.
 */
export function madeUpProcess(processFolder: string): Lines {
  return [
    "# Katib's collector reports once a process has completed, so show it a made-up one.",
    `ln -sfn /proc/1 ${processFolder}/${MADE_UP_PID}`,
  ];
}

/** The reason is the log's first line that is not klog's info or warning. */
export function afterFailure(giveUp = `rm ${state('trained')}`, alsoTo = ''): Lines {
  return part(
    'Say what went wrong, and try again unless that cannot heal.',
    `grep -sv -m 1 '^[IW][0-9]' ${state('log')} | tee ${state('error')}${alsoTo && ` >>${alsoTo}`}`,
    ifThen(`grep -qE '${CANNOT_HEAL}' ${state('error')}`, [giveUp], ['sleep 2']),
  );
}
