/** The names and paths that the policy's CEL, its scripts and its preview have to agree on. */
import { DEFAULT_LOG_FILE } from '../katib/defaults';

/** The volume that holds the state files, through which the wrapper and the collector talk. */
export const STATE_VOLUME = 'katib-hydrate';

/** Where the trainer and the collector both mount that volume. */
export { STATE_FOLDER } from '../plan/collector/volumes';

/**
 * Where the collector mounts that volume a second time, to use as HOST_PROC. That folder has to be on
 * another device than its parent, which a mount under /dev is.
 */
export const PROCESS_FOLDER = '/dev/katib-hydrate';

/** The environment variables that tell the collector's script about its pod. */
export const METRICS_PATH_ENV = 'KATIB_HYDRATE_PATH';
export const METRICS_FOLDER_ENV = 'KATIB_HYDRATE_FOLDER';
export const MAY_EXIT_ENV = 'KATIB_HYDRATE_MAY_LEAVE';

/** The redirection that Katib's webhook appends to a command, for the StdOut collector only. */
export const KATIB_REDIRECT = ` 1>${DEFAULT_LOG_FILE} 2>&1 `;
/** Part of the text that Katib's webhook appends to every command that it rewrites. */
export const KATIB_MARKER = '&& echo completed > ';

/** The Namespace label that says which Pod Security level is enforced. */
export const POD_SECURITY_ENFORCE_LABEL = 'pod-security.kubernetes.io/enforce';
