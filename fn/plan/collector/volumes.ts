/** The volumes that a trainer shares with its collector. */
import { posix } from 'node:path';
import { suggestionFolder, suggestionName, type TrialOwner } from '../../katib/trial-owner';
import { type Json, type JsonMap, mapAt, scalarText, unusedName, valueAt } from '../../text/json';
import type { SharedVolume } from '../plan';

/** Where the added volume is mounted if the user already has a volume at the metrics folder. */
export const STATE_FOLDER = '/katib-hydrate';

/**
 * Katib's file collector reports once a process has ended, so its script shows it a made-up process
 * in this folder. The folder must be on another device than its parent, as any volume under /dev is.
 * The pod's own /dev/shm may be the node's, so the added volume is mounted over it.
 */
export const PROCESS_FOLDER = '/dev/shm';

const MOUNT_FIELDS = ['name', 'mountPath', 'subPath', 'subPathExpr'];

/** The suggestion's volume, as Katib's webhook mounts it for an algorithm that passes checkpoints between trials. */
export function suggestionVolumeOf(
  owner: TrialOwner,
  trialName: string,
  volumes: readonly Json[],
  experimentName = owner.experiment?.name ?? '',
): SharedVolume | undefined {
  const mountPath = suggestionFolder(owner);
  if (mountPath === undefined) return undefined;
  const name = unusedName('suggestion-volume', volumes);
  return {
    volume: { name, persistentVolumeClaim: { claimName: suggestionName(owner) ?? '' } },
    mount: { name, mountPath, subPath: `${experimentName}/${trialName}` },
  };
}

/** The mount whose path is exactly this folder, ignoring differences such as a trailing slash. */
export function mountAt(folder: string, mounts: readonly Json[]): Json | undefined {
  const normalize = (path: string) => posix.relative('/', `/${path}`);
  return mounts.find(
    (mount) => normalize(scalarText(valueAt(mount, 'mountPath'))) === normalize(folder),
  );
}

/**
 * A copy, for the collector, of the user's mount at a folder. Kubernetes refuses a second mount at
 * one path, so the two containers share the user's volume instead of getting a new one there.
 */
export function sharedMountAt(folder: string, mounts: readonly Json[]): JsonMap | undefined {
  const mount = mountAt(folder, mounts);
  if (mount === undefined) return undefined;
  const fields = Object.entries(mapAt(mount)).filter(([field]) => MOUNT_FIELDS.includes(field));
  return Object.fromEntries(fields);
}
