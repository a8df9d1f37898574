/** The texts that a run's manifests become, in the order of application. */
import { listAt } from '../text/json';
import { budgetOf } from '../text/limits';
import { withFinalNewline } from '../text/lines';
import type { Operation } from '../text/edit/operation';
import { Manifest } from './manifest';
import { TIERS, type Tiers } from './order';
import type { StoredResource } from './stored-resource';

export interface Written {
  manifest: Manifest;
  text: string;
}

export interface OutputOptions {
  tier: Tiers;
  patchOf: (resource: StoredResource) => readonly Operation[];
  /** Whether an object is left out. */
  isDropped: (resource: StoredResource) => boolean;
  /** Whether to sort within a List. One that kpt writes back to its file stays as it is. */
  sortsList: (manifest: Manifest) => boolean;
}

type Rank = (resources: readonly StoredResource[]) => number;

export function writeManifests(
  manifests: readonly Manifest[],
  { tier, patchOf, isDropped, sortsList }: OutputOptions,
): Written[] {
  const rank: Rank = (resources) =>
    resources.reduce<number>((least, resource) => Math.min(least, tier(resource)), TIERS.length);
  const isKept = (resource: StoredResource) => !isDropped(resource);

  const spend = budgetOf('outputBytes');
  const edited = (manifest: Manifest): string => {
    const { resources } = manifest;
    const dropped = resources.filter((resource) => !isKept(resource));
    // Last first, so that no removal shifts the place of another.
    const removals = dropped.reverse().map(({ path }): Operation => ({ op: 'remove', path }));
    const text = manifest.patched([...resources.flatMap(patchOf), ...removals]);
    spend(text.length);
    return text;
  };

  const inOrder = (some: readonly Manifest[], sorts: boolean): Manifest[] =>
    some
      .filter(({ resources }) => resources.length === 0 || resources.some(isKept))
      .map((manifest) => ({ manifest, position: rank(manifest.resources.filter(isKept)) }))
      .sort((left, right) => (sorts ? left.position - right.position : 0))
      .map(({ manifest }) => manifest);

  const write = (manifest: Manifest): string => {
    const { pieces, isList, origin, yaml } = manifest;
    if (pieces) return manifest.withItems(inOrder(pieces.items, sortsList(manifest)).map(edited));
    const text = edited(manifest);
    if (!isList || !sortsList(manifest)) return text;
    return sorted(text === yaml.text ? manifest : new Manifest(text, origin).collect(), rank);
  };

  return inOrder(manifests, true).map((manifest) => ({ manifest, text: write(manifest) }));
}

/** A List that could not be cut, in order, unless that would part an alias from its anchor. */
function sorted(manifest: Manifest, rank: Rank): string {
  const members = listAt(manifest.value, 'items').map((): StoredResource[] => []);
  for (const resource of manifest.resources) members[Number(resource.path[1])]?.push(resource);
  // For each rank, where the next item of that rank belongs.
  let places = Array.from({ length: TIERS.length + 1 }, () => 0);
  const moves = members.map(rank).flatMap((own, index) => {
    const place = places[own] ?? 0;
    places = places.map((each, other) => (other < own ? each : each + 1));
    return place === index
      ? []
      : [{ op: 'move' as const, from: ['items', index], path: ['items', place] }];
  });
  const isStuck = moves.some(({ from }) => !manifest.yaml.isMovable(from));
  return manifest.patched(isStuck ? [] : moves);
}

/** A document with the comment-only ones that were around it. */
export function withMargins({ manifest: { margins }, text }: Written): string {
  return margins.before + (margins.after === '' ? text : withFinalNewline(text) + margins.after);
}
