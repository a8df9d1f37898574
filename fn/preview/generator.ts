/** How Katib's controller makes a trial's job of a template: by replacing text, with no escaping. */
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
  asText,
  at,
  clone,
  isMap,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  parseJson,
  type Path,
  stringAt,
} from '../text/json';
import { parseIfValid } from '../text/read/parse';
import { templateReference } from '../workloads/templates';

const TEMPLATE = ['spec', 'trialTemplate'];

/** A hydrated template, and where it is. */
export interface TemplateText {
  /** The Experiment, or a ConfigMap. */
  resource: Resource;
  path: Path;
  /** The YAML of one in a ConfigMap. Katib prints an inline one as JSON. */
  text?: string;
  /** Before any parameter is filled in. */
  value: JsonMap;
  /** The Experiment's `trialParameters`. */
  parameters: Json[];
}

export type Values = ReadonlyMap<string, string>;

export function templateOf(experiment: Resource, inventory: Inventory): TemplateText | undefined {
  const path = [...TEMPLATE, 'trialSpec'];
  const inline = at(inventory.current(experiment), ...path);
  const parameters = listAt(inventory.current(experiment), ...TEMPLATE, 'trialParameters');
  if (isMap(inline)) return { resource: experiment, path, value: inline, parameters };
  const { configMap, key = '' } = templateReference(experiment, inventory) ?? {};
  const text = stringAt(configMap && inventory.current(configMap), 'data', key) ?? '';
  const value = embeddedMap(text);
  return (
    configMap && value && { resource: configMap, path: ['data', key], text, value, parameters }
  );
}

/** A value for each search parameter: the given one, else the first of its list or the least of its range. */
export function assignments(used: readonly Json[], experiment: Resource, given: Values): Values {
  const parameters = listAt(experiment.source, 'spec', 'parameters');
  const references = used.map((parameter) => asText(at(parameter, 'reference')));
  return new Map(
    references
      .filter((reference) => !metadataReference(reference))
      .map((name) => {
        const named = parameters.find((parameter) => at(parameter, 'name') === name);
        const space = at(named, 'feasibleSpace');
        // An architecture search has no space to take from, so its names stand for its values.
        return [name, given.get(name) ?? asText(at(space, 'list', 0) ?? at(space, 'min') ?? name)];
      }),
  );
}

/** The job, or why Katib can make none. */
export function generateJob(
  experiment: Resource,
  template: TemplateText,
  trialName: string,
  values: Values,
): JsonMap | string {
  const replacements: [string, string][] = [];
  // Flux's substitution will have taken the escapes off before Katib sees them.
  const escape = escapesPlaceholders(template.value) ? '$' : '';
  for (const parameter of template.parameters) {
    const reference = asText(at(parameter, 'reference'));
    const value =
      values.get(reference) ?? metadataValue(reference, template.value, trialName, experiment);
    if (value === undefined) return `the template has nothing for the reference ${reference}`;
    replacements.push([escape + placeholder(asText(at(parameter, 'name'))), value]);
  }
  const job = filledIn(template, replacements);
  if (!job) {
    const shown = [...values].map(([name, value]) => `${name}=${value}`).join(', ');
    return `Katib does not escape values, and the template does not parse with ${shown}`;
  }
  const { namespace } = experiment.reference;
  const { apiVersion = null, kind = null, metadata, ...rest } = job;
  const identity = { name: trialName, ...(namespace && { namespace }) };
  return { apiVersion, kind, metadata: { ...identity, ...mapAt(metadata), ...identity }, ...rest };
}

function metadataValue(
  reference: string,
  job: JsonMap,
  trialName: string,
  experiment: Resource,
): string | undefined {
  const { field = '', key = '' } = metadataReference(reference) ?? {};
  if (field === 'Name') return trialName;
  if (field === 'Namespace') return experiment.namespace ?? 'default';
  if (field === 'Kind' || field === 'APIVersion')
    return asText(field === 'Kind' ? job.kind : job.apiVersion);
  const value = isMetadataReference(reference) && at(job, 'metadata', field.toLowerCase(), key);
  return typeof value === 'string' ? value : undefined;
}

/** A value of its own, which the caller may edit. */
function filledIn(
  { text, value }: TemplateText,
  replacements: readonly [string, string][],
): JsonMap | undefined {
  const fill = (part: string) =>
    replacements.reduce((done, [from, to]) => done.replaceAll(from, () => to), part);
  // Not remembered as other embedded text is, since each Experiment fills in a text of its own.
  const job =
    text === undefined
      ? parseJson(fill(JSON.stringify(value)))
      : clone(parseIfValid(fill(text))?.root.value ?? null);
  return isMap(job) ? job : undefined;
}
