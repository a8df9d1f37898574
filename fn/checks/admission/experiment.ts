import { finding } from '../../findings/finding';
import { DEFAULT_PARALLEL_TRIALS } from '../../katib/defaults';
import {
  asText,
  at,
  isAbsent,
  type Json,
  listAt,
  numberAt,
  type Path,
  stringAt,
} from '../../text/json';
import { type Rule, whyUnlisted } from './rule';

const LONGEST_NAME = 40;
const GENERATED_SUFFIX = 'xxxxx';

export const name: Rule = function* ({ experiment, inventory }) {
  const prefix = stringAt(experiment.source, 'metadata', 'generateName');
  const text =
    stringAt(inventory.current(experiment), 'metadata', 'name') ??
    (prefix && prefix + GENERATED_SUFFIX);
  const refuse = (problem: string) =>
    finding('experiment-name', experiment.place(['metadata', 'name']), { problem });
  if (text === undefined) return;
  if (text.length > LONGEST_NAME) yield refuse(`it has ${text.length} characters`);
  else if (!/^[a-z]/.test(text)) yield refuse('it does not start with a lower-case letter');
};

const LEAST = Object.entries({ maxTrialCount: 1, parallelTrialCount: 1, maxFailedTrialCount: 0 });

export const counts: Rule = function* ({ experiment, spec }) {
  const most = numberAt(spec, 'maxTrialCount') ?? Infinity;
  for (const [field, least] of LEAST) {
    const count =
      numberAt(spec, field) ?? (field === 'parallelTrialCount' ? DEFAULT_PARALLEL_TRIALS : least);
    const refuse = (problem: string) =>
      finding('trial-counts', experiment.place(['spec', field]), {
        problem: `${field} ${problem}`,
      });
    if (count < least) yield refuse(`is less than ${least}`);
    else if (count > most && most > 0) yield refuse(`is ${count}, and maxTrialCount only ${most}`);
  }
};

export const objective: Rule = function* ({ experiment, spec: { objective: goal } }) {
  const refuse = (problem: string, ...path: Path) =>
    finding('invalid-objective', experiment.place(['spec', 'objective', ...path]), { problem });
  if (isAbsent(goal)) {
    yield refuse('there is none');
    return;
  }
  const metric = stringAt(goal, 'objectiveMetricName');
  if (!['minimize', 'maximize'].includes(asText(at(goal, 'type'))))
    yield refuse('its type is neither minimize nor maximize', 'type');
  if (metric === undefined) yield refuse('it has no objectiveMetricName');
  else if (listAt(goal, 'additionalMetricNames').includes(metric))
    yield refuse(`${metric} is also an additional metric`, 'additionalMetricNames');
};

const LISTS = [
  ['algorithm', 'suggestions'],
  ['earlyStopping', 'earlyStoppings'],
] as const;

export const algorithms: Rule = function* ({ experiment, spec, inventory }) {
  const refuse = (problem: string, ...path: Path) =>
    finding('invalid-algorithm', experiment.place(['spec', ...path]), { problem });
  for (const [field, list] of LISTS) {
    if (field === 'earlyStopping' && isAbsent(spec[field])) continue;
    const algorithm = stringAt(spec, field, 'algorithmName');
    const unlisted = algorithm && whyUnlisted(inventory, list, algorithm);
    if (algorithm === undefined) yield refuse(`${field} has no algorithmName`, field);
    else if (unlisted) yield refuse(unlisted, field, 'algorithmName');
  }
  if (!['', 'Never', 'LongRunning', 'FromVolume'].includes(asText(spec.resumePolicy)))
    yield refuse('there is no such resumePolicy', 'resumePolicy');
};

const RANGES = ['int', 'double'];
const CHOICES = ['categorical', 'discrete'];
const DISTRIBUTIONS = ['', 'uniform', 'logUniform', 'normal', 'logNormal', 'unknown'];

export const searchSpace: Rule = function* ({ experiment, spec }) {
  const parameters = listAt(spec, 'parameters');
  const isNas = !isAbsent(spec.nasConfig);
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
  const has = (field: string) => !isAbsent(at(space, field));
  if (!DISTRIBUTIONS.includes(asText(at(space, 'distribution'))))
    return 'there is no such distribution';
  if (RANGES.includes(type) && has('list')) return `a parameter of type ${type} takes no list`;
  if (RANGES.includes(type) && !(has('min') && has('max'))) return 'min or max is missing';
  if (CHOICES.includes(type) && ['min', 'max', 'step'].some(has))
    return `a ${type} parameter takes no min, max or step`;
  return undefined;
}
