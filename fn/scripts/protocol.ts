/**
 * How the wrapper and the collector leave word for each other: in files named `.handover.STATE`.
 * The wrapper makes `trained` to ask for the report, or `failed`. The collector renames `trained` to
 * `reported`, or removes it and leaves the reason in `error`.
 *
 * In a template their folder is usually the metrics', which a trainer may clear or expect to be empty.
 * So unless its output is what is collected, none of these files exists while it runs.
 */
import { quoted } from './shell';

/** The first words of each script, by which the other finds it among the pod's processes. */
export const WRAPPER_TITLE = 'katib-hydrate wrapper';
export const COLLECTOR_TITLE = 'katib-hydrate collector';

export const NOT_STORED = 'katib-hydrate: the metrics were not stored';

/** The wrapper's exit code for that, which outlasts the pod in events and conditions. It is EX_IOERR of sysexits.h. */
export const NOT_STORED_CODE = 74;

/** Above the kernel's highest, so no real process has it. */
export const MADE_UP_PID = 4_194_305;

export function nameStateFiles(folder: string): string {
  return `handover=${folderWord(folder)}/.handover`;
}

export function state(name: string): string {
  return `"$handover.${name}"`;
}

/** An empty file takes no space, so this works on a full volume too. */
export function leaveWord(name: string): string {
  return `true >${state(name)}`;
}

/** Writes the marker by which Katib's file collector knows that the made-up process has succeeded. */
export function markCompleted(folder: string): string {
  return `echo completed >${folder}/${MADE_UP_PID}.pid`;
}

/** A folder as a shell word, to which `/NAME` can be appended. */
export function folderWord(folder: string): string {
  return quoted(folder.replace(/\/+$/, ''));
}
