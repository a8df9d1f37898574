/**
 * How the wrapper and the collector leave word for each other: in files named `.handover.STATE`.
 * The wrapper makes `trained` to ask for the report, or `failed`. The collector renames `trained` to
 * `reported`, or removes it and leaves the reason in `error`.
 *
 * Their folder is usually the metrics', which a trainer may clear or expect to be empty. So unless
 * its output is what is collected, none of these files exists while it runs.
 */
import type { Handover } from '../plan/plan';
import { quoted } from './shell';

/** The wrapper's first words, by which the collector finds it among the pod's processes. */
export const WRAPPER_TITLE = 'katib-hydrate wrapper';

/** The wrapper's last line of output, which shows that all before it is in the metrics file. */
export const LAST_LINE = 'katib-hydrate: training has ended';

export const NOT_STORED = 'katib-hydrate: the metrics were not stored';

/** Above the kernel's highest, so no real process has it. */
export const MADE_UP_PID = 4_194_305;

export function nameStateFiles({ stateFolder }: Handover): string {
  return `handover=${within(stateFolder, '.handover')}`;
}

export function state(name: string): string {
  return `"$handover.${name}"`;
}

/** Writes the marker by which Katib's file collector knows that the made-up process has succeeded. */
export function markCompleted({ format, folder }: Handover): string | false {
  return format !== 'events' && `echo completed >${within(folder, `${MADE_UP_PID}.pid`)}`;
}

export function within(folder: string, name: string): string {
  return `${quoted(folder.replace(/\/+$/, ''))}/${name}`;
}
