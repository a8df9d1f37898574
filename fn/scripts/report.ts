/** Shell for the collector's side of a report, shared by templates and the admission policy. request.ts has the wrapper's side. */
import { MADE_UP_PID, stateFile } from './protocol';
import { ifThen, type Lines, section } from './shell';

/** Matches the errors that no retry can mend: an unreadable file, a report over gRPC's size limit, and a program that cannot start. */
const PERMANENT_ERRORS = 'Failed to collect logs|larger than max|^flag |: not found$';

export const SLEEP_BETWEEN_POLLS = 'sleep 0.2';

/** Tells the wrapper that the metrics are stored, and goes back to the top of the collector's loop. */
export const ANSWER_STORED: Lines = [
  `mv ${stateFile('trained')} ${stateFile('reported')}`,
  'continue',
];

/**
 * Python that runs Katib's TensorFlow collector with two changes: it waits for the state file `trained`
 * instead of for the pod's processes, and it writes an error to the state file `log` as one line.
 */
export const TENSORFLOW_PROGRAM = `import os, pns, runpy, sys, time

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
export const START_TENSORFLOW = 'HANDOVER=$handover "$@" & # TensorFlow is slow to load.';

/**
 * Exits after the report, once no other container runs. While another container runs, the kubelet would
 * restart the sidecar. It may do so even when none does, so a restart must be harmless. If only the running
 * pod knows whether it is, `condition` is the shell test for that.
 */
export function exitIfAlone(condition?: string): Lines {
  const conditions = [
    condition,
    `[ -e ${stateFile('reported')} ]`,
    '[ "$(children_of 0 | wc -l)" -le 2 ]',
  ];
  return [
    "# Leave once only the pod's pause process is left: the kubelet would take a second to stop this sidecar.",
    `${conditions.filter(Boolean).join(' && ')} && exit 0`,
  ];
}

/**
 * Makes Katib's file collector report at once. That collector lists processes under HOST_PROC, but waits
 * for them under /proc. The link shows it a process whose parent is pid 0, like a container's first
 * process. /proc has no such pid, so the process seems to have ended already.
 */
export function linkMadeUpProcess(processFolder: string): Lines {
  return [
    "# Katib's collector reports once a process has completed, so show it a made-up one.",
    `ln -sfn /proc/1 ${processFolder}/${MADE_UP_PID}`,
  ];
}

interface FailureHandling {
  /** The line to run after a permanent error. The default ends the wrapper's wait. */
  giveUp?: string;
  /** A second file that gets the reason. */
  alsoAppendTo?: string;
}

/**
 * Writes why a report failed to the state file `error`, and then gives up or pauses before the next try.
 * The reason is the first line of the log that is neither an info nor a warning of klog's.
 */
export function handleFailedReport({
  giveUp = `rm ${stateFile('trained')}`,
  alsoAppendTo,
}: FailureHandling = {}): Lines {
  const saveReason = `grep -sv -m 1 '^[IW][0-9]' ${stateFile('log')} | tee ${stateFile('error')}`;
  return section(
    'Say what went wrong, and try again unless that cannot heal.',
    alsoAppendTo ? `${saveReason} >>${alsoAppendTo}` : saveReason,
    ifThen(`grep -qE '${PERMANENT_ERRORS}' ${stateFile('error')}`, [giveUp], ['sleep 2']),
  );
}
