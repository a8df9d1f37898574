/** What single algorithms ask of a search space. */
import type { Flaw } from '../../findings/finding';
import { asText, at, type Json, type JsonMap, listAt, numberAt } from '../../text/json';
import { scheduleOf } from './hyperband';
import { combinations, isRange, numberIn } from './search-space';

/** Its paths start within `spec`. */
export type SpaceRule = (spec: JsonMap, settings: ReadonlyMap<string, string>) => Iterable<Flaw>;

export const ofEachParameter = (flawOf: (parameter: Json) => string | false | undefined) =>
  function* (spec: JsonMap): Iterable<Flaw> {
    for (const [index, parameter] of listAt(spec, 'parameters').entries()) {
      const problem = flawOf(parameter);
      if (problem) yield [['parameters', index], problem];
    }
  };

const ofSpace = (parameter: Json, field: string) => asText(at(parameter, 'feasibleSpace', field));

export function* distinctNames(spec: JsonMap): Iterable<Flaw> {
  const names = listAt(spec, 'parameters').map((parameter) => asText(at(parameter, 'name')));
  for (const [index, name] of names.entries())
    if (names.indexOf(name) < index)
      yield [['parameters', index], `two parameters are named ${name}`];
}

export const logarithms = ofEachParameter((parameter) => {
  const shape = ofSpace(parameter, 'distribution');
  const min = numberIn(ofSpace(parameter, 'min'), 'double');
  return shape.startsWith('log') && min <= 0 && `a ${shape} range has to start above 0`;
});

/** Optuna's service leaves out a parameter with any other distribution, and no trial can then be made. */
export const uniformOnly = ofEachParameter((parameter) => {
  const shape = ofSpace(parameter, 'distribution');
  return isRange(parameter) && /normal$/i.test(shape) && `it has no ${shape} distribution`;
});

export function* twoRanges(spec: JsonMap): Iterable<Flaw> {
  if (listAt(spec, 'parameters').filter(isRange).length < 2)
    yield [['parameters'], 'it needs at least two int or double parameters'];
}

export function* grid(spec: JsonMap): Iterable<Flaw> {
  const parameters = listAt(spec, 'parameters');
  for (const [index, parameter] of parameters.entries()) {
    if (at(parameter, 'parameterType') === 'double' && !at(parameter, 'feasibleSpace', 'step'))
      yield [['parameters', index, 'feasibleSpace'], 'a double parameter needs a step'];
  }
  const size = parameters.map(combinations).reduce((product, count) => product * count, 1);
  const trials = numberAt(spec, 'maxTrialCount') ?? 0;
  const points = `${size} point${size === 1 ? '' : 's'}`;
  if (trials > size)
    yield [['maxTrialCount'], `maxTrialCount is ${trials}, and the grid has only ${points}`];
}

export function* brackets(spec: JsonMap, settings: ReadonlyMap<string, string>): Iterable<Flaw> {
  const { eta, promotions, width } = scheduleOf(spec, settings);
  const widest = Math.ceil(eta ** promotions);
  if (width < widest)
    yield [['parallelTrialCount'], `parallelTrialCount has to be at least ${widest}`];
  const resource = settings.get('resource_name');
  if (!listAt(spec, 'parameters').some((parameter) => at(parameter, 'name') === resource))
    yield [['algorithm', 'algorithmSettings'], 'resource_name has to name a parameter'];
}

export function* graph(spec: JsonMap): Iterable<Flaw> {
  for (const field of ['inputSizes', 'outputSizes', 'numLayers']) {
    if (!at(spec, 'nasConfig', 'graphConfig', field))
      yield [['nasConfig', 'graphConfig'], `graphConfig needs ${field}`];
  }
}

export function* operations(spec: JsonMap): Iterable<Flaw> {
  for (const [index, operation] of listAt(spec, 'nasConfig', 'operations').entries()) {
    const path = ['nasConfig', 'operations', index];
    if (!at(operation, 'operationType') || !at(operation, 'parameters'))
      yield [path, 'an operation needs an operationType and parameters'];
    for (const [position, parameter] of listAt(operation, 'parameters').entries()) {
      const type = asText(at(parameter, 'parameterType'));
      const field = (name: string) => at(parameter, 'feasibleSpace', name);
      const flaw = (problem: string): Flaw => [[...path, 'parameters', position], problem];
      if (!at(parameter, 'name')) yield flaw('a parameter needs a name');
      else if (type === 'categorical' || type === 'discrete') {
        if (!field('list')) yield flaw(`a ${type} parameter needs a list`);
      } else if (!isRange(parameter)) yield flaw(`there is no parameterType "${type}"`);
      else if (!field('min') && !field('max')) yield flaw('min and max are missing');
      else if (type === 'double' && !(numberIn(asText(field('step')), type) > 0))
        yield flaw('a double parameter needs a step above 0');
    }
  }
}
