/** Reads search parameters as the suggestion services do. Katib's webhook accepts any text as a number. */
import { type Json, listAt, scalarText, stringAt, valueAt } from '../../text/json';

type NumberType = 'int' | 'double';

interface ReadingOptions {
  /** The service reads the bounds of an int parameter as it does those of a double. */
  takesFractions?: boolean | undefined;
}

const NUMBER_SYNTAX = { int: /^[+-]?\d+$/, double: /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i };
const UNDERSCORE_BETWEEN_DIGITS = /(?<=\d)_(?=\d)/g;

/** Whether a parameter has a min and a max, and not a list of values. */
export function isRange(parameter: Json): boolean {
  const type = valueAt(parameter, 'parameterType');
  return type === 'int' || type === 'double';
}

/** Gives NaN for text that neither Python nor Go reads as a number of that type. */
export function parseNumber(text: string, type: NumberType): number {
  const plain = text.trim().replace(UNDERSCORE_BETWEEN_DIGITS, '');
  return NUMBER_SYNTAX[type].test(plain) ? Number(plain) : NaN;
}

/** A field that is not set is undefined, and one that is not a number is NaN. */
function readRange(parameter: Json, { takesFractions }: ReadingOptions = {}) {
  const type = valueAt(parameter, 'parameterType') === 'int' && !takesFractions ? 'int' : 'double';
  const read = (field: string) => {
    const text = stringAt(parameter, 'feasibleSpace', field);
    return text === undefined ? undefined : parseNumber(text, type);
  };
  return { type, min: read('min'), max: read('max'), step: read('step') };
}

/** Why a service cannot draw a value for a parameter. Undefined if it can. */
export function whyNoValueCanBeDrawn(parameter: Json, options: ReadingOptions): string | undefined {
  const name = scalarText(valueAt(parameter, 'name'));
  const parameterType = valueAt(parameter, 'parameterType');
  if (parameterType === 'unknown') return `${name} has the type unknown`;
  if (parameterType === 'categorical' || parameterType === 'discrete') {
    return valueAt(parameter, 'feasibleSpace', 'list')
      ? undefined
      : `${name} has no list of values`;
  }

  const { type, min, max, step } = readRange(parameter, options);
  // Another check reports any other type, and a range without its bounds.
  if (!isRange(parameter) || min === undefined || max === undefined) return undefined;
  const expected = type === 'int' ? 'a whole number' : 'a number';
  for (const [field, value] of Object.entries({ min, max, step })) {
    if (Number.isNaN(value)) return `the ${field} of ${name} is not ${expected}`;
  }
  if (min > max) return `the min of ${name} is above its max`;
  if (step !== undefined && step <= 0) return `the step of ${name} is not above 0`;
  return undefined;
}

/** How many values a grid search gives a parameter. NaN if that is not known. */
export function countGridValues(parameter: Json): number {
  if (!isRange(parameter)) {
    const { length } = listAt(parameter, 'feasibleSpace', 'list');
    return length > 0 ? length : NaN;
  }
  const { type, min = NaN, max = NaN, step: givenStep } = readRange(parameter);
  if (type === 'int') return Math.floor((max - min) / (givenStep ?? 1)) + 1;

  // The service calls NumPy's `arange(min, max + step, step)`, and drops a last value that is above max.
  // The arithmetic is NumPy's, so that the rounding errors are the same.
  const step = givenStep ?? NaN;
  const count = Math.ceil((max + step - min) / step);
  const lastValue = min + (count - 1) * (min + step - min);
  return lastValue > max ? count - 1 : count;
}
