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
  const first = [...inventory.ofKind('', 'Namespace'), ...profiles];
  const last = inventory.sweeps;
  for (const [group, step, outermost] of [
    [first, -1, Math.min],
    [last, 1, Math.max],
  ] as const) {
    const members = new Set(group);
    const others = new Set(applied.flatMap((one) => (members.has(one) ? [] : (waveOf(one) ?? []))));
    const wave = String(outermost(0, ...others) + step);
    for (const resource of inventory.active(group).filter((one) => waveOf(one) === undefined))
      yield setting(resource, ['metadata', 'annotations', WAVE], wave);
  }
};
