/** What Go makes of JSON that it decodes into a struct. */
import { didYouMean } from '../../findings/suggestion';
import {
  isEmptyCollection,
  isMap,
  type Json,
  type JsonMap,
  mapAt,
  type Path,
  showPath,
} from '../../text/json';
import { quantityOf } from './quantity';
import { type Field, GO_TYPES } from './table';

/** A difference between some JSON and what Go writes after reading it. */
export interface Loss {
  path: Path;
  /** Go cannot read the value, has no such field, or writes the same thing in another way. */
  kind: 'unreadable' | 'unknown' | 'rewritten';
  problem: string;
}

export interface Decoded {
  /** Without what Go drops or cannot tell from an absent field, and with quantities in their canonical form. */
  value: JsonMap;
  /** In the order of their paths, so that results do not change when a tool reorders keys. */
  losses: Loss[];
}

const fits = (bits: number) => (value: Json) =>
  typeof value === 'number' &&
  Number.isInteger(value) &&
  value >= -(2 ** bits) &&
  value < 2 ** bits;
const isInt32 = fits(31);
const isString = (value: Json) => typeof value === 'string';
const TIME = /^\d{4}-(?:0\d|1[0-2])-[0-3]\dT[0-2]\d:[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/;

/** What a type takes, and a test for that. */
type Shape = [string, (value: Json) => boolean];

const MAP: Shape = ['a map', isMap];
const LIST: Shape = ['a list', Array.isArray];
/** The types that are not looked into. */
const LEAVES = new Map<string, Shape>([
  ['string', ['a quoted string', isString]],
  ['bool', ['true or false, without quotes', (value) => typeof value === 'boolean']],
  ['int32', ['a whole number of 32 bits, without quotes', isInt32]],
  ['int64', ['a whole number, without quotes', fits(63)]],
  ['float64', ['a number, without quotes', Number.isFinite]],
  ['IntOrString', ['a whole number or a string', (value) => isString(value) || isInt32(value)]],
  ['Quantity', ['a quantity, such as 500m or 2Gi', (value) => quantityOf(value) !== undefined]],
  [
    'Time',
    ['a time, such as 2030-01-31T12:00:00Z', (value) => isString(value) && TIME.test(value)],
  ],
  ['Object', MAP],
]);

export function decode(value: Json, type: string): Decoded {
  const decoder = new Decoder();
  const decoded = mapAt(decoder.read(value, type, []));
  const losses = decoder.losses.sort((a, b) => (showPath(a.path) < showPath(b.path) ? -1 : 1));
  return { value: decoded, losses };
}

class Decoder {
  readonly losses: Loss[] = [];

  /** Null stands for what cannot be read. */
  read(value: Json, type: string, path: Path): Json {
    const fields = GO_TYPES[type];
    if (value === null) {
      this.lose(path, 'rewritten', 'a null has to be left out');
      return type === 'string' ? '' : fields ? {} : null;
    }
    const [expected, holds] = LEAVES.get(type) ?? (type.startsWith('[]') ? LIST : MAP);
    if (!holds(value))
      return this.lose(path, 'unreadable', `${shown(value, path)} is not ${expected}`);
    if (LEAVES.has(type)) return this.leaf(value, type, path);
    const item = (inner: Json, step: string | number) =>
      this.read(inner, type.slice(2), [...path, step]);
    if (Array.isArray(value)) return value.map(item);
    const entries = Object.entries(mapAt(value)).map(([key, inner]): [string, Json] => [
      key,
      fields ? this.field(key, inner, fields, [...path, key]) : item(inner, key),
    ]);
    return Object.fromEntries(fields ? entries.filter(([, inner]) => inner !== null) : entries);
  }

  private leaf(value: Json, type: string, path: Path): Json {
    if (type === 'Time' && !/^.{19}Z$/.test(value as string))
      this.lose(path, 'rewritten', 'a time has to be in UTC, in whole seconds');
    const quantity = type === 'Quantity' ? quantityOf(value) : undefined;
    if (quantity && !(quantity.isKept && isString(value)))
      this.lose(
        path,
        'rewritten',
        `${shown(value, path)} has to be written "${quantity.canonical}"`,
      );
    return quantity?.canonical ?? value;
  }

  private field(key: string, value: Json, fields: Record<string, Field>, path: Path): Json {
    const field = Object.hasOwn(fields, key) && fields[key];
    // YAML reads `{TOKEN=abc}` as a key.
    if (!field && path.includes('env') && key.includes('='))
      return this.lose(path.slice(0, -1), 'unknown', 'a variable is written as a name and a value');
    if (!field)
      return this.lose(path, 'unknown', `there is no field ${key} here${hint(key, fields)}`);
    const [type, isPointer, omitsEmpty] = field;
    if (value === null) {
      const staysNull = isPointer || type.startsWith('[]') ? !omitsEmpty : type === 'Time';
      return staysNull ? null : this.lose(path, 'rewritten', `${key}: null has to be left out`);
    }
    const decoded = this.read(value, type, path);
    if (isPointer || decoded === null || (decoded && !isEmptyCollection(decoded))) return decoded;
    const problem = `${key}: ${JSON.stringify(value)} is a zero value, which has to be left out`;
    // Go writes a struct even if it is empty.
    return omitsEmpty && !GO_TYPES[type] ? this.lose(path, 'rewritten', problem) : null;
  }

  private lose(path: Path, kind: Loss['kind'], problem: string): null {
    this.losses.push({ path, kind, problem });
    return null;
  }
}

/** What is under `env` may be a secret, and messages end up in CI logs. */
function shown(value: Json, path: Path): string {
  if (path.includes('env') && typeof value !== 'object') return 'this';
  const text = Array.isArray(value) ? 'a list' : isMap(value) ? 'a map' : JSON.stringify(value);
  return text.length > 60 ? 'this' : text;
}

/** A key is more often a level too high than it is spelled like another. */
function hint(key: string, fields: Record<string, Field>): string {
  const [home, other] = Object.entries(fields).filter(([, [type]]) =>
    Object.hasOwn(GO_TYPES[type] ?? {}, key),
  );
  return home && !other
    ? `; does it belong under ${home[0]}?`
    : didYouMean(key, Object.keys(fields));
}
