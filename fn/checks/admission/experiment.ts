import { finding } from '../../findings/finding';
import { DEFAULT_PARALLEL_TRIALS } from '../../katib/defaults';
import { ALGORITHM_LISTS } from '../../katib/katib-config';
import { asText, at, isAbsent, type Json, listAt, numberAt, stringAt } from '../../text/json';
import { type Rule, type SpecRule, whyUnlisted } from './rule';

const LONGEST_NAME = 40;
const GENERATED_SUFFIX = 'xxxxx';

export const name: Rule = function* ({ experiment, inventory }) {
  const prefix = stringAt(experiment.source, 'metadata', 'generateName');
  const text = inventory.nameOf(experiment) || (prefix && prefix + GENERATED_SUFFIX);
  const refuse = (problem: string) =>
    finding('experiment-name', experiment.place(['metadata', 'name']), { problem });
  if (text === undefined) return;
  if (text.length > LONGEST_NAME) yield refuse(`it has ${text.length} characters`);
  else if (!/^[a-z]/.test(text)) yield refuse('it does not start with a lower-case letter');
};

const LEAST = Object.entries({ maxTrialCount: 1, parallelTrialCount: 1, maxFailedTrialCount: 0 });

export const counts: SpecRule = function* ({ spec }) {
  const most = numberAt(spec, 'maxTrialCount') ?? Infinity;
  for (const [field, least] of LEAST) {
    const count =
      numberAt(spec, field) ?? (field === 'parallelTrialCount' ? DEFAULT_PARALLEL_TRIALS : least);
    if (count < least) yield [[field], `${field} is less than ${least}`];
    else if (count > most && most > 0)
      yield [[field], `${field} is ${count}, and maxTrialCount only ${most}`];
  }
};

export const objective: SpecRule = function* ({ spec: { objective: goal } }) {
  if (isAbsent(goal)) {
    yield [['objective'], 'there is none'];
    return;
  }
  const metric = stringAt(goal, 'objectiveMetricName');
  if (!['minimize', 'maximize'].includes(asText(at(goal, 'type'))))
    yield [['objective', 'type'], 'its type is neither minimize nor maximize'];
  if (metric === undefined) yield [['objective'], 'it has no objectiveMetricName'];
  else if (listAt(goal, 'additionalMetricNames').includes(metric))
    yield [['objective', 'additionalMetricNames'], `${metric} is also an additional metric`];
};

export const algorithms: SpecRule = function* ({ spec, inventory }) {
  for (const [field, list] of ALGORITHM_LISTS) {
    if (field === 'earlyStopping' && isAbsent(spec[field])) continue;
    const algorithm = stringAt(spec, field, 'algorithmName');
    const unlisted = algorithm && whyUnlisted(inventory, list, algorithm);
    if (algorithm === undefined) yield [[field], `${field} has no algorithmName`];
    else if (unlisted) yield [[field, 'algorithmName'], unlisted];
  }
  if (!['', 'Never', 'LongRunning', 'FromVolume'].includes(asText(spec.resumePolicy)))
    yield [['resumePolicy'], 'there is no such resumePolicy'];
};

const RANGES = ['int', 'double'];
const CHOICES = ['categorical', 'discrete'];
const DISTRIBUTIONS = ['', 'uniform', 'logUniform', 'normal', 'logNormal', 'unknown'];

export const searchSpace: SpecRule = function* ({ spec }) {
  const parameters = listAt(spec, 'parameters');
  if (isAbsent(spec.nasConfig) === (parameters.length === 0))
    yield [['parameters'], 'an Experiment needs exactly one of parameters and nasConfig'];
  for (const [index, parameter] of parameters.entries()) {
    const type = asText(at(parameter, 'parameterType'));
    if (![...RANGES, ...CHOICES, 'unknown'].includes(type))
      yield [['parameters', index, 'parameterType'], `there is no parameterType "${type}"`];
    const problem = spaceProblem(type, at(parameter, 'feasibleSpace'));
    if (problem !== undefined) yield [['parameters', index, 'feasibleSpace'], problem];
  }
};

function spaceProblem(type: string, space: Json | undefined): string | undefined {
  const has = (field: string) => !isAbsent(at(space, field));
  if (!DISTRIBUTIONS.includes(asText(at(space, 'distribution'))))
    return 'there is no such distribution';
  if (RANGES.includes(type) && has('list')) return `a parameter of type ${type} takes no list`;
  if (RANGES.includes(type) && !(has('min') && has('max'))) return 'min or max is missing';
  if (CHOICES.includes(type) && ['min', 'max', 'step'].some(has))
    return `a ${type} parameter takes no min, max or step`;
  return undefined;
}
