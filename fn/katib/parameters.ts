/** Trial parameters: the placeholders in a template, and the values that they can take. */
import { asText, at, type Json, listAt, stringAt } from '../text/json';

export const PLACEHOLDER = /\$\{trialParameters\.(.+?)\}/g;
export const TRIAL_NAME_REFERENCE = '${trialSpec.Name}';

const METADATA =
  /\$\{trialSpec\.(?:Name|Namespace|Kind|APIVersion|(Labels|Annotations)(?:\[(.+)\])?)\}/;

export function placeholder(name: string): string {
  return `\${trialParameters.${name}}`;
}

export function isMetadataReference(reference: string): boolean {
  return METADATA.test(reference);
}

/** Values that stand for all a parameter can take; undefined where they cannot be known. */
export type ValuesOf = (name: string) => string[] | undefined;

export function parameterValues(experimentSpec: Json | undefined): ValuesOf {
  const named = (list: Json[], name: string) => list.find((item) => at(item, 'name') === name);
  return (name) => {
    const declared = named(listAt(experimentSpec, 'trialTemplate', 'trialParameters'), name);
    const reference = stringAt(declared, 'reference') ?? '';
    const [isMetadata, field, key] = METADATA.exec(reference) ?? [];
    if (field && key)
      return [
        asText(
          at(experimentSpec, 'trialTemplate', 'trialSpec', 'metadata', field.toLowerCase(), key),
        ),
      ];
    if (isMetadata) return ['name'];
    const parameter = named(listAt(experimentSpec, 'parameters'), reference);
    const type = at(parameter, 'parameterType');
    if (type === 'int' || type === 'double') return ['-1e-05'];
    const list = listAt(parameter, 'feasibleSpace', 'list');
    return list.length > 0 ? list.map(asText) : undefined;
  };
}
