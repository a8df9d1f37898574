/** What particular algorithms refuse in an Experiment. `services.ts` says which algorithm has which of these rules. */
import type { Flaw } from '../../findings/finding';
import { type Json, type JsonMap, listAt, numberAt, scalarText, valueAt } from '../../text/json';
import { readHyperbandSchedule } from './hyperband';
import { countGridValues, isRange, parseNumber } from './search-space';

/** Yields a path and a problem for each thing that the algorithm refuses. The paths start inside `spec`. */
export type AlgorithmRule = (
  spec: JsonMap,
  settings: ReadonlyMap<string, string>,
) => Iterable<Flaw>;

function readSpaceField(parameter: Json, field: string): string {
  return scalarText(valueAt(parameter, 'feasibleSpace', field));
}

export const duplicateParameterNames: AlgorithmRule = function* (spec) {
  const names = listAt(spec, 'parameters').map((parameter) =>
    scalarText(valueAt(parameter, 'name')),
  );
  for (const [index, name] of names.entries()) {
    if (names.indexOf(name) < index) {
      yield [['parameters', index], `two parameters are named ${name}`];
    }
  }
};

export const logRangesNotAboveZero: AlgorithmRule = function* (spec) {
  for (const [index, parameter] of listAt(spec, 'parameters').entries()) {
    const distribution = readSpaceField(parameter, 'distribution');
    const min = parseNumber(readSpaceField(parameter, 'min'), 'double');
    if (distribution.startsWith('log') && min <= 0) {
      yield [['parameters', index], `a ${distribution} range has to start above 0`];
    }
  }
};

/** Optuna's service leaves out a parameter that is normal or logNormal, and no trial can then be made. */
export const normalDistributions: AlgorithmRule = function* (spec) {
  for (const [index, parameter] of listAt(spec, 'parameters').entries()) {
    const distribution = readSpaceField(parameter, 'distribution');
    if (isRange(parameter) && /normal$/i.test(distribution)) {
      yield [['parameters', index], `it has no ${distribution} distribution`];
    }
  }
};

export const fewerThanTwoRanges: AlgorithmRule = function* (spec) {
  if (listAt(spec, 'parameters').filter(isRange).length < 2) {
    yield [['parameters'], 'it needs at least two int or double parameters'];
  }
};

export const invalidGrid: AlgorithmRule = function* (spec) {
  const parameters = listAt(spec, 'parameters');
  for (const [index, parameter] of parameters.entries()) {
    if (
      valueAt(parameter, 'parameterType') === 'double' &&
      !valueAt(parameter, 'feasibleSpace', 'step')
    ) {
      yield [['parameters', index, 'feasibleSpace'], 'a double parameter needs a step'];
    }
  }
  const gridSize = parameters.map(countGridValues).reduce((product, count) => product * count, 1);
  const maxTrialCount = numberAt(spec, 'maxTrialCount') ?? 0;
  if (maxTrialCount > gridSize) {
    const points = gridSize === 1 ? '1 point' : `${gridSize} points`;
    yield [['maxTrialCount'], `maxTrialCount is ${maxTrialCount}, and the grid has only ${points}`];
  }
};

export const invalidHyperbandSchedule: AlgorithmRule = function* (spec, settings) {
  const { eta, promotions, firstRungSize } = readHyperbandSchedule(spec, settings);
  const neededSize = Math.ceil(eta ** promotions);
  if (firstRungSize < neededSize) {
    yield [['parallelTrialCount'], `parallelTrialCount has to be at least ${neededSize}`];
  }
  const resourceName = settings.get('resource_name');
  if (
    !listAt(spec, 'parameters').some((parameter) => valueAt(parameter, 'name') === resourceName)
  ) {
    yield [['algorithm', 'algorithmSettings'], 'resource_name has to name a parameter'];
  }
};

export const incompleteGraphConfig: AlgorithmRule = function* (spec) {
  for (const field of ['inputSizes', 'outputSizes', 'numLayers']) {
    if (!valueAt(spec, 'nasConfig', 'graphConfig', field)) {
      yield [['nasConfig', 'graphConfig'], `graphConfig needs ${field}`];
    }
  }
};

export const invalidNasOperations: AlgorithmRule = function* (spec) {
  for (const [operationIndex, operation] of listAt(spec, 'nasConfig', 'operations').entries()) {
    const path = ['nasConfig', 'operations', operationIndex];
    if (!valueAt(operation, 'operationType') || !valueAt(operation, 'parameters')) {
      yield [path, 'an operation needs an operationType and parameters'];
    }
    for (const [index, parameter] of listAt(operation, 'parameters').entries()) {
      const problem = findOperationParameterProblem(parameter);
      if (problem !== undefined) yield [[...path, 'parameters', index], problem];
    }
  }
};

function findOperationParameterProblem(parameter: Json): string | undefined {
  const type = scalarText(valueAt(parameter, 'parameterType'));
  const has = (field: string) => Boolean(valueAt(parameter, 'feasibleSpace', field));
  if (!valueAt(parameter, 'name')) return 'a parameter needs a name';
  if (type === 'categorical' || type === 'discrete') {
    return has('list') ? undefined : `a ${type} parameter needs a list`;
  }
  if (!isRange(parameter)) return `there is no parameterType "${type}"`;
  if (!has('min') && !has('max')) return 'min and max are missing';
  const hasPositiveStep = parseNumber(readSpaceField(parameter, 'step'), 'double') > 0;
  if (type === 'double' && !hasPositiveStep) return 'a double parameter needs a step above 0';
  return undefined;
}
