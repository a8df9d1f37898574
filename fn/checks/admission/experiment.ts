import { finding } from '../../findings/finding';
import { didYouMean } from '../../findings/suggestion';
import { katibConfigIn } from '../../inventory/config-maps';
import { DEFAULT_PARALLEL_TRIALS, isUnset } from '../../katib/defaults';
import {
  asText,
  at,
  isAbsent,
  type Json,
  listAt,
  mapAt,
  numberAt,
  type Path,
  stringAt,
} from '../../text/json';
import type { Rule } from './rule';

const LONGEST_NAME = 40;
const GENERATED_SUFFIX = 'xxxxx';

export const name: Rule = function* (experiment) {
  const text =
    experiment.name ||
    `${stringAt(experiment.source, 'metadata', 'generateName') ?? '-'}${GENERATED_SUFFIX}`;
  const refuse = (problem: string) =>
    finding('experiment-name', experiment.place(['metadata', 'name']), { problem });
  if (text.length > LONGEST_NAME) yield refuse(`it has ${text.length} characters`);
  else if (!/^[a-z]/.test(text)) yield refuse('it does not start with a lower-case letter');
};

export const counts: Rule = function* (experiment) {
  const spec = mapAt(experiment.source, 'spec');
  const most = numberAt(spec, 'maxTrialCount') ?? Infinity;
  for (const [field, least] of Object.entries({
    maxTrialCount: 1,
    parallelTrialCount: 1,
    maxFailedTrialCount: 0,
  })) {
    const count =
      spec[field] ?? (field === 'parallelTrialCount' ? DEFAULT_PARALLEL_TRIALS : undefined);
    const refuse = (problem: string) =>
      finding('trial-counts', experiment.place(['spec', field]), {
        problem: `${field} ${problem}`,
      });
    if (count === undefined) continue;
    if (typeof count !== 'number' || !Number.isInteger(count))
      yield refuse('is not a whole number');
    else if (count < least) yield refuse(`is less than ${least}`);
    else if (count > most && most > 0) yield refuse(`is ${count}, and maxTrialCount only ${most}`);
  }
};

export const objective: Rule = function* (experiment) {
  const goal = at(experiment.source, 'spec', 'objective');
  const refuse = (problem: string, ...path: Path) =>
    finding('invalid-objective', experiment.place(['spec', 'objective', ...path]), { problem });
  if (isAbsent(goal)) {
    yield refuse('there is none');
    return;
  }
  const metric = stringAt(goal, 'objectiveMetricName');
  if (!['minimize', 'maximize'].includes(asText(at(goal, 'type'))))
    yield refuse('its type is neither minimize nor maximize', 'type');
  if (typeof (at(goal, 'goal') ?? 0) !== 'number') yield refuse('its goal is not a number', 'goal');
  if (metric === undefined) yield refuse('it has no objectiveMetricName');
  else if (listAt(goal, 'additionalMetricNames').includes(metric))
    yield refuse(`${metric} is also an additional metric`, 'additionalMetricNames');
};

export const algorithms: Rule = function* (experiment, inventory) {
  const spec = mapAt(experiment.source, 'spec');
  const refuse = (problem: string, ...path: Path) =>
    finding('invalid-algorithm', experiment.place(['spec', ...path]), { problem });
  for (const [field, list] of Object.entries({
    algorithm: 'suggestions',
    earlyStopping: 'earlyStoppings',
  })) {
    if (field === 'earlyStopping' && isAbsent(spec[field])) continue;
    const algorithm = stringAt(spec, field, 'algorithmName');
    const known = listAt(katibConfigIn(inventory)?.content, 'runtime', list).map((entry) =>
      asText(at(entry, 'algorithmName')),
    );
    if (algorithm === undefined) yield refuse(`${field} has no algorithmName`, field);
    else if (known.length > 0 && !known.includes(algorithm)) {
      yield refuse(
        `katib-config does not list ${algorithm}${didYouMean(algorithm, known)}`,
        field,
        'algorithmName',
      );
    }
    for (const [index, setting] of listAt(spec, field, 'algorithmSettings').entries()) {
      if (!isText(at(setting, 'value')))
        yield refuse(
          'its value is not a quoted string',
          field,
          'algorithmSettings',
          index,
          'value',
        );
    }
  }
  if (!['', 'Never', 'LongRunning', 'FromVolume'].includes(asText(spec.resumePolicy)))
    yield refuse('there is no such resumePolicy', 'resumePolicy');
};

const RANGES = ['int', 'double'];
const CHOICES = ['categorical', 'discrete'];
const DISTRIBUTIONS = ['', 'uniform', 'logUniform', 'normal', 'logNormal', 'unknown'];

export const searchSpace: Rule = function* (experiment) {
  const parameters = listAt(experiment.source, 'spec', 'parameters');
  const isNas = !isAbsent(at(experiment.source, 'spec', 'nasConfig'));
  const refuse = (problem: string, ...path: Path) =>
    finding('invalid-parameter', experiment.place(['spec', 'parameters', ...path]), { problem });
  if (isNas === parameters.length > 0)
    yield refuse('an Experiment needs exactly one of parameters and nasConfig');
  for (const [index, parameter] of parameters.entries()) {
    const type = asText(at(parameter, 'parameterType'));
    if (![...RANGES, ...CHOICES, 'unknown'].includes(type))
      yield refuse(`there is no parameterType "${type}"`, index, 'parameterType');
    const problem = spaceProblem(type, at(parameter, 'feasibleSpace'));
    if (problem !== undefined) yield refuse(problem, index, 'feasibleSpace');
  }
};

function spaceProblem(type: string, space: Json | undefined): string | undefined {
  const has = (field: string) => !isUnset(at(space, field));
  const bounds = ['min', 'max', 'step'];
  const unquoted = [...bounds.map((field) => at(space, field)), ...listAt(space, 'list')].find(
    (value) => !isText(value),
  );
  if (unquoted !== undefined) return `${JSON.stringify(unquoted)} is not a quoted string`;
  if (!DISTRIBUTIONS.includes(asText(at(space, 'distribution'))))
    return 'there is no such distribution';
  if (RANGES.includes(type) && has('list')) return `a parameter of type ${type} takes no list`;
  if (RANGES.includes(type) && !(has('min') && has('max'))) return 'min or max is missing';
  if (CHOICES.includes(type) && bounds.some(has))
    return `a ${type} parameter takes no min, max or step`;
  return undefined;
}

function isText(value: Json | undefined): boolean {
  return isAbsent(value) || typeof value === 'string';
}
