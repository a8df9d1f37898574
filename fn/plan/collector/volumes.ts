/** The volumes that a trainer shares with its collector. */
import { posix } from 'node:path';
import { suggestionFolder, suggestionName, type TrialOwner } from '../../katib/trial-owner';
import { asText, at, freeName, type Json, type JsonMap, mapAt } from '../../text/json';
import type { SharedVolume } from '../plan';

/** Where the two share a volume if the metrics' folder is on one of the user's. */
export const STATE_FOLDER = '/katib-hydrate';

/**
 * Where the file collector is shown its made-up process. That has to be on another device than its
 * parent, as any volume under /dev is. The pod's own /dev/shm may be the node's, so ours covers it.
 */
export const PROCESS_FOLDER = '/dev/shm';

const MOUNT_FIELDS = ['name', 'mountPath', 'subPath', 'subPathExpr'];

export function suggestionVolumeOf(
  owner: TrialOwner,
  trialName: string,
  volumes: readonly Json[],
  experimentName = owner.experiment?.name ?? '',
): SharedVolume | undefined {
  const mountPath = suggestionFolder(owner);
  if (mountPath === undefined) return undefined;
  const name = freeName('suggestion-volume', volumes);
  return {
    volume: { name, persistentVolumeClaim: { claimName: suggestionName(owner) ?? '' } },
    mount: { name, mountPath, subPath: `${experimentName}/${trialName}` },
  };
}

export function mountAt(folder: string, mounts: readonly Json[]): Json | undefined {
  const plain = (path: string) => posix.relative('/', `/${path}`);
  return mounts.find((mount) => plain(asText(at(mount, 'mountPath'))) === plain(folder));
}

/** A second mount at one path would be refused, so a volume that the user has there is shared instead. */
export function sharedMountAt(folder: string, mounts: readonly Json[]): JsonMap | undefined {
  const own = mountAt(folder, mounts);
  const fields = Object.entries(mapAt(own)).filter(([field]) => MOUNT_FIELDS.includes(field));
  return own === undefined ? undefined : Object.fromEntries(fields);
}
