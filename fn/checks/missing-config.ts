import { finding, type Finding } from '../findings/finding';
import { katibConfigIn } from '../inventory/config-maps';
import type { Run } from '../plan';
import { type Json, nodesIn } from '../text/json';
import { type Change, renames, VERSION } from '../undo/record';
import { type Restoration, subjectOf } from '../undo/restoration';

/**
 * With no config, a run may be the second of two in a pipe, and undo what the first was told to do.
 * The user's own edits change generated values, but take away no generated field or image.
 */
export function* lostWithoutConfig(
  { resource, record, undone }: Restoration,
  regenerated: readonly Change[],
  { inventory, recalled }: Run,
): Iterable<Finding> {
  // Another release writes other text under any config.
  if (record?.version !== VERSION || record.pod || recalled.has(resource)) return;
  const subjects = new Set(regenerated.map(([, steps]) => subjectOf(steps)));
  const field = undone.find(
    ([kind, steps]) => ['add', 'set', 'drop'].includes(kind) && !subjects.has(subjectOf(steps)),
  );
  const images = imagesIn(inventory.current(resource));
  // Where katib-config names the collector's image, a new one needs no config.
  const image = katibConfigIn(inventory)
    ? undefined
    : imagesIn(resource.stored).find((old) => !images.includes(old));

  const what =
    undone.some(renames) && !regenerated.some(renames)
      ? 'the hash in its name'
      : image
        ? `the image ${image}`
        : field && subjectOf(field[1]);
  if (what) yield finding('config-missing', resource.place(), { what });
}

function imagesIn(value: Json): string[] {
  return [...nodesIn(value)].flatMap(([path, item]) =>
    path.at(-1) === 'image' && typeof item === 'string' ? item : [],
  );
}
