/** Trial parameters: the placeholders in a template, and the values that they can take. */
import { asText, at, isMap, type Json, type JsonMap, listAt, put, stringAt } from '../text/json';

const OPENING = '${trialParameters.';
export const PLACEHOLDER = /\$\{trialParameters\.(.+?)\}/g;
export const TRIAL_NAME_REFERENCE = '${trialSpec.Name}';

const METADATA_FIELDS = ['Name', 'Namespace', 'Kind', 'APIVersion', 'Labels', 'Annotations'];

export function placeholder(name: string): string {
  return `${OPENING}${name}}`;
}

/** Most strings are too short. Scripts are full of dollars, at each of which `includes` would stop. */
function hasPlaceholder(text: string): boolean {
  return text.length >= OPENING.length && /\$\{trialParameters\./.test(text);
}

/** Each key and string of a template that has a placeholder. */
export function textsWithPlaceholders(value: Json | undefined, found: string[] = []): string[] {
  if (typeof value === 'string' && hasPlaceholder(value)) found.push(value);
  else if (Array.isArray(value)) for (const item of value) textsWithPlaceholders(item, found);
  else if (isMap(value)) {
    for (const key of Object.keys(value)) {
      if (hasPlaceholder(key)) found.push(key);
      textsWithPlaceholders(value[key], found);
    }
  }
  return found;
}

/** Whether a template has placeholders, and writes each as `$${trialParameters.NAME}`. */
export function escapesPlaceholders(template: Json | undefined): boolean {
  const texts = textsWithPlaceholders(template);
  return texts.length > 0 && !texts.some((text) => /(?<!\$)\$\{trialParameters\./.test(text));
}

/** A copy of a template, with each key and string that has a placeholder put through `replace`. */
export function withPlaceholders(value: Json, replace: (text: string) => string): Json {
  if (typeof value === 'string') return hasPlaceholder(value) ? replace(value) : value;
  if (Array.isArray(value)) return value.map((item) => withPlaceholders(item, replace));
  if (!isMap(value)) return value;
  const copy: JsonMap = {};
  for (const key of Object.keys(value))
    put(
      copy,
      hasPlaceholder(key) ? replace(key) : key,
      withPlaceholders(value[key] ?? null, replace),
    );
  return copy;
}

/** The field and key of `${trialSpec.Field[key]}`. Katib finds that anywhere in a reference, and ignores the rest. */
export function metadataReference(reference: string): { field: string; key: string } | undefined {
  const inner = /\$\{trialSpec\.(.+?)\}/.exec(reference)?.[1];
  if (inner === undefined) return undefined;
  const [, field = inner, key = ''] = /(.+)\[(.+)\]/.exec(inner) ?? [];
  return { field, key };
}

export function isMetadataReference(reference: string): boolean {
  return METADATA_FIELDS.includes(metadataReference(reference)?.field ?? '');
}

/** Values that stand for all a parameter can take; undefined where they cannot be known. */
export type ValuesOf = (name: string) => string[] | undefined;

export function parameterValues(experimentSpec: Json | undefined): ValuesOf {
  const named = (list: Json[], name: string) => list.find((item) => at(item, 'name') === name);
  return (name) => {
    const declared = named(listAt(experimentSpec, 'trialTemplate', 'trialParameters'), name);
    const reference = stringAt(declared, 'reference') ?? '';
    const { field, key } = metadataReference(reference) ?? {};
    if (key && (field === 'Labels' || field === 'Annotations'))
      return [
        asText(
          at(experimentSpec, 'trialTemplate', 'trialSpec', 'metadata', field.toLowerCase(), key),
        ),
      ];
    if (isMetadataReference(reference)) return ['name'];
    const parameter = named(listAt(experimentSpec, 'parameters'), reference);
    const type = at(parameter, 'parameterType');
    if (type === 'int' || type === 'double') return ['-1e-05'];
    const list = listAt(parameter, 'feasibleSpace', 'list');
    return list.length > 0 ? list.map(asText) : undefined;
  };
}
