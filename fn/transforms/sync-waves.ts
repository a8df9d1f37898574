/** `order.syncWaves`: Argo CD applies objects in the order of their sync waves, and ignores their order in a file. */
import type { Inventory } from '../inventory/inventory';
import { isProfile, profilesComeFirst } from '../krm/order';
import type { Resource } from '../krm/resource';
import { type Patch, setField, type Transform } from './transform';

const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';

/** Puts Namespaces and Profiles in a wave before all other objects, and Experiments and Trials in a wave after them. */
export const addSyncWaves: Transform = function* ({ inventory, config }) {
  if (!config.order.syncWaves) return;
  const applied = inventory.resources.filter((resource) => !inventory.isContext(resource));

  const profiles = profilesComeFirst(applied) ? applied.filter(isProfile) : [];
  const namespacesAndProfiles = [...inventory.ofKind('', 'Namespace'), ...profiles];
  // An object that names no wave is in wave 0.
  const firstWave = Math.min(0, ...wavesOfOthers(applied, namespacesAndProfiles)) - 1;
  yield* putInWave(namespacesAndProfiles, firstWave, inventory);

  const lastWave = Math.max(0, ...wavesOfOthers(applied, inventory.experimentsAndTrials)) + 1;
  yield* putInWave(inventory.experimentsAndTrials, lastWave, inventory);
};

/** Collects the waves that the user gave to the objects outside `group`. */
function wavesOfOthers(all: readonly Resource[], group: readonly Resource[]): Set<number> {
  const members = new Set(group);
  const waves = new Set<number>();
  for (const resource of all) {
    if (members.has(resource)) continue;
    const wave = readWave(resource);
    if (wave !== undefined) waves.add(wave);
  }
  return waves;
}

/** An object stays in its wave if the user gave it one. */
function putInWave(group: readonly Resource[], wave: number, inventory: Inventory): Patch[] {
  return inventory
    .editableAmong(group)
    .filter((resource) => readWave(resource) === undefined)
    .map((resource) => setField(resource, ['metadata', 'annotations', SYNC_WAVE], String(wave)));
}

/** Reads the wave that the user gave an object. Text that is not a number counts as 0. */
function readWave(resource: Resource): number | undefined {
  const text = resource.sourceAnnotation(SYNC_WAVE);
  if (text === undefined) return undefined;
  return parseInt(text, 10) || 0;
}
