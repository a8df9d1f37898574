import { isProfile, profilesLead } from '../krm/order';
import type { Resource } from '../krm/resource';
import { setting, type Transform } from './transform';

const WAVE = 'argocd.argoproj.io/sync-wave';

function waveOf(resource: Resource): number | undefined {
  const wave = resource.sourceAnnotation(WAVE);
  return wave === undefined ? undefined : parseInt(wave, 10) || 0;
}

/** Argo CD orders by wave and never by file. */
export const addSyncWaves: Transform = function* ({ inventory, config }) {
  if (!config.order.syncWaves) return;
  const applied = inventory.resources.filter((resource) => !inventory.isContext(resource));
  const profiles = profilesLead(applied) ? applied.filter(isProfile) : [];
  const inWave = (group: readonly Resource[], beyond: (others: Set<number>) => number) => {
    const members = new Set(group);
    const others = applied.flatMap((one) => (members.has(one) ? [] : (waveOf(one) ?? [])));
    const wave = String(beyond(new Set(others)));
    const unplaced = inventory.active(group).filter((one) => waveOf(one) === undefined);
    return unplaced.map((resource) => setting(resource, ['metadata', 'annotations', WAVE], wave));
  };
  const first = [...inventory.ofKind('', 'Namespace'), ...profiles];
  yield* inWave(first, (others) => Math.min(0, ...others) - 1);
  yield* inWave(inventory.sweeps, (others) => Math.max(0, ...others) + 1);
};
