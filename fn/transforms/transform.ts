import type { Finding } from '../findings/finding';
import type { Resource } from '../krm/resource';
import type { Run } from '../plan';
import type { Editor } from '../text/edit/editor';
import type { Json, Path } from '../text/json';

/** A change to one object, which `applyTransforms` makes and records. */
export interface Patch {
  resource: Resource;
  edit: (editor: Editor) => void;
}

/**
 * A transform yields patches and findings, and changes nothing itself. `inventory.current` shows it
 * each object with the patches of the earlier transforms applied.
 */
export type Transform = (run: Run) => Iterable<Patch | Finding>;

/** Builds the patch that sets a field, or that removes the field if `value` is undefined. */
export function setField(resource: Resource, path: Path, value: Json | undefined): Patch {
  const edit = (editor: Editor) => {
    if (value === undefined) editor.remove(path);
    else editor.set(path, value);
  };
  return { resource, edit };
}
