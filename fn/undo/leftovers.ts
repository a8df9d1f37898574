/**
 * Finds leftovers: generated text that no undo record covers, because the user copied it or because
 * the record is gone. A leftover can be recognised only by what it looks like.
 */
import type { StoredResource } from '../krm/stored-resource';
import { embeddedMap } from '../text/embedded';
import { type Json, type Path, scalarText, valueAt, walkJson } from '../text/json';
import { WRAPPER_LAST_WORD, WRAPPER_LENGTH } from './record';

/** Text that has a leftover contains one of these, so any other text need not be parsed. */
const KEYWORDS = [WRAPPER_LAST_WORD, 'runtimePatches'];

/** Whether the `manager` of an item in a TrainJob's `runtimePatches` is this tool. */
export function isGeneratedPatchManager(manager: string): boolean {
  return manager.startsWith('katib-hydrate.dev/');
}

/**
 * Returns the paths of the generated commands and TrainJob patches in an object. If the object had an
 * undo record, `undone` is its value after undoing, and is searched in place of the stored value.
 */
export function findLeftovers(resource: StoredResource, undone?: Json): Path[] {
  const mayHaveTemplates = resource.is('', 'ConfigMap') || resource.group === 'kubeflow.org';
  const mayHaveLeftovers = mayHaveTemplates && KEYWORDS.some((word) => resource.mayContain(word));
  return mayHaveLeftovers ? findLeftoversUnder(undone ?? resource.stored, []) : [];
}

function findLeftoversUnder(root: Json, rootPath: Path): Path[] {
  return [...walkJson(root, rootPath)].flatMap(([path, value]) => {
    if (isGeneratedCommand(path, value) || isGeneratedPatch(path, value)) return [path];
    const isConfigMapData = path[0] === 'data';
    if (!isConfigMapData || !KEYWORDS.some((word) => scalarText(value).includes(word))) return [];
    const document = embeddedMap(scalarText(value));
    // A template has no name. A document with a name is a whole manifest, stored here for some other purpose.
    const isTemplate =
      document !== undefined && valueAt(document, 'metadata', 'name') === undefined;
    return isTemplate ? findLeftoversUnder(document, path) : [];
  });
}

function isGeneratedCommand(path: Path, value: Json): boolean {
  return path.at(-1) === 'command' && valueAt(value, WRAPPER_LENGTH - 1) === WRAPPER_LAST_WORD;
}

function isGeneratedPatch(path: Path, value: Json): boolean {
  return (
    path.at(-2) === 'runtimePatches' &&
    isGeneratedPatchManager(scalarText(valueAt(value, 'manager')))
  );
}
