/** Dotted settings, as `--set` and a ConfigMap give them: `istio.mode=wrap`, `namespaces.0.name=team-a`. */
import { fail, type Place } from '../findings/finding';
import { didYouMean } from '../findings/suggestion';
import {
  child,
  commaList,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  type Path,
  put,
} from '../text/json';
import { childSchema, knownKeys, type Schema, schemaAt } from './schema';

export interface Setting {
  key: string;
  value: string;
  place: Place;
}

/** Writes a setting into a KatibHydrate object, and returns the path that it took. */
export function applySetting(object: JsonMap, setting: Setting): Path {
  const path = pathOf(setting);
  let parent: JsonMap | Json[] = object;
  for (const [depth, step] of path.entries()) {
    const next = path[depth + 1];
    const present: Json | undefined = child(parent, step);
    const collection: JsonMap | Json[] =
      typeof next === 'number' ? listAt(present) : mapAt(present);
    const value = next === undefined ? typed(setting.value, schemaAt(path)) : collection;
    if (!Array.isArray(parent)) put(parent, String(step), value);
    else if (Number(step) <= parent.length) parent[Number(step)] = value;
    else refuse(setting, `${setting.key} skips item ${parent.length} of the list`);
    parent = collection;
  }
  return path;
}

function refuse({ place }: Setting, problem: string): never {
  return fail('invalid-config', place, { problem });
}

function pathOf(setting: Setting): Path {
  const { key } = setting;
  const path: (string | number)[] = ['spec'];
  const words = key.replace(/\[(\d+)\]/g, '.$1').split('.');
  while (words.length > 0) {
    const schema = schemaAt(path);
    const word = words[0] ?? '';
    if (typeof schema?.additionalProperties === 'object') {
      // The keys of a free map, such as labels and images, have dots of their own.
      const fields = knownKeys(schema.additionalProperties);
      const end = words.findLastIndex((candidate) => fields.includes(candidate));
      path.push(words.splice(0, end > 0 ? end : words.length).join('.'));
      continue;
    }
    const step = /^\d+$/.test(word) && (!schema || schema.items) ? Number(word) : word;
    const isOpen =
      !schema || (schema.additionalProperties !== false && typesOf(schema).includes('object'));
    if (!isOpen && !childSchema(schema, step))
      refuse(setting, `unknown key "${key}"${didYouMean(key, dottedKeys(schemaAt(['spec'])))}`);
    path.push(step);
    words.shift();
  }
  return path;
}

function dottedKeys(schema: Schema | undefined): string[] {
  return knownKeys(schema).flatMap((key) => {
    const inner = dottedKeys(childSchema(schema, key));
    return inner.length > 0 ? inner.map((rest) => `${key}.${rest}`) : [key];
  });
}

function typesOf(schema: Schema | undefined): string[] {
  return [schema?.type ?? ['boolean', 'integer']].flat();
}

/** Text that fits none of the field's types stays text, for the validator to refuse. */
function typed(text: string, schema: Schema | undefined): Json {
  const types = typesOf(schema);
  if (types.includes('null') && text === 'null') return null;
  if (types.includes('boolean') && (text === 'true' || text === 'false')) return text === 'true';
  if (types.includes('integer') && /^-?\d+$/.test(text)) return Number(text);
  return schema?.items?.type === 'string' ? commaList(text) : text;
}
