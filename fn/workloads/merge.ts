/** Kubernetes' strategic merge patch, as far as a pod's spec needs it. Operators use it to build their pods. */
import { isMap, type Json, type JsonMap, listAt, mapAt, setKey, valueAt } from '../text/json';

const DIRECTIVE = '$patch';

/** The lists that merge item by item, each with the field that identifies an item. Any other list is replaced whole. */
const MERGE_KEYS = new Map([
  ['containers', 'name'],
  ['initContainers', 'name'],
  ['env', 'name'],
  ['imagePullSecrets', 'name'],
  ['volumes', 'name'],
  ['volumeMounts', 'mountPath'],
  ['ports', 'containerPort'],
]);

/** What a null in a patch does to the field that it names. */
type OnNull = 'ignore' | 'remove';

/**
 * Merges maps, and later maps win. A null is ignored, because operators decode most such maps into Go
 * types, in which a null is the same as no field.
 */
export function mergeLayers(layers: readonly (Json | undefined)[]): JsonMap {
  const [first, ...patches] = layers.filter(isMap);
  return patches.reduce((base, patch) => mergeMaps(base, patch, 'ignore'), first ?? {});
}

/** Applies a patch that an operator uses as it is written, such as Argo's podSpecPatch. A null removes a field. */
export function applyRawPatch(base: JsonMap, patch: JsonMap): JsonMap {
  return mergeMaps(base, patch, 'remove');
}

function mergeMaps(base: JsonMap, patch: JsonMap, onNull: OnNull): JsonMap {
  const isRemoved = (key: string) => onNull === 'remove' && valueAt(patch, key) === null;
  const baseEntries = patch[DIRECTIVE] === 'replace' ? [] : Object.entries(base);
  const result = Object.fromEntries(baseEntries.filter(([key]) => !isRemoved(key)));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null || key === DIRECTIVE) continue;
    const mergeKey = MERGE_KEYS.get(key);
    if (isMap(value)) {
      setKey(result, key, mergeMaps(mapAt(result, key), value, onNull));
    } else if (Array.isArray(value) && mergeKey !== undefined) {
      setKey(result, key, mergeLists(listAt(result, key), value, mergeKey, onNull));
    } else {
      setKey(result, key, value);
    }
  }
  return result;
}

function mergeLists(base: Json[], patch: Json[], mergeKey: string, onNull: OnNull): Json[] {
  // An item `$patch: replace` says that the patch's other items replace the whole list.
  const isReplaceDirective = (item: Json) => valueAt(item, DIRECTIVE) === 'replace';
  if (patch.some(isReplaceDirective)) return patch.filter((item) => !isReplaceDirective(item));
  const items = new Map(base.map((item) => [valueAt(item, mergeKey), item]));
  for (const item of patch.filter(isMap)) {
    const key = valueAt(item, mergeKey);
    if (item[DIRECTIVE] === 'delete') items.delete(key);
    else items.set(key, mergeMaps(mapAt(items.get(key)), item, onNull));
  }
  return [...items.values()];
}

/** Joins lists of named items, such as `env`. An item is dropped if a later list has one with the same name. */
export function lastOfEachName(...lists: readonly Json[][]): Json[] {
  return lists.reduce((earlier, later) => {
    const names = new Set(later.map((item) => valueAt(item, 'name')));
    return [...earlier.filter((item) => !names.has(valueAt(item, 'name'))), ...later];
  }, []);
}
