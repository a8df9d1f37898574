/** Notices when a run without a config takes away what an earlier run's config asked for. */
import { finding, type Finding } from '../findings/finding';
import { findKatibConfig } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import type { Run } from '../plan';
import { type Json, walkJson } from '../text/json';
import { type Change, isRename, RECORD_VERSION } from '../undo/record';
import { changedFieldName, type Restoration } from '../undo/restoration';

/**
 * A run with no config may be the second of two in a pipe, and would then undo what the first was told
 * to do. The sign of that is a generated name, image or field that is gone. The user's own edits change
 * generated values, but take none of those away. `regenerated` are this run's changes to the object.
 */
export function* lostWithoutConfig(
  { resource, record, undone }: Restoration,
  regenerated: readonly Change[],
  { inventory, recalled }: Run,
): Iterable<Finding> {
  // What another release wrote differs from this run's output under any config.
  const isFromThisRelease = record?.version === RECORD_VERSION && !record.pod;
  if (!isFromThisRelease || recalled.has(resource)) return;

  const what =
    describeLostName(undone, regenerated) ??
    describeLostImage(resource, inventory) ??
    describeLostField(undone, regenerated);
  if (what) yield finding('config-missing', resource.place(), { what });
}

function describeLostName(
  undone: readonly Change[],
  regenerated: readonly Change[],
): string | undefined {
  return undone.some(isRename) && !regenerated.some(isRename) ? 'the hash in its name' : undefined;
}

function describeLostImage(resource: Resource, inventory: Inventory): string | undefined {
  // katib-config names the collector's image, so with it in the input the image can change without a config.
  if (findKatibConfig(inventory)) return undefined;
  const currentImages = listImages(inventory.current(resource));
  const lost = listImages(resource.stored).find((image) => !currentImages.includes(image));
  return lost ? `the image ${lost}` : undefined;
}

function describeLostField(
  undone: readonly Change[],
  regenerated: readonly Change[],
): string | undefined {
  const regeneratedFields = new Set(regenerated.map(([, steps]) => changedFieldName(steps)));
  return undone
    .filter(([kind]) => ['add', 'set', 'drop'].includes(kind))
    .map(([, steps]) => changedFieldName(steps))
    .find((field) => !regeneratedFields.has(field));
}

function listImages(object: Json): string[] {
  const images: string[] = [];
  for (const [path, value] of walkJson(object)) {
    if (path.at(-1) === 'image' && typeof value === 'string') images.push(value);
  }
  return images;
}
