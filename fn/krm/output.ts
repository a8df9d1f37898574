/** The texts that a run's manifests become, in the order of application. */
import { listAt, type Path } from '../text/json';
import { withFinalNewline } from '../text/lines';
import { type Operation, reordering } from '../text/edit/operation';
import { Manifest } from './manifest';
import { TIERS, type Tiers } from './order';
import type { Resource } from './resource';

export interface Written {
  manifest: Manifest;
  text: string;
}

export interface OutputOptions {
  tier: Tiers;
  /** Leave out the objects that never reach a cluster. */
  dropLocal: boolean;
  /** Whether to sort within a manifest's outermost List. One that kpt writes back to its file stays as it is. */
  sortsList: (manifest: Manifest) => boolean;
}

type Rank = (resources: readonly Resource[]) => number;

export function writeManifests(
  manifests: readonly Manifest[],
  { tier, dropLocal, sortsList }: OutputOptions,
): Written[] {
  const rank: Rank = (resources) =>
    resources.reduce<number>((least, resource) => Math.min(least, tier(resource)), TIERS.length);
  const isKept = (resource: Resource) => !dropLocal || !resource.isLocal;

  const edited = (manifest: Manifest): string => {
    const { resources } = manifest;
    const dropped = resources.filter((resource) => !isKept(resource));
    const operations: Operation[] = [];
    for (const resource of resources)
      for (const edit of resource.operations()) operations.push(edit);
    return manifest.patched(operations.concat(removals(dropped.map(({ path }) => path))));
  };

  const inPieces = (manifest: Manifest, items: readonly Manifest[]): string => {
    const stays = ({ lists, resources }: Manifest) => lists.length > 0 || resources.every(isKept);
    const ranks = items.filter(stays).map(({ resources }) => rank(resources.filter(isKept)));
    return manifest.rewritten(
      [
        removals(items.flatMap((item, index) => (stays(item) ? [] : [['items', index]]))),
        sortsList(manifest) ? reordering(['items'], orderOf(ranks)) : [],
      ],
      items.map((item) => (stays(item) ? edited(item) : undefined)),
    );
  };

  const write = (manifest: Manifest): string => {
    const { pieces, lists, origin, root } = manifest;
    if (pieces) return inPieces(manifest, pieces.items);
    const text = edited(manifest);
    const list = lists.at(-1);
    if (!list || !sortsList(manifest)) return text;
    const isSame = text === manifest.yaml.text;
    return sorted(isSame ? manifest : new Manifest(text, origin, root).identifyWhole(), list, rank);
  };

  return manifests
    .filter(({ resources }) => resources.length === 0 || resources.some(isKept))
    .map((manifest) => ({ manifest, position: rank(manifest.resources.filter(isKept)) }))
    .sort((left, right) => left.position - right.position)
    .map(({ manifest }) => ({ manifest, text: write(manifest) }));
}

/** Last first, so that no removal shifts the place of another. */
function removals(paths: readonly Path[]): Operation[] {
  return paths.map((path): Operation => ({ op: 'remove', path })).reverse();
}

/** The indexes of the ranks, from the lowest rank up. */
function orderOf(ranks: readonly number[]): number[] {
  return [...ranks.keys()].sort((left, right) => (ranks[left] ?? 0) - (ranks[right] ?? 0));
}

/** A List in order, unless that would part an alias from its anchor. */
function sorted(manifest: Manifest, list: Path, rank: Rank): string {
  const members = listAt(manifest.value, ...list).map((): Resource[] => []);
  for (const resource of manifest.resources)
    members[Number(resource.path[list.length])]?.push(resource);
  const ranks = members.map(rank);
  let latest = 0;
  const isStuck = ranks.some(
    (own, index) =>
      own < (latest = Math.max(latest, own)) && !manifest.yaml.isMovable([...list, index]),
  );
  return isStuck ? manifest.yaml.text : manifest.patched(reordering(list, orderOf(ranks)));
}

/** A document with the comment-only ones that were around it. */
export function withMargins({ manifest: { margins }, text }: Written): string {
  return margins.before + (margins.after === '' ? text : withFinalNewline(text) + margins.after);
}
