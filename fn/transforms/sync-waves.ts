import { isProfile, profilesLead } from '../krm/order';
import type { Resource } from '../krm/resource';
import { asText, at } from '../text/json';
import type { Patch, Transform } from './transform';

const WAVE = 'argocd.argoproj.io/sync-wave';

function waveOf(resource: Resource): number | undefined {
  const wave = resource.metadataMentions(WAVE)
    ? at(resource.source, 'metadata', 'annotations', WAVE)
    : undefined;
  return wave === undefined ? undefined : parseInt(asText(wave), 10) || 0;
}

/** Argo CD orders by wave and never by file. */
export const addSyncWaves: Transform = function* ({ inventory, config }) {
  if (!config.order.syncWaves) return;
  const applied = inventory.resources.filter((resource) => !inventory.isContext(resource));
  const profiles = profilesLead(applied) ? applied.filter(isProfile) : [];
  const first = [...inventory.ofKind('', 'Namespace'), ...profiles];
  const last = [...inventory.experiments, ...inventory.trials];
  const wavesApartFrom = (resources: readonly Resource[]) => {
    const apart = new Set(resources);
    return [
      0,
      ...new Set(
        applied.flatMap((resource) => (apart.has(resource) ? [] : (waveOf(resource) ?? []))),
      ),
    ];
  };
  function* assign(resources: readonly Resource[], wave: number): Iterable<Patch> {
    for (const resource of inventory
      .active(resources)
      .filter((candidate) => waveOf(candidate) === undefined)) {
      yield {
        resource,
        edit: (editor) => {
          editor.set(['metadata', 'annotations', WAVE], String(wave));
        },
      };
    }
  }
  yield* assign(first, Math.min(...wavesApartFrom(first)) - 1);
  yield* assign(last, Math.max(...wavesApartFrom(last)) + 1);
};
