/** What a run did on account of `--keep`, of context, or for want of a config. */
import { finding } from '../findings/finding';
import { type Json, samePath } from '../text/json';
import { type Change, NAME_PATH } from '../undo/record';
import { type Restoration, subjectOf } from '../undo/restoration';
import type { Check } from './check';

export const keptExperiments: Check = function* ({ kept }) {
  for (const [experiment, { edition }] of kept) {
    const state = edition === undefined ? 'was never hydrated' : `is in edition ${edition}`;
    yield finding('live-experiment-kept', experiment.place(['spec']), { state });
  }
};

/**
 * With no config, a run may be the second of two in a pipe, and undo what the first was told to do.
 * The user's own edits change generated values, but take away no generated field or image.
 */
export function* lostWithoutConfig(restoration: Restoration, regenerated: readonly Change[]) {
  const { resource, undone } = restoration;
  if (undone.length === 0) return;
  const subjects = new Set(regenerated.map(([, steps]) => subjectOf(steps)));
  const field = undone.find(
    ([kind, steps]) => ['add', 'set', 'drop'].includes(kind) && !subjects.has(subjectOf(steps)),
  );
  const images = imagesIn(resource.value);
  const image = imagesIn(resource.stored).find((old) => !images.includes(old));
  const renames = (changes: readonly Change[]) =>
    changes.some(([, steps]) => samePath(steps, NAME_PATH));
  const what =
    renames(undone) && !renames(regenerated)
      ? 'the hash in its name'
      : image
        ? `the image ${image}`
        : field && subjectOf(field[1]);
  if (what) yield finding('config-missing', resource.place(), { what });
}

function imagesIn(value: Json): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    key === 'image' && typeof item === 'string' ? [item] : imagesIn(item),
  );
}
