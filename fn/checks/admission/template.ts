import { finding } from '../../findings/finding';
import { isUnset } from '../../katib/defaults';
import { decode } from '../../katib/go/decode';
import { lostInGoTypes } from '../../katib/job-types';
import { isMetadataReference, PLACEHOLDER, placeholder } from '../../katib/parameters';
import type { Resource } from '../../krm/resource';
import { embeddedMap } from '../../text/embedded';
import {
  at,
  isAbsent,
  isMap,
  type JsonMap,
  listAt,
  mapAt,
  type Path,
  stringAt,
} from '../../text/json';
import { templateField } from '../../workloads/defaults';
import { REFERENCE_FIELDS, templateReference } from '../../workloads/templates';
import { type Refusal, refusal, type Rule, type Subject } from './rule';

const TEMPLATE = ['spec', 'trialTemplate'];
const PARAMETERS = [...TEMPLATE, 'trialParameters'];

type Stage = 'source' | 'hydrated';

/** Katib sees the hydrated template. A fault that hydration hides would come back with another mode. */
export const template: Rule = (subject) => {
  const ofHydrated = [...judge(subject, 'hydrated')];
  if (ofHydrated.length > 0) return ofHydrated;
  return Array.from(judge(subject, 'source'), (found) => ({
    ...found,
    message: `${found.message} (as written: hydration happens to hide it)`,
    isHarmless: true,
  }));
};

function* judge(subject: Subject, stage: Stage): Iterable<Refusal> {
  const { experiment, inventory } = subject;
  const valueOf = (resource: Resource) =>
    stage === 'source' ? resource.source : inventory.current(resource);
  const refuse = (problem: string) => refusal(experiment, [['trialTemplate'], problem]);
  const written = at(valueOf(experiment), ...TEMPLATE);
  if (isAbsent(written)) {
    yield refuse('there is none');
    return;
  }
  const fields =
    stage === 'source'
      ? mapAt(subject.spec, 'trialTemplate')
      : decode(written, 'TrialTemplate').value;
  for (const field of ['primaryContainerName', 'successCondition', 'failureCondition']) {
    if (isUnset(templateField(fields, field)))
      yield refuse(`${field} is missing, and has no default here`);
  }
  if (!fields.trialParameters) yield refuse('trialParameters is missing or empty');
  yield* trialParameters(subject, fields);

  const { trialSpec: job, configMap } = fields;
  const reference = templateReference(experiment, inventory);
  if (!job === !configMap) yield refuse('it needs exactly one of trialSpec and configMap');
  else if (isMap(job)) {
    yield* placeholders(experiment, fields, JSON.stringify(job));
    yield* jobFields(job, experiment, [...TEMPLATE, 'trialSpec']);
  } else if (!reference?.namespace) {
    yield refuse(`configMap needs ${REFERENCE_FIELDS.join(', ')}`);
  } else {
    const { configMap: referenced, key } = reference;
    if (!referenced) return;
    const text = stringAt(valueOf(referenced), 'data', key);
    const stored = embeddedMap(text ?? '');
    if (text === undefined)
      yield { ...refuse(`the ConfigMap has no key ${key}`), isHarmless: true };
    else yield* placeholders(experiment, fields, text);
    if (stored) yield* jobFields(stored, referenced, ['data', key]);
  }
}

function* trialParameters({ experiment, spec }: Subject, fields: JsonMap): Iterable<Refusal> {
  const searched = listAt(spec, 'parameters').map((parameter) => at(parameter, 'name'));
  const isKnown = (reference: string) =>
    searched.length === 0 || searched.includes(reference) || isMetadataReference(reference);
  const names = new Set<string>();
  const references = new Set<string>();
  for (const [index, parameter] of listAt(fields, 'trialParameters').entries()) {
    const name = stringAt(parameter, 'name');
    const reference = stringAt(parameter, 'reference');
    const refuse = (problem: string) =>
      refusal(experiment, [[...PARAMETERS.slice(1), index], problem]);
    if (name === undefined || reference === undefined)
      yield refuse('it lacks a name or a reference');
    else if (/[{}]/.test(name)) yield refuse('its name has a brace');
    else if (fields.trialSpec && /[&<>"\\\p{Cc}\u2028\u2029]/u.test(name))
      yield refuse('its name has a character that Go escapes in JSON, so Katib cannot find it');
    else if (names.has(name)) yield refuse(`the name ${name} is repeated`);
    else if (references.has(reference)) yield refuse(`the reference ${reference} is repeated`);
    else if (!isKnown(reference)) yield refuse(`${reference} is not in spec.parameters`);
    names.add(name ?? '');
    references.add(reference ?? '');
  }
}

function* placeholders(experiment: Resource, fields: JsonMap, text: string): Iterable<Refusal> {
  let rest = text;
  for (const [index, parameter] of listAt(fields, 'trialParameters').entries()) {
    const name = stringAt(parameter, 'name');
    if (name === undefined || /[{}]/.test(name)) continue;
    if (!text.includes(placeholder(name)))
      yield finding('trial-parameter-unused', experiment.place([...PARAMETERS, index]), { name });
    rest = rest.replaceAll(placeholder(name), 'value');
  }
  const undeclared = [...new Set(rest.match(PLACEHOLDER))].map((left) =>
    left.replace(PLACEHOLDER, '$1').slice(0, 60),
  );
  const name = undeclared.join(', ');
  if (name) yield finding('trial-parameter-undeclared', experiment.place(PARAMETERS), { name });
}

function* jobFields(job: JsonMap, resource: Resource, path: Path): Iterable<Refusal> {
  const refuse = (problem: string, within: Path) =>
    finding('invalid-template', resource.place([...path, ...within]), { problem });
  for (const field of ['name', 'namespace']) {
    if (stringAt(job, 'metadata', field))
      yield refuse(`it may not set a ${field}`, ['metadata', field]);
  }
  if (/\/.*\//.test(stringAt(job, 'apiVersion') ?? ''))
    yield refuse('an apiVersion has at most one slash', ['apiVersion']);
  if (job.apiVersion !== 'batch/v1' || job.kind !== 'Job') return;
  for (const lost of lostInGoTypes(job))
    yield { ...refuse(lost.problem, lost.path), isHarmless: lost.kind === 'rewritten' };
}
