/** Trial parameters: the placeholders in a template, and the values that they can take. */
import { asText, at, type Json, listAt, stringAt } from '../text/json';

export const PLACEHOLDER = /\$\{trialParameters\.(.+?)\}/g;
export const TRIAL_NAME_REFERENCE = '${trialSpec.Name}';

const METADATA_FIELDS = ['Name', 'Namespace', 'Kind', 'APIVersion', 'Labels', 'Annotations'];

export function placeholder(name: string): string {
  return `\${trialParameters.${name}}`;
}

/** Whether a template has placeholders, and writes each as `$${trialParameters.NAME}`. */
export function escapesPlaceholders(template: Json | undefined): boolean {
  const text = JSON.stringify(template ?? null);
  return text.includes('$${trialParameters.') && !/(?<!\$)\$\{trialParameters\./.test(text);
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
    const metadata = at(experimentSpec, 'trialTemplate', 'trialSpec', 'metadata');
    if (key && (field === 'Labels' || field === 'Annotations'))
      return [asText(at(metadata, field.toLowerCase(), key))];
    if (isMetadataReference(reference)) return ['name'];
    const parameter = named(listAt(experimentSpec, 'parameters'), reference);
    const type = at(parameter, 'parameterType');
    if (type === 'int' || type === 'double') return ['-1e-05'];
    const list = listAt(parameter, 'feasibleSpace', 'list');
    return list.length > 0 ? list.map(asText) : undefined;
  };
}
