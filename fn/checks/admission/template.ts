/** What Katib's validating webhook refuses in an Experiment's trialTemplate. */
import { finding } from '../../findings/finding';
import { isUnset } from '../../katib/defaults';
import { decode } from '../../katib/go/decode';
import { findJobDecodingLosses } from '../../katib/job-types';
import { isMetadataReference, PLACEHOLDER, placeholder } from '../../katib/parameters';
import type { Resource } from '../../krm/resource';
import { embeddedMap } from '../../text/embedded';
import {
  isAbsent,
  isMap,
  type JsonMap,
  listAt,
  mapAt,
  type Path,
  stringAt,
  valueAt,
} from '../../text/json';
import { templateField } from '../../workloads/defaults';
import { REFERENCE_FIELDS, templateReference } from '../../workloads/templates';
import type { DecodedExperiment } from '../experiment-rule';
import { buildRefusal, type Refusal } from './rule';

const TEMPLATE_PATH = ['spec', 'trialTemplate'];
const PARAMETERS_PATH = [...TEMPLATE_PATH, 'trialParameters'];
const REQUIRED_FIELDS = ['primaryContainerName', 'successCondition', 'failureCondition'];

const BRACE = /[{}]/;
const ESCAPED_IN_GO_JSON = /[&<>"\\\p{Cc}\u2028\u2029]/u;
/** A placeholder that is never closed runs on through the template, so a message shows only its start. */
const MAX_SHOWN_NAME_LENGTH = 60;

type Stage = 'source' | 'hydrated';

/**
 * Katib sees the hydrated template, so that is validated first. If it passes, the source is validated
 * too, because a fault that hydration hides would come back under another mode.
 */
export function invalidTemplate(decoded: DecodedExperiment): Refusal[] {
  const refusals = [...validateTemplate(decoded, 'hydrated')];
  if (refusals.length > 0) return refusals;
  return Array.from(validateTemplate(decoded, 'source'), (found) => ({
    ...found,
    message: `${found.message} (as written: hydration happens to hide it)`,
    isHarmless: true,
  }));
}

function* validateTemplate(decoded: DecodedExperiment, stage: Stage): Iterable<Refusal> {
  const { experiment, inventory } = decoded;
  const valueAtStage = (resource: Resource) =>
    stage === 'source' ? resource.source : inventory.current(resource);
  const refuse = (problem: string) => buildRefusal(experiment, ['trialTemplate'], problem);

  const written = valueAt(valueAtStage(experiment), ...TEMPLATE_PATH);
  if (isAbsent(written)) {
    yield refuse('there is none');
    return;
  }
  const template =
    stage === 'source'
      ? mapAt(decoded.spec, 'trialTemplate')
      : decode(written, 'TrialTemplate').value;
  for (const field of REQUIRED_FIELDS) {
    if (isUnset(templateField(template, field))) {
      yield refuse(`${field} is missing, and Katib has no default for it in this template`);
    }
  }
  if (!template.trialParameters) yield refuse('trialParameters is missing or empty');
  yield* validateTrialParameters(decoded, template);

  const { trialSpec } = template;
  const reference = templateReference(experiment, inventory);
  if (Boolean(trialSpec) === Boolean(template.configMap)) {
    yield refuse('it needs exactly one of trialSpec and configMap');
    return;
  }
  if (isMap(trialSpec)) {
    // Katib itself prints an inline template as JSON, and searches that text for placeholders. So a
    // placeholder in a key counts, and an unclosed one runs on to the next brace of the JSON.
    yield* validatePlaceholders(experiment, template, JSON.stringify(trialSpec));
    yield* validateJob(trialSpec, experiment, [...TEMPLATE_PATH, 'trialSpec']);
    return;
  }

  if (!reference?.namespace) {
    yield refuse(`configMap needs ${REFERENCE_FIELDS.join(', ')}`);
    return;
  }
  const { configMap, key } = reference;
  // A ConfigMap that is not in the input has a finding of its own.
  if (!configMap) return;
  const text = stringAt(valueAtStage(configMap), 'data', key);
  if (text === undefined) {
    yield { ...refuse(`the ConfigMap has no key ${key}`), isHarmless: true };
    return;
  }
  yield* validatePlaceholders(experiment, template, text);
  const job = embeddedMap(text);
  if (job) yield* validateJob(job, configMap, ['data', key]);
}

function* validateTrialParameters(
  { experiment, spec }: DecodedExperiment,
  template: JsonMap,
): Iterable<Refusal> {
  const searchNames = listAt(spec, 'parameters').map((parameter) => valueAt(parameter, 'name'));
  const earlierNames = new Set<string | undefined>();
  const earlierReferences = new Set<string | undefined>();

  const findProblem = (name: string | undefined, reference: string | undefined) => {
    if (name === undefined || reference === undefined) return 'it lacks a name or a reference';
    if (BRACE.test(name)) return 'its name has a brace';
    if (template.trialSpec && ESCAPED_IN_GO_JSON.test(name)) {
      return 'its name has a character that Go escapes in JSON, so Katib cannot find it';
    }
    if (earlierNames.has(name)) return `the name ${name} is repeated`;
    if (earlierReferences.has(reference)) return `the reference ${reference} is repeated`;
    // An architecture search has no spec.parameters, and Katib then takes any reference.
    if (searchNames.length === 0 || isMetadataReference(reference)) return undefined;
    return searchNames.includes(reference) ? undefined : `${reference} is not in spec.parameters`;
  };

  for (const [index, parameter] of listAt(template, 'trialParameters').entries()) {
    const name = stringAt(parameter, 'name');
    const reference = stringAt(parameter, 'reference');
    const problem = findProblem(name, reference);
    if (problem) {
      yield buildRefusal(experiment, ['trialTemplate', 'trialParameters', index], problem);
    }
    earlierNames.add(name);
    earlierReferences.add(reference);
  }
}

/** Every trial parameter has to have a placeholder in the job's text, and every placeholder a trial parameter. */
function* validatePlaceholders(
  experiment: Resource,
  template: JsonMap,
  jobText: string,
): Iterable<Refusal> {
  let filledText = jobText;
  for (const [index, parameter] of listAt(template, 'trialParameters').entries()) {
    const name = stringAt(parameter, 'name');
    if (name === undefined || BRACE.test(name)) continue;
    if (!jobText.includes(placeholder(name))) {
      yield finding('trial-parameter-unused', experiment.place([...PARAMETERS_PATH, index]), {
        name,
      });
    }
    filledText = filledText.replaceAll(placeholder(name), 'value');
  }

  const unfilled = new Set(filledText.match(PLACEHOLDER));
  if (unfilled.size === 0) return;
  const names = [...unfilled].map((text) =>
    text.replace(PLACEHOLDER, '$1').slice(0, MAX_SHOWN_NAME_LENGTH),
  );
  const place = experiment.place(PARAMETERS_PATH);
  yield finding('trial-parameter-undeclared', place, { name: names.join(', ') });
}

/** `resource` is the Experiment or the ConfigMap that has the job at `jobPath`. */
function* validateJob(job: JsonMap, resource: Resource, jobPath: Path): Iterable<Refusal> {
  const refuse = (problem: string, pathInJob: Path) =>
    finding('invalid-template', resource.place([...jobPath, ...pathInJob]), { problem });
  for (const field of ['name', 'namespace']) {
    if (stringAt(job, 'metadata', field)) {
      yield refuse(`it may not set a ${field}`, ['metadata', field]);
    }
  }
  if (/\/.*\//.test(stringAt(job, 'apiVersion') ?? '')) {
    yield refuse('an apiVersion has at most one slash', ['apiVersion']);
  }

  // Katib refuses a Job, and no other kind, that changes on its way through Kubernetes' Go types.
  if (job.apiVersion !== 'batch/v1' || job.kind !== 'Job') return;
  for (const loss of findJobDecodingLosses(job)) {
    yield { ...refuse(loss.problem, loss.path), isHarmless: loss.kind === 'rewritten' };
  }
}
