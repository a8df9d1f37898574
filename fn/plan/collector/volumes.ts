/** The volumes that a trainer shares with its collector. */
import { posix } from 'node:path';
import { suggestionFolder, suggestionName, type TrialOwner } from '../../katib/trial-owner';
import { asText, at, freeName, type Json, type JsonMap, mapAt } from '../../text/json';
import type { SharedVolume } from '../plan';

/** Where the trainer's wrapper and the collector's leave word for each other. */
export const STATE_FOLDER = '/katib-hydrate';

const MOUNT_FIELDS = ['name', 'mountPath', 'subPath', 'subPathExpr'];

export function scratchVolume(
  wanted: string,
  mountPath: string,
  volumes: readonly Json[],
): SharedVolume {
  const name = freeName(wanted, volumes);
  return { volume: { name, emptyDir: {} }, mount: { name, mountPath } };
}

export function suggestionVolumeOf(
  owner: TrialOwner,
  trialName: string,
  volumes: readonly Json[],
): SharedVolume | undefined {
  const mountPath = suggestionFolder(owner);
  if (mountPath === undefined) return undefined;
  const name = freeName('suggestion-volume', volumes);
  return {
    volume: { name, persistentVolumeClaim: { claimName: suggestionName(owner) ?? '' } },
    mount: { name, mountPath, subPath: `${owner.experiment?.name ?? ''}/${trialName}` },
  };
}

export interface MetricsVolume {
  /** Undefined where the user has a volume there. */
  added: SharedVolume | undefined;
  mount: JsonMap;
  isScratch: boolean;
}

export function mountAt(folder: string, mounts: readonly Json[]): Json | undefined {
  const plain = (path: string) => posix.relative('/', `/${path}`);
  return mounts.find((mount) => plain(asText(at(mount, 'mountPath'))) === plain(folder));
}

/** A second mount at one path would be refused, so a volume that the user has there is shared instead. */
export function metricsVolumeAt(
  folder: string,
  mounts: readonly Json[],
  volumes: readonly Json[],
): MetricsVolume {
  const own = mountAt(folder, mounts);
  if (own === undefined) {
    const added = scratchVolume('metrics-volume', folder, volumes);
    return { added, mount: added.mount, isScratch: true };
  }
  const volume = volumes.find((candidate) => at(candidate, 'name') === at(own, 'name'));
  const shared = Object.entries(mapAt(own)).filter(([field]) => MOUNT_FIELDS.includes(field));
  return {
    added: undefined,
    mount: Object.fromEntries(shared),
    isScratch: at(volume, 'emptyDir') !== undefined,
  };
}
