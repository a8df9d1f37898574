/** What Go makes of JSON that it decodes into a struct. */
import { didYouMean } from '../../findings/suggestion';
import {
  isEmptyCollection,
  isMap,
  type Json,
  type JsonMap,
  type Path,
  put,
  showPath,
} from '../../text/json';
import { memoize } from '../../text/memoize';
import { quantityOf } from './quantity';
import { GO_TYPES } from './table';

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

/** A type's name, read once. */
interface Type {
  name: string;
  leaf: Leaf | undefined;
  /** Of the items of a `[]` or a `{}`. */
  item: Type | undefined;
  isList: boolean;
  isStruct: boolean;
}

interface Field {
  type: Type;
  isPointer: boolean;
  omitsEmpty: boolean;
}

const typeOf: (name: string) => Type = memoize((name): Type => ({
  name,
  leaf: LEAVES.get(name),
  item: /^[[{]/.test(name) ? typeOf(name.slice(2)) : undefined,
  isList: name.startsWith('[]'),
  isStruct: name in GO_TYPES,
}));

const fieldsOf = memoize((type) => {
  const words = (GO_TYPES[type] ?? '').matchAll(/(\w+):(\*?)([^ ?]+)(\??)/g);
  return new Map(
    Array.from(words, ([, key = '', star, inner = '', mark]): [string, Field] => [
      key,
      { type: typeOf(inner), isPointer: star === '*', omitsEmpty: mark === '?' },
    ]),
  );
});

const fits = (bits: number) => (value: Json) =>
  typeof value === 'number' &&
  Number.isInteger(value) &&
  value >= -(2 ** bits) &&
  value < 2 ** bits;
const isInt32 = fits(31);
const isString = (value: Json) => typeof value === 'string';
const TIME = /^\d{4}-(?:0\d|1[0-2])-[0-3]\dT[0-2]\d:[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/;

/** A type that is not looked into: what it takes, and a test for that. */
type Leaf = [string, (value: Json) => boolean];

const LEAVES = new Map<string, Leaf>([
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
  ['Object', ['a map', isMap]],
]);

export function decode(value: Json, type: string): Decoded {
  const decoder = new Decoder();
  const decoded = decoder.read(value, typeOf(type));
  return {
    value: isMap(decoded) ? decoded : {},
    losses: decoder.losses.sort((left, right) =>
      showPath(left.path) < showPath(right.path) ? -1 : 1,
    ),
  };
}

class Decoder {
  readonly losses: Loss[] = [];
  private readonly path: (string | number)[] = [];

  /** Null stands for what cannot be read. */
  read(value: Json, { name, leaf, item, isList, isStruct }: Type): Json {
    if (value === null) {
      this.lose('rewritten', 'a null has to be left out');
      return name === 'string' ? '' : isStruct ? {} : null;
    }
    if (leaf) return leaf[1](value) ? this.leaf(value, name) : this.refuse(value, leaf[0]);
    if (item && isList) {
      return Array.isArray(value) ? this.list(value, item) : this.refuse(value, 'a list');
    }
    if (!isMap(value)) return this.refuse(value, 'a map');
    if (!item) return this.struct(value, fieldsOf(name));
    const map: JsonMap = {};
    for (const key of Object.keys(value)) put(map, key, this.child(key, value[key] ?? null, item));
    return map;
  }

  private list(items: Json[], type: Type): Json[] {
    return items.map((item, index) => this.child(index, item, type));
  }

  private child(step: string | number, value: Json, type: Type): Json {
    this.path.push(step);
    const decoded = this.read(value, type);
    this.path.pop();
    return decoded;
  }

  private leaf(value: Json, type: string): Json {
    if (type === 'Time' && !/^.{19}Z$/.test(value as string))
      this.lose('rewritten', 'a time has to be in UTC, in whole seconds');
    const quantity = type === 'Quantity' ? quantityOf(value) : undefined;
    if (quantity && !(quantity.isKept && isString(value)))
      this.lose('rewritten', `${JSON.stringify(value)} has to be written "${quantity.canonical}"`);
    return quantity?.canonical ?? value;
  }

  private struct(value: JsonMap, fields: Map<string, Field>): JsonMap {
    const struct: JsonMap = {};
    for (const key of Object.keys(value)) {
      this.path.push(key);
      const field = fields.get(key);
      const decoded = field ? this.field(key, value[key] ?? null, field) : null;
      if (!field) this.lose('unknown', `there is no field ${key} here${hint(key, fields)}`);
      else if (decoded !== null) struct[key] = decoded;
      this.path.pop();
    }
    return struct;
  }

  private field(key: string, value: Json, { type, isPointer, omitsEmpty }: Field): Json {
    if (value === null) {
      const staysNull = isPointer || type.isList ? !omitsEmpty : type.name === 'Time';
      if (!staysNull) this.lose('rewritten', `${key}: null has to be left out`);
      return null;
    }
    const decoded = this.read(value, type);
    if (isPointer || decoded === null || (decoded && !isEmptyCollection(decoded))) return decoded;
    // Go writes a struct even if it is empty.
    if (omitsEmpty && !type.isStruct)
      this.lose(
        'rewritten',
        `${key}: ${JSON.stringify(value)} is a zero value, which has to be left out`,
      );
    return null;
  }

  private refuse(value: Json, expected: string): null {
    const shown = Array.isArray(value) ? 'a list' : isMap(value) ? 'a map' : JSON.stringify(value);
    this.lose('unreadable', `${shown.length > 60 ? 'this' : shown} is not ${expected}`);
    return null;
  }

  private lose(kind: Loss['kind'], problem: string): void {
    this.losses.push({ path: [...this.path], kind, problem });
  }
}

/** A key is more often a level too high than it is spelled like another. */
function hint(key: string, fields: Map<string, Field>): string {
  const homes = [...fields].filter(([, { type }]) => fieldsOf(type.name).has(key));
  const [home] = homes;
  return home && homes.length === 1
    ? `; does it belong under ${home[0]}?`
    : didYouMean(key, [...fields.keys()]);
}
