/** What Katib's validating webhook refuses in an Experiment's name, counts, objective, algorithms and search space. */
import { finding } from '../../findings/finding';
import { DEFAULT_PARALLEL_TRIALS } from '../../katib/defaults';
import { ALGORITHM_LISTS } from '../../katib/katib-config';
import {
  isAbsent,
  type Json,
  listAt,
  numberAt,
  scalarText,
  stringAt,
  valueAt,
} from '../../text/json';
import type { ExperimentRule } from '../experiment-rule';
import { type SpecRule, whyKatibFindsNoImage } from './rule';

const MAX_NAME_LENGTH = 40;
/** Stands in for the five random characters that the API server appends to a generateName. */
const GENERATED_SUFFIX = 'xxxxx';

export const invalidName: ExperimentRule = function* ({ experiment, inventory }) {
  const prefix = stringAt(experiment.source, 'metadata', 'generateName');
  const name = inventory.nameOf(experiment) || (prefix && prefix + GENERATED_SUFFIX);
  if (name === undefined) return;
  const refuse = (problem: string) =>
    finding('experiment-name', experiment.place(['metadata', 'name']), { problem });
  if (name.length > MAX_NAME_LENGTH) yield refuse(`it has ${name.length} characters`);
  else if (!/^[a-z]/.test(name)) yield refuse('it does not start with a lower-case letter');
};

const TRIAL_COUNTS = [
  { field: 'maxTrialCount', minimum: 1, byDefault: undefined },
  { field: 'parallelTrialCount', minimum: 1, byDefault: DEFAULT_PARALLEL_TRIALS },
  { field: 'maxFailedTrialCount', minimum: 0, byDefault: undefined },
];

export const invalidTrialCounts: SpecRule = function* ({ spec }) {
  const maxTrialCount = numberAt(spec, 'maxTrialCount') ?? Infinity;
  for (const { field, minimum, byDefault } of TRIAL_COUNTS) {
    const count = numberAt(spec, field) ?? byDefault;
    if (count === undefined) continue;
    if (count < minimum) yield [[field], `${field} is less than ${minimum}`];
    else if (count > maxTrialCount && maxTrialCount > 0) {
      yield [[field], `${field} is ${count}, and maxTrialCount only ${maxTrialCount}`];
    }
  }
};

export const invalidObjective: SpecRule = function* ({ spec: { objective } }) {
  if (isAbsent(objective)) {
    yield [['objective'], 'there is none'];
    return;
  }
  if (!['minimize', 'maximize'].includes(scalarText(valueAt(objective, 'type')))) {
    yield [['objective', 'type'], 'its type is neither minimize nor maximize'];
  }
  const metric = stringAt(objective, 'objectiveMetricName');
  if (metric === undefined) yield [['objective'], 'it has no objectiveMetricName'];
  else if (listAt(objective, 'additionalMetricNames').includes(metric)) {
    yield [['objective', 'additionalMetricNames'], `${metric} is also an additional metric`];
  }
};

/** Looks at the search algorithm, and at the early-stopping algorithm if there is one. */
export const invalidAlgorithms: SpecRule = function* ({ spec, inventory }) {
  for (const [field, katibConfigList] of ALGORITHM_LISTS) {
    if (field === 'earlyStopping' && isAbsent(spec[field])) continue;
    const algorithm = stringAt(spec, field, 'algorithmName');
    if (algorithm === undefined) {
      yield [[field], `${field} has no algorithmName`];
      continue;
    }
    const problem = whyKatibFindsNoImage(inventory, katibConfigList, algorithm);
    if (problem) yield [[field, 'algorithmName'], problem];
  }
};

const RESUME_POLICIES = ['', 'Never', 'LongRunning', 'FromVolume'];

export const invalidResumePolicy: SpecRule = function* ({ spec }) {
  if (!RESUME_POLICIES.includes(scalarText(spec.resumePolicy))) {
    yield [['resumePolicy'], 'there is no such resumePolicy'];
  }
};

const RANGE_TYPES = ['int', 'double'];
const LIST_TYPES = ['categorical', 'discrete'];
const PARAMETER_TYPES = [...RANGE_TYPES, ...LIST_TYPES, 'unknown'];
const DISTRIBUTIONS = ['', 'uniform', 'logUniform', 'normal', 'logNormal', 'unknown'];

export const invalidSearchSpace: SpecRule = function* ({ spec }) {
  const parameters = listAt(spec, 'parameters');
  const hasParameters = parameters.length > 0;
  const hasNasConfig = !isAbsent(spec.nasConfig);
  if (hasParameters === hasNasConfig) {
    yield [['parameters'], 'an Experiment needs exactly one of parameters and nasConfig'];
  }
  for (const [index, parameter] of parameters.entries()) {
    const type = scalarText(valueAt(parameter, 'parameterType'));
    if (!PARAMETER_TYPES.includes(type)) {
      yield [['parameters', index, 'parameterType'], `there is no parameterType "${type}"`];
    }
    const problem = findFeasibleSpaceProblem(type, valueAt(parameter, 'feasibleSpace'));
    if (problem !== undefined) yield [['parameters', index, 'feasibleSpace'], problem];
  }
};

function findFeasibleSpaceProblem(type: string, space: Json | undefined): string | undefined {
  const has = (field: string) => !isAbsent(valueAt(space, field));
  if (!DISTRIBUTIONS.includes(scalarText(valueAt(space, 'distribution')))) {
    return 'there is no such distribution';
  }
  if (RANGE_TYPES.includes(type)) {
    if (has('list')) return `a parameter of type ${type} takes no list`;
    if (!has('min') || !has('max')) return 'min or max is missing';
  }
  if (LIST_TYPES.includes(type) && ['min', 'max', 'step'].some(has)) {
    return `a ${type} parameter takes no min, max or step`;
  }
  return undefined;
}
