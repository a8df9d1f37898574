/** What this folder writes is frozen: live Experiments hold that text, and Katib refuses edits to them. */
import { STATE_FOLDER } from '../../plan/collector/volumes';
import { quoted, SCRIPT_NAME } from '../shell';

export const SUCCEEDED = `${STATE_FOLDER}/succeeded`;

/** Long enough for an image pull, or for the other container's longest restart back-off. */
export const HANDSHAKE_SECONDS = 600;

/** The start of a container's `command`. Kubernetes would read `$$` and `$(` in it, so they are doubled. */
export function commandFor(text: string): string[] {
  return [
    'sh',
    '-c',
    text.replace(/\$+(?=\()|\${2,}/g, (dollars) => dollars + dollars),
    SCRIPT_NAME,
  ];
}

/** Writes the marker that Katib's collectors look for. They also find the main process by this very text. */
export function markCompleted(folder: string): string {
  const path = folder.replace(/\/+$/, '');
  const note = quoted(path) === path ? '' : ` # echo completed > ${path.replace(/\s/g, ' ')}/`;
  return `echo completed > ${quoted(path)}/$$.pid${note}`;
}
