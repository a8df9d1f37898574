/** Kubernetes' strategic merge, as far as a pod's spec needs it. Operators patch their pods with it. */
import { at, isMap, type Json, type JsonMap, listAt, mapAt, put } from '../text/json';

const DIRECTIVE = '$patch';

/** The lists that merge item by item, with the field that tells their items apart. Any other is replaced. */
const MERGE_KEYS = new Map([
  ['containers', 'name'],
  ['initContainers', 'name'],
  ['env', 'name'],
  ['imagePullSecrets', 'name'],
  ['volumes', 'name'],
  ['volumeMounts', 'mountPath'],
  ['ports', 'containerPort'],
]);

/** Later layers win. Most come through Go's types, where a null is the same as no field. */
export function merged(layers: readonly (Json | undefined)[]): JsonMap {
  const [first, ...patches] = layers.filter(isMap);
  return patches.reduce((base, patch) => mergedMaps(base, patch, false), first ?? {});
}

/** For a patch that is applied as it is written, so that a null removes a field. */
export function withRawPatch(base: JsonMap, patch: JsonMap): JsonMap {
  return mergedMaps(base, patch, true);
}

function mergedMaps(base: JsonMap, patch: JsonMap, nullRemoves: boolean): JsonMap {
  const isRemoved = (key: string) => nullRemoves && at(patch, key) === null;
  const kept = patch[DIRECTIVE] === 'replace' ? [] : Object.entries(base);
  const result = Object.fromEntries(kept.filter(([key]) => !isRemoved(key)));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null || key === DIRECTIVE) continue;
    const mergeKey = MERGE_KEYS.get(key);
    if (isMap(value)) put(result, key, mergedMaps(mapAt(result, key), value, nullRemoves));
    else if (Array.isArray(value) && mergeKey !== undefined)
      put(result, key, mergedLists(listAt(result, key), value, mergeKey, nullRemoves));
    else put(result, key, value);
  }
  return result;
}

function mergedLists(base: Json[], patch: Json[], mergeKey: string, nullRemoves: boolean): Json[] {
  const isReplacement = (item: Json) => at(item, DIRECTIVE) === 'replace';
  if (patch.some(isReplacement)) return patch.filter((item) => !isReplacement(item));
  const items = new Map(base.map((item) => [at(item, mergeKey), item]));
  for (const item of patch.filter(isMap)) {
    const key = at(item, mergeKey);
    if (item[DIRECTIVE] === 'delete') items.delete(key);
    else items.set(key, mergedMaps(mapAt(items.get(key)), item, nullRemoves));
  }
  return [...items.values()];
}

/** The items of a list such as `env`, where a later one takes the whole place of its namesake. */
export function lastOfEachName(...lists: readonly Json[][]): Json[] {
  return lists.reduce((earlier, later) => {
    const names = new Set(later.map((item) => at(item, 'name')));
    return [...earlier.filter((item) => !names.has(at(item, 'name'))), ...later];
  }, []);
}
