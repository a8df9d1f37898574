/** The names by which the policy's expressions, its scripts and its preview refer to the same things. */
import { DEFAULT_LOG_FILE } from '../katib/defaults';

export const STATE_VOLUME = 'katib-hydrate';

/** Where the trainer and the collector share that volume. */
export { STATE_FOLDER } from '../plan/collector/volumes';

/** Its second mount in the collector. HOST_PROC has to be on another device than its parent, as under /dev. */
export const PROCESS_FOLDER = '/dev/katib-hydrate';

/** The variables that tell the collector's script about its pod. */
export const METRICS_PATH = 'KATIB_HYDRATE_PATH';
export const METRICS_FOLDER = 'KATIB_HYDRATE_FOLDER';
export const MAY_LEAVE = 'KATIB_HYDRATE_MAY_LEAVE';

/** What Katib's webhook appends to a command: the first for StdOut, and the second always. */
export const KATIB_REDIRECT = ` 1>${DEFAULT_LOG_FILE} 2>&1 `;
export const KATIB_MARKER = '&& echo completed > ';

export const ENFORCED_LEVEL = 'pod-security.kubernetes.io/enforce';
