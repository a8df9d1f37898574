import type { Finding } from '../findings/finding';
import type { Resource } from '../krm/resource';
import type { Run } from '../plan';
import type { Editor } from '../text/edit/editor';
import type { Json, Path } from '../text/json';

/** A change to one object, for the pipeline to make and record. */
export interface Patch {
  resource: Resource;
  edit: (editor: Editor) => void;
}

/** Sees the patches of the transforms before it in `inventory.current`, and changes nothing itself. */
export type Transform = (run: Run) => Iterable<Patch | Finding>;

/** The patch that gives a field a value, or with undefined removes it. */
export function setting(resource: Resource, path: Path, value: Json | undefined): Patch {
  const edit = (editor: Editor) => {
    if (value === undefined) editor.remove(path);
    else editor.set(path, value);
  };
  return { resource, edit };
}
