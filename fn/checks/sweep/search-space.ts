/** A search space, as the suggestion services read it. Katib's webhook takes any text for a number. */
import { asText, at, type Json, listAt, stringAt } from '../../text/json';

const SYNTAX = { int: /^[+-]?\d+$/, double: /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i };

export function isRange(parameter: Json): boolean {
  const type = at(parameter, 'parameterType');
  return type === 'int' || type === 'double';
}

/** NaN for what neither Python nor Go takes for a number of that type. */
export function numberIn(text: string, type: 'int' | 'double'): number {
  const plain = text.trim().replace(/(?<=\d)_(?=\d)/g, '');
  return SYNTAX[type].test(plain) ? Number(plain) : NaN;
}

function rangeOf(parameter: Json, takesFractions = false) {
  const type = at(parameter, 'parameterType') === 'int' && !takesFractions ? 'int' : 'double';
  const read = (field: string) => {
    const text = stringAt(parameter, 'feasibleSpace', field);
    return text === undefined ? undefined : numberIn(text, type);
  };
  return { type, min: read('min'), max: read('max'), step: read('step') };
}

/** Why no service can draw a value from it. */
export function spaceFlaw(parameter: Json, takesFractions = false): string | undefined {
  const name = asText(at(parameter, 'name'));
  const kind = at(parameter, 'parameterType');
  if (kind === 'unknown') return `${name} has the type unknown`;
  if (kind === 'categorical' || kind === 'discrete')
    return at(parameter, 'feasibleSpace', 'list') ? undefined : `${name} has no list of values`;
  const { type, min, max, step } = rangeOf(parameter, takesFractions);
  // Admission has refused the rest.
  if (!isRange(parameter) || min === undefined || max === undefined) return undefined;
  const unread = Object.entries({ min, max, step }).find(([, value]) => Number.isNaN(value))?.[0];
  if (unread) return `the ${unread} of ${name} is not a ${type === 'int' ? 'whole ' : ''}number`;
  if (min > max) return `the min of ${name} is above its max`;
  return step !== undefined && step <= 0 ? `the step of ${name} is not above 0` : undefined;
}

/** How many values a grid gives it, with the rounding of NumPy's `arange`. NaN if that is not known. */
export function combinations(parameter: Json): number {
  if (!isRange(parameter)) return listAt(parameter, 'feasibleSpace', 'list').length || NaN;
  const { type, min = NaN, max = NaN, step = type === 'int' ? 1 : NaN } = rangeOf(parameter);
  if (type === 'int') return Math.floor((max - min) / step) + 1;
  const count = Math.ceil((max + step - min) / step);
  return min + (count - 1) * (min + step - min) > max ? count - 1 : count;
}
