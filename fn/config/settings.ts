/** Dotted settings, as `--set` and a ConfigMap give them: `istio.mode=wrap`, `namespaces.0.name=team-a`. */
import { fail, type Place } from '../findings/finding';
import { didYouMean } from '../findings/did-you-mean';
import {
  childAt,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  type Path,
  setKey,
  splitCommaList,
} from '../text/json';
import { childSchema, knownKeys, type Schema, schemaAt } from './schema';

export interface Setting {
  key: string;
  value: string;
  place: Place;
}

/** Writes a setting into a KatibHydrate object, adding maps and lists as needed. Returns the path of the field. */
export function applySetting(object: JsonMap, setting: Setting): Path {
  const path = parseKey(setting);
  let parent: JsonMap | Json[] = object;
  for (const [depth, step] of path.entries()) {
    const nextStep = path[depth + 1];
    if (nextStep === undefined) {
      setChild(parent, step, parseValue(setting.value, schemaAt(path)), setting);
      break;
    }
    const present: Json | undefined = childAt(parent, step);
    const collection: JsonMap | Json[] =
      typeof nextStep === 'number' ? listAt(present) : mapAt(present);
    setChild(parent, step, collection, setting);
    parent = collection;
  }
  return path;
}

function setChild(
  parent: JsonMap | Json[],
  step: string | number,
  value: Json,
  setting: Setting,
): void {
  if (!Array.isArray(parent)) {
    setKey(parent, String(step), value);
  } else if (Number(step) <= parent.length) {
    parent[Number(step)] = value;
  } else {
    refuse(setting, `${setting.key} skips item ${parent.length} of the list`);
  }
}

function refuse({ place }: Setting, problem: string): never {
  return fail('invalid-config', place, { problem });
}

/** Turns a dotted key into a path, guided by the schema. An index may be written `a.0.b` or `a[0].b`. */
function parseKey(setting: Setting): Path {
  const { key } = setting;
  const path: (string | number)[] = ['spec'];
  let words = key.replace(/\[(\d+)\]/g, '.$1').split('.');
  while (words.length > 0) {
    const schema = schemaAt(path);
    if (typeof schema?.additionalProperties === 'object') {
      // In a map with free keys, such as labels or image names, a key may have dots of its own. It runs up
      // to the last word that names a field of the map's values, or else to the end.
      const fields = knownKeys(schema.additionalProperties);
      const fieldIndex = words.findLastIndex((word) => fields.includes(word));
      const keyLength = fieldIndex > 0 ? fieldIndex : words.length;
      path.push(words.slice(0, keyLength).join('.'));
      words = words.slice(keyLength);
      continue;
    }

    // There is no schema inside a value that may be anything, such as a container. Any step is allowed there.
    const [word = '', ...rest] = words;
    const mayBeList = !schema || schema.items !== undefined;
    const step = mayBeList && /^\d+$/.test(word) ? Number(word) : word;
    const allowsAnyKey =
      !schema || (schema.additionalProperties !== false && typesOf(schema).includes('object'));
    if (!allowsAnyKey && !childSchema(schema, step)) {
      refuse(setting, `unknown key "${key}"${didYouMean(key, dottedKeys(schemaAt(['spec'])))}`);
    }
    path.push(step);
    words = rest;
  }
  return path;
}

/** Lists the dotted key of every setting under a schema. */
function dottedKeys(schema: Schema | undefined): string[] {
  return knownKeys(schema).flatMap((key) => {
    const inner = dottedKeys(childSchema(schema, key));
    return inner.length > 0 ? inner.map((rest) => `${key}.${rest}`) : [key];
  });
}

/** Where the schema gives no type, text that looks like a boolean or an integer is read as one. */
function typesOf(schema: Schema | undefined): string[] {
  return [schema?.type ?? ['boolean', 'integer']].flat();
}

/** Converts a setting's text to the field's type. Text that fits none of its types stays text, for the validator to refuse. */
function parseValue(text: string, schema: Schema | undefined): Json {
  const types = typesOf(schema);
  if (types.includes('null') && text === 'null') return null;
  if (types.includes('boolean') && (text === 'true' || text === 'false')) return text === 'true';
  if (types.includes('integer') && /^-?\d+$/.test(text)) return Number(text);
  return schema?.items?.type === 'string' ? splitCommaList(text) : text;
}
