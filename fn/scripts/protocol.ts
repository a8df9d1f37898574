/**
 * How the trainer's wrapper and the collector's leave word for each other, in a folder that they share.
 * docs/generated-pod.md has the whole story.
 */
import { quoted, SCRIPT_NAME } from './shell';

/**
 * The start of each state file's name. The wrapper makes `kh.trained` to ask for the report. The
 * collector renames it to `kh.reported`, or removes it and leaves the reason in `kh.error`.
 */
export const STATE = 'kh';

/** Starts the wrapper's last line of output, which shows that all before it is in the metrics file. */
export const LAST_LINE = 'katib-hydrate: ';

export const NOT_STORED = 'katib-hydrate: the metrics were not stored';

/** Above the kernel's highest, so no real process has it. */
export const MADE_UP_PID = 4_194_305;

/** Writes the marker by which Katib's collector knows that the made-up process has succeeded. */
export function markCompleted(folder: string): string {
  return `echo completed >${within(folder, `${MADE_UP_PID}.pid`)}`;
}

export function within(folder: string, name: string): string {
  return `${quoted(folder.replace(/\/+$/, ''))}/${name}`;
}

/** The start of a container's `command`. Kubernetes would halve `$$` in it, so that is doubled. */
export function commandFor(text: string): string[] {
  return ['sh', '-c', text.replace(/\${2,}/g, (dollars) => dollars + dollars), SCRIPT_NAME];
}
