/** Trial parameters: the placeholders in a template, and the values that they can take. */
import { type Json, listAt, scalarText, stringAt, valueAt } from '../text/json';

export const PLACEHOLDER = /\$\{trialParameters\.(.+?)\}/g;
export const TRIAL_NAME_REFERENCE = '${trialSpec.Name}';

/** The fields that Katib accepts in a reference of the form `${trialSpec.Field}`. */
const METADATA_FIELDS = ['Name', 'Namespace', 'Kind', 'APIVersion', 'Labels', 'Annotations'];
const ESCAPED_PLACEHOLDER_START = '$${trialParameters.';
const UNESCAPED_PLACEHOLDER_START = /(?<!\$)\$\{trialParameters\./;

export function placeholder(name: string): string {
  return `\${trialParameters.${name}}`;
}

/**
 * Whether a template has placeholders and writes every one as `$${trialParameters.NAME}`, which
 * protects them from Flux's variable substitution.
 */
export function escapesPlaceholders(template: Json | undefined): boolean {
  // Katib itself turns an inline template into JSON text and replaces placeholders in that text, so
  // a placeholder counts wherever it is, even in a key. This searches the JSON text for that reason.
  const text = JSON.stringify(template ?? null);
  return text.includes(ESCAPED_PLACEHOLDER_START) && !UNESCAPED_PLACEHOLDER_START.test(text);
}

/**
 * Parses a trial parameter's reference of the form `${trialSpec.Field}` or `${trialSpec.Field[key]}`.
 * Katib looks for that form anywhere in the reference, and ignores the text around it.
 */
export function metadataReference(reference: string): { field: string; key: string } | undefined {
  const inner = /\$\{trialSpec\.(.+?)\}/.exec(reference)?.[1];
  if (inner === undefined) return undefined;
  const [, field = inner, key = ''] = /(.+)\[(.+)\]/.exec(inner) ?? [];
  return { field, key };
}

export function isMetadataReference(reference: string): boolean {
  return METADATA_FIELDS.includes(metadataReference(reference)?.field ?? '');
}

/**
 * Gives sample values of the trial parameter with a name, or undefined if they cannot be known. The
 * samples show which characters a value can put into a command.
 */
export type SampleValuesOf = (name: string) => string[] | undefined;

/** Stands for a trial's name, namespace, kind or API version. No shell gives those a special meaning. */
export const SAMPLE_NAME = 'name';
const SAMPLE_NUMBER = '-1e-05';

export function parameterValues(experimentSpec: Json | undefined): SampleValuesOf {
  const findNamed = (list: Json[], name: string) =>
    list.find((item) => valueAt(item, 'name') === name);
  return (name) => {
    const declared = findNamed(listAt(experimentSpec, 'trialTemplate', 'trialParameters'), name);
    const reference = stringAt(declared, 'reference') ?? '';
    const { field, key } = metadataReference(reference) ?? {};
    const metadata = valueAt(experimentSpec, 'trialTemplate', 'trialSpec', 'metadata');
    if (key && (field === 'Labels' || field === 'Annotations')) {
      return [scalarText(valueAt(metadata, field.toLowerCase(), key))];
    }
    if (isMetadataReference(reference)) return [SAMPLE_NAME];
    const parameter = findNamed(listAt(experimentSpec, 'parameters'), reference);
    const type = valueAt(parameter, 'parameterType');
    if (type === 'int' || type === 'double') return [SAMPLE_NUMBER];
    const list = listAt(parameter, 'feasibleSpace', 'list');
    return list.length > 0 ? list.map(scalarText) : undefined;
  };
}
