/** Writes the text of each manifest after a run, in the order in which they are to be applied. */
import type { Operation } from '../text/edit/operation';
import { listAt } from '../text/json';
import { createLimitCounter } from '../text/limits';
import { withFinalNewline } from '../text/lines';
import { Manifest } from './manifest';
import { type TierRanker, TIERS } from './order';
import type { StoredResource } from './stored-resource';

/** A manifest of the input, and its text in the output. */
export interface Written {
  manifest: Manifest;
  text: string;
}

export interface OutputOptions {
  tier: TierRanker;
  patchOf: (resource: StoredResource) => readonly Operation[];
  /** Whether an object is left out of the output. */
  isDropped: (resource: StoredResource) => boolean;
  /** Whether to sort the items of a List. A List that kpt writes back to its file is not sorted. */
  sortsList: (manifest: Manifest) => boolean;
}

export function writeManifests(
  manifests: readonly Manifest[],
  { tier, patchOf, isDropped, sortsList }: OutputOptions,
): Written[] {
  const isWritten = (resource: StoredResource) => !isDropped(resource);
  // A manifest is left out if all its objects are. A List that was empty to begin with stays.
  const hasOutput = ({ resources }: Manifest) =>
    resources.length === 0 || resources.some(isWritten);

  const sortByTier = (unsorted: readonly Manifest[]): Manifest[] =>
    unsorted
      .map((manifest) => ({
        manifest,
        rank: earliestTier(manifest.resources.filter(isWritten), tier),
      }))
      .sort((left, right) => left.rank - right.rank)
      .map(({ manifest }) => manifest);

  const addOutputBytes = createLimitCounter('outputBytes');
  const editedText = (manifest: Manifest): string => {
    const { resources } = manifest;
    // Objects are removed last first, so that no removal changes the index of another.
    const dropped = resources.filter(isDropped).reverse();
    const removals = dropped.map(({ path }): Operation => ({ op: 'remove', path }));
    const text = manifest.patched([...resources.flatMap(patchOf), ...removals]);
    addOutputBytes(text.length);
    return text;
  };

  const write = (manifest: Manifest): string => {
    const { pieces, isList, origin, yaml } = manifest;
    if (pieces) {
      const items = pieces.items.filter(hasOutput);
      const ordered = sortsList(manifest) ? sortByTier(items) : items;
      return manifest.withItems(ordered.map(editedText));
    }
    const text = editedText(manifest);
    if (!isList || !sortsList(manifest)) return text;
    const edited =
      text === yaml.text ? manifest : new Manifest(text, origin).findResourcesByParsing();
    return sortUncutList(edited, tier);
  };

  const ordered = sortByTier(manifests.filter(hasOutput));
  return ordered.map((manifest) => ({ manifest, text: write(manifest) }));
}

/** A List ranks as the earliest of its objects. An empty List ranks after every tier. */
function earliestTier(resources: readonly StoredResource[], tier: TierRanker): number {
  return resources.reduce<number>(
    (least, resource) => Math.min(least, tier(resource)),
    TIERS.length,
  );
}

/**
 * Sorts a List that could not be cut into items, by a patch of moves. The List stays as it is if a
 * move would separate an alias from its anchor.
 */
function sortUncutList(manifest: Manifest, tier: TierRanker): string {
  // An item can be a List itself, and so have several objects.
  const resourcesByItem = listAt(manifest.value, 'items').map((): StoredResource[] => []);
  for (const resource of manifest.resources) {
    const [, index] = resource.path;
    resourcesByItem[Number(index)]?.push(resource);
  }
  // This is an insertion sort. For each rank, it tracks the index at which the next such item belongs.
  let nextIndexes = Array.from({ length: TIERS.length + 1 }, () => 0);
  const moves: Extract<Operation, { op: 'move' }>[] = [];
  for (const [index, resources] of resourcesByItem.entries()) {
    const itemRank = earliestTier(resources, tier);
    const newIndex = nextIndexes[itemRank] ?? 0;
    nextIndexes = nextIndexes.map((next, rank) => (rank < itemRank ? next : next + 1));
    if (newIndex !== index) {
      moves.push({ op: 'move', from: ['items', index], path: ['items', newIndex] });
    }
  }
  const canSort = moves.every(({ from }) => manifest.yaml.isMovable(from));
  return manifest.patched(canSort ? moves : []);
}

/** A document's text, with the markers and comment-only documents that were around it in the input. */
export function withMargins({ manifest: { margins }, text }: Written): string {
  return margins.before + (margins.after === '' ? text : withFinalNewline(text) + margins.after);
}
