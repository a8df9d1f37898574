/** Makes a trial's job from a template as Katib's controller does: by replacing text, with no escaping. */
import type { Inventory } from '../inventory/inventory';
import {
  escapesPlaceholders,
  isMetadataReference,
  metadataReference,
  placeholder,
} from '../katib/parameters';
import type { Resource } from '../krm/resource';
import { embeddedMap } from '../text/embedded';
import {
  clone,
  isMap,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  parseJson,
  type Path,
  scalarText,
  stringAt,
  valueAt,
} from '../text/json';
import { parseIfValid } from '../text/read/parse';
import { templateReference } from '../workloads/templates';

const TEMPLATE_PATH = ['spec', 'trialTemplate'];

/** An Experiment's template after hydration, and where it is. */
export interface HydratedTemplate {
  /** The object that holds the template: the Experiment, or a ConfigMap. */
  resource: Resource;
  path: Path;
  /** The YAML text of a template in a ConfigMap. An inline template has none: Katib prints it as JSON. */
  text?: string;
  /** The job, before any parameter is filled in. */
  value: JsonMap;
  /** The Experiment's `trialParameters`. */
  parameters: Json[];
}

/** The value that one trial has for each search parameter, by the parameter's name. */
export type ParameterValues = ReadonlyMap<string, string>;

interface Replacement {
  from: string;
  to: string;
}

/** Undefined if the input does not have the template, or if the template is not a YAML object. */
export function findHydratedTemplate(
  experiment: Resource,
  inventory: Inventory,
): HydratedTemplate | undefined {
  const path = [...TEMPLATE_PATH, 'trialSpec'];
  const inline = valueAt(inventory.current(experiment), ...path);
  const parameters = listAt(inventory.current(experiment), ...TEMPLATE_PATH, 'trialParameters');
  if (isMap(inline)) return { resource: experiment, path, value: inline, parameters };

  const { configMap, key = '' } = templateReference(experiment, inventory) ?? {};
  if (!configMap) return undefined;
  const text = stringAt(inventory.current(configMap), 'data', key) ?? '';
  const value = embeddedMap(text);
  return value && { resource: configMap, path: ['data', key], text, value, parameters };
}

/**
 * Chooses a value for each search parameter that `trialParameters` refers to: the given value, or else
 * the first of the parameter's list or the minimum of its range.
 */
export function chooseParameterValues(
  trialParameters: readonly Json[],
  experiment: Resource,
  givenValues: ParameterValues,
): ParameterValues {
  const searchParameters = listAt(experiment.source, 'spec', 'parameters');
  const values = new Map<string, string>();
  for (const trialParameter of trialParameters) {
    const name = scalarText(valueAt(trialParameter, 'reference'));
    if (metadataReference(name)) continue;
    const searchParameter = searchParameters.find(
      (parameter) => valueAt(parameter, 'name') === name,
    );
    const space = valueAt(searchParameter, 'feasibleSpace');
    // An architecture search has no feasibleSpace, so there the name stands in for a value.
    const defaultValue = scalarText(valueAt(space, 'list', 0) ?? valueAt(space, 'min') ?? name);
    values.set(name, givenValues.get(name) ?? defaultValue);
  }
  return values;
}

/** Returns the job, or a string that says why Katib cannot make one. */
export function generateJob(
  experiment: Resource,
  template: HydratedTemplate,
  trialName: string,
  values: ParameterValues,
): JsonMap | string {
  // A template for Flux doubles each placeholder's `$`. Flux takes the extra one off before Katib sees it.
  const escape = escapesPlaceholders(template.value) ? '$' : '';
  const replacements: Replacement[] = [];
  for (const parameter of template.parameters) {
    const reference = scalarText(valueAt(parameter, 'reference'));
    const value =
      values.get(reference) ??
      resolveMetadataReference(reference, template.value, trialName, experiment);
    if (value === undefined) return `the template has nothing for the reference ${reference}`;
    replacements.push({
      from: escape + placeholder(scalarText(valueAt(parameter, 'name'))),
      to: value,
    });
  }
  const job = fillInTemplate(template, replacements);
  if (!job) {
    const shown = [...values].map(([name, value]) => `${name}=${value}`).join(', ');
    return `Katib does not escape values, and the template does not parse with ${shown}`;
  }
  const { namespace } = experiment.reference;
  const { apiVersion = null, kind = null, metadata, ...rest } = job;
  const identity = { name: trialName, ...(namespace && { namespace }) };
  // `identity` is spread twice, so that its keys are printed first and its values still win.
  return { apiVersion, kind, metadata: { ...identity, ...mapAt(metadata), ...identity }, ...rest };
}

/** The value of a reference such as `${trialSpec.Name}` or `${trialSpec.Labels[key]}`, if it has one. */
function resolveMetadataReference(
  reference: string,
  job: JsonMap,
  trialName: string,
  experiment: Resource,
): string | undefined {
  if (!isMetadataReference(reference)) return undefined;
  const { field = '', key = '' } = metadataReference(reference) ?? {};
  if (field === 'Name') return trialName;
  if (field === 'Namespace') return experiment.namespace ?? 'default';
  if (field === 'Kind') return scalarText(job.kind);
  if (field === 'APIVersion') return scalarText(job.apiVersion);
  // What is left is `Labels` or `Annotations`.
  const value = valueAt(job, 'metadata', field.toLowerCase(), key);
  return typeof value === 'string' ? value : undefined;
}

/** Returns a new object, which the caller may edit. Undefined if the filled-in text does not parse to one. */
function fillInTemplate(
  { text, value }: HydratedTemplate,
  replacements: readonly Replacement[],
): JsonMap | undefined {
  // Katib replaces placeholders in the JSON text of an inline template, so a value can break that text.
  let filled = text ?? JSON.stringify(value);
  // With a function as the replacement, a `$` in the value has no special meaning.
  for (const { from, to } of replacements) filled = filled.replaceAll(from, () => to);
  // The text differs for each Experiment, so a cache would not help. In parsed YAML an alias shares its
  // value with its anchor, and the clone keeps an edit of one from changing the other.
  const job =
    text === undefined ? parseJson(filled) : clone(parseIfValid(filled)?.root.value ?? null);
  return isMap(job) ? job : undefined;
}
