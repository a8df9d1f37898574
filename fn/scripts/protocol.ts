/**
 * How the wrapper and the collector talk to each other. They share a volume, and create state files
 * named `.handover.NAME` on it.
 *
 * | NAME       | Made by   | Meaning                                                                   |
 * | ---------- | --------- | ------------------------------------------------------------------------- |
 * | `trained`  | wrapper   | Training has succeeded, and the collector should report.                  |
 * | `failed`   | wrapper   | Training or the report has failed.                                        |
 * | `last`     | wrapper   | Holds the line that marks the end of the trainer's output.                |
 * | `all`      | wrapper   | Holds all of a script's output, where the metrics file gets only a part.  |
 * | `reported` | collector | The metrics are stored. It is `trained`, renamed.                         |
 * | `log`      | collector | Holds what Katib's collector logged in its last try.                      |
 * | `error`    | collector | Holds why that try failed. To give up, the collector removes `trained`.   |
 * | `late`     | collector | The collector has exited because the trainer was slow to start.           |
 * | `shown`    | collector | The collector has opened the metrics file, to copy it to its own log.     |
 * | `watched`  | collector | The collector has begun to apply the stop rules (admission policy only).  |
 * | `stop`     | collector | The stop rules are met (admission policy only).                           |
 *
 * Where the trainer has no wrapper, the collector creates `trained` itself when it gets SIGTERM.
 *
 * In a template, the state files are usually in the metrics folder, which a trainer may clear or expect
 * to be empty. So none of them exists while the trainer runs, unless its output is what is collected.
 */
import { quoted } from './shell';

/** The first words of each script. Each script finds the other among the pod's processes by these words. */
export const WRAPPER_TITLE = 'katib-hydrate wrapper';
export const COLLECTOR_TITLE = 'katib-hydrate collector';

export const NOT_STORED_MESSAGE = 'katib-hydrate: the metrics were not stored';

/**
 * The wrapper's exit code if the metrics were not stored. Events and conditions still show an exit code
 * after the pod is gone. 74 is EX_IOERR of sysexits.h.
 */
export const NOT_STORED_EXIT_CODE = 74;

/** The pid of the process that is made up for Katib's file collector. It is above the highest pid that Linux gives out. */
export const MADE_UP_PID = 4_194_305;

/** Sets `$handover`, with which the path of every state file starts. */
export function setStateFilePrefix(folder: string): string {
  return `handover=${quotedFolder(folder)}/.handover`;
}

/** Gives the path of a state file as a shell word. */
export function stateFile(name: string): string {
  return `"$handover.${name}"`;
}

/** Creates an empty state file. An empty file takes no space, so this works on a full volume too. */
export function touchStateFile(name: string): string {
  return `true >${stateFile(name)}`;
}

/** Writes the marker by which Katib's file collector knows that the made-up process has succeeded. */
export function markCompleted(folder: string): string {
  return `echo completed >${folder}/${MADE_UP_PID}.pid`;
}

/** Quotes a folder as a shell word, to which `/NAME` can be appended. */
export function quotedFolder(folder: string): string {
  return quoted(folder.replace(/\/+$/, ''));
}
