import { finding } from '../../findings/finding';
import { findConfigMap } from '../../inventory/config-maps';
import type { Inventory } from '../../inventory/inventory';
import { isUnset } from '../../katib/defaults';
import { isMetadataReference, PLACEHOLDER } from '../../katib/parameters';
import type { Resource } from '../../krm/resource';
import { embeddedMap } from '../../text/embedded';
import {
  asText,
  at,
  isAbsent,
  isMap,
  type JsonMap,
  listAt,
  type Path,
  stringAt,
} from '../../text/json';
import { templateField } from '../../workloads/defaults';
import { REFERENCE_FIELDS } from '../../workloads/templates';
import { lostInGoTypes } from '../../katib/job-types';
import type { Rule } from './rule';

const TEMPLATE = ['spec', 'trialTemplate'];
const PARAMETERS = [...TEMPLATE, 'trialParameters'];

export const templateFields: Rule = function* (experiment) {
  const template = at(experiment.value, ...TEMPLATE);
  const refuse = (problem: string) =>
    finding('invalid-template', experiment.place(TEMPLATE), { problem });
  if (isAbsent(template)) {
    yield refuse('there is none');
    return;
  }
  for (const field of ['primaryContainerName', 'successCondition', 'failureCondition']) {
    if (isUnset(templateField(template, field)))
      yield refuse(`${field} is missing, and has no default here`);
  }
  if (isAbsent(at(template, 'trialParameters'))) yield refuse('trialParameters is missing');
  const reference = at(template, 'configMap');
  if (isAbsent(reference) === isAbsent(at(template, 'trialSpec')))
    yield refuse('it needs exactly one of trialSpec and configMap');
  else if (reference && !REFERENCE_FIELDS.every((field) => stringAt(reference, field)))
    yield refuse(`configMap needs ${REFERENCE_FIELDS.join(', ')}`);
};

export const trialParameters: Rule = function* (experiment) {
  const searched = listAt(experiment.value, 'spec', 'parameters').map((parameter) =>
    at(parameter, 'name'),
  );
  const [names, references] = [new Set<string>(), new Set<string>()];
  for (const [index, parameter] of listAt(experiment.value, ...PARAMETERS).entries()) {
    const [name, reference] = [stringAt(parameter, 'name'), stringAt(parameter, 'reference')];
    const refuse = (problem: string) =>
      finding('invalid-trial-parameter', experiment.place([...PARAMETERS, index]), { problem });
    if (name === undefined || reference === undefined)
      yield refuse('it lacks a name or a reference');
    else if (/[{}]/.test(name)) yield refuse('its name has a brace');
    else if (names.has(name)) yield refuse(`the name ${name} is repeated`);
    else if (references.has(reference)) yield refuse(`the reference ${reference} is repeated`);
    else if (
      searched.length > 0 &&
      !searched.includes(reference) &&
      !isMetadataReference(reference)
    ) {
      yield refuse(`${reference} is not in spec.parameters`);
    }
    names.add(name ?? '');
    references.add(reference ?? '');
  }
};

export const templateText: Rule = function* (experiment, inventory) {
  const template = hydratedTemplate(experiment, inventory);
  if (!template) return;
  const { text, job, resource, path } = template;
  const used = new Set(Array.from(text.matchAll(PLACEHOLDER), ([, name = '']) => name));
  const declared = listAt(experiment.value, ...PARAMETERS).map((parameter) =>
    asText(at(parameter, 'name')),
  );
  for (const [index, name] of declared.entries()) {
    if (/^[^{}]+$/.test(name) && !used.has(name))
      yield finding('trial-parameter-unused', experiment.place([...PARAMETERS, index]), { name });
  }
  for (const name of used) {
    if (!declared.includes(name))
      yield finding('trial-parameter-undeclared', experiment.place(PARAMETERS), { name });
  }

  const refuse = (problem: string, within: Path) =>
    finding('invalid-template', resource.place([...path, ...within]), { problem });
  for (const field of ['name', 'namespace']) {
    if (stringAt(job, 'metadata', field))
      yield refuse(`it may not set a ${field}`, ['metadata', field]);
  }
  if (job.apiVersion === 'batch/v1' && job.kind === 'Job')
    for (const lost of lostInGoTypes(job)) yield refuse(lost.problem, lost.path);
};

interface Template {
  resource: Resource;
  path: Path;
  job: JsonMap;
  /** What Katib searches for placeholders. */
  text: string;
}

function hydratedTemplate(experiment: Resource, inventory: Inventory): Template | undefined {
  const path = [...TEMPLATE, 'trialSpec'];
  const inline = at(experiment.value, ...path);
  if (isMap(inline))
    return { resource: experiment, path, job: inline, text: JSON.stringify(inline) };
  const [name, namespace, key] = REFERENCE_FIELDS.map((field) =>
    stringAt(experiment.value, ...TEMPLATE, 'configMap', field),
  );
  if (name === undefined || key === undefined) return undefined;
  const resource = findConfigMap(inventory, name, namespace, key);
  const text = stringAt(resource?.value, 'data', key) ?? '';
  const job = embeddedMap(text);
  return resource && job && { resource, path: ['data', key], job, text };
}
