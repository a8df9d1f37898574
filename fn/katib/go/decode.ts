/**
 * Mirrors how Go decodes JSON into a struct, and lists what would differ if Go encoded the struct again.
 * Those differences matter because Katib's webhook takes a trial's Job through that round trip, and
 * refuses the Experiment if the Job has changed.
 */
import { didYouMean } from '../../findings/did-you-mean';
import {
  formatFieldPath,
  isEmptyCollection,
  isMap,
  type Json,
  type JsonMap,
  mapAt,
  type Path,
} from '../../text/json';
import { parseQuantity } from './quantity';
import { type Field, GO_TYPES } from './table';

/** A difference between some JSON and what Go writes after reading it. */
export interface Loss {
  path: Path;
  /**
   * `unreadable`: the value has the wrong type. `unknown`: the struct has no such field.
   * `rewritten`: Go reads the value, but writes it back in another form or leaves it out.
   */
  kind: 'unreadable' | 'unknown' | 'rewritten';
  problem: string;
  /** The unknown key is spelled nearly like a field of the struct. */
  isMisspelling?: boolean;
}

export interface Decoded {
  /** The value without what Go drops or cannot tell from an absent field. Its quantities are in canonical form. */
  value: JsonMap;
  /** Sorted by path, so that results do not change when a tool reorders keys. */
  losses: Loss[];
}

function isSignedInteger(value: Json, bits: number): boolean {
  const bound = 2 ** (bits - 1);
  return typeof value === 'number' && Number.isInteger(value) && value >= -bound && value < bound;
}

const isInt32 = (value: Json) => isSignedInteger(value, 32);
const isInt64 = (value: Json) => isSignedInteger(value, 64);
const isString = (value: Json) => typeof value === 'string';
const isBoolean = (value: Json) => typeof value === 'boolean';
const isIntOrString = (value: Json) => isString(value) || isInt32(value);
const isQuantity = (value: Json) => parseQuantity(value) !== undefined;
const isTime = (value: Json) => isString(value) && TIME.test(value);

const TIME = /^\d{4}-(?:0\d|1[0-2])-[0-3]\dT[0-2]\d:[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/;
/** Of the valid times, Go writes back only those of the form `2030-01-31T12:00:00Z` unchanged. */
const UTC_IN_WHOLE_SECONDS = /^.{19}Z$/;

/** The JSON values that a Go type accepts. */
interface Shape {
  /** Those values in words, for a message. */
  expected: string;
  accepts: (value: Json) => boolean;
}

const MAP: Shape = { expected: 'a map', accepts: isMap };
const LIST: Shape = { expected: 'a list', accepts: Array.isArray };
/** The types that have no fields or items to decode. An `Object` is a map with any content. */
const LEAF_TYPES = new Map<string, Shape>([
  ['string', { expected: 'a quoted string', accepts: isString }],
  ['bool', { expected: 'true or false, without quotes', accepts: isBoolean }],
  ['int32', { expected: 'a whole number of 32 bits, without quotes', accepts: isInt32 }],
  ['int64', { expected: 'a whole number, without quotes', accepts: isInt64 }],
  ['float64', { expected: 'a number, without quotes', accepts: Number.isFinite }],
  ['IntOrString', { expected: 'a whole number or a string', accepts: isIntOrString }],
  ['Quantity', { expected: 'a quantity, such as 500m or 2Gi', accepts: isQuantity }],
  ['Time', { expected: 'a time, such as 2030-01-31T12:00:00Z', accepts: isTime }],
  ['Object', MAP],
]);

/** Decodes a value into the struct that `type` names in GO_TYPES, such as `Job`. */
export function decode(value: Json, type: string): Decoded {
  const decoder = new Decoder();
  const decoded = mapAt(decoder.read(value, type, []));
  const losses = decoder.losses.sort((a, b) =>
    formatFieldPath(a.path) < formatFieldPath(b.path) ? -1 : 1,
  );
  return { value: decoded, losses };
}

class Decoder {
  readonly losses: Loss[] = [];

  /** Returns the value as Go holds it, or null if Go cannot read it. */
  read(value: Json, type: string, path: Path): Json {
    const structFields = GO_TYPES[type];
    if (value === null) {
      this.addLoss(path, 'rewritten', 'a null has to be left out');
      // Go reads a null as the zero value of the type.
      if (type === 'string') return '';
      return structFields ? {} : null;
    }
    const { expected, accepts } = LEAF_TYPES.get(type) ?? (type.startsWith('[]') ? LIST : MAP);
    if (!accepts(value)) {
      this.addLoss(path, 'unreadable', `${describeValue(value, path)} is not ${expected}`);
      return null;
    }
    if (LEAF_TYPES.has(type)) return this.readLeaf(value, type, path);
    if (structFields) return this.readStruct(mapAt(value), structFields, path);

    // What remains is a list or a map, whose type is `[]` or `{}` and then the type of its items.
    const itemType = type.slice(2);
    const readItem = (item: Json, step: string | number) =>
      this.read(item, itemType, [...path, step]);
    if (Array.isArray(value)) return value.map(readItem);
    return Object.fromEntries(
      Object.entries(mapAt(value)).map(([key, item]) => [key, readItem(item, key)]),
    );
  }

  /** Reads a value that has no fields. Go writes a time or a quantity back in one fixed form, so any other form is a loss. */
  private readLeaf(value: Json, type: string, path: Path): Json {
    if (type === 'Time' && !UTC_IN_WHOLE_SECONDS.test(value as string)) {
      this.addLoss(path, 'rewritten', 'a time has to be in UTC, in whole seconds');
    }
    const quantity = type === 'Quantity' ? parseQuantity(value) : undefined;
    if (!quantity) return value;
    // Go writes every quantity as a string, even one that it read from a number.
    if (!quantity.isWrittenBackUnchanged || !isString(value)) {
      const problem = `${describeValue(value, path)} has to be written "${quantity.canonical}"`;
      this.addLoss(path, 'rewritten', problem);
    }
    return quantity.canonical;
  }

  private readStruct(value: JsonMap, fields: Record<string, Field>, path: Path): JsonMap {
    const struct: JsonMap = {};
    for (const [key, given] of Object.entries(value)) {
      const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
      if (!field) {
        this.addUnknownField(key, fields, [...path, key]);
        continue;
      }
      const decoded = this.readField(key, given, field, [...path, key]);
      if (decoded !== null) struct[key] = decoded;
    }
    return struct;
  }

  /** Returns null if Go cannot read the field, or cannot tell its value from an absent one. */
  private readField(key: string, value: Json, field: Field, path: Path): Json {
    const [type, isPointer, omitsEmpty] = field;
    if (value === null) {
      // Go writes null for a nil pointer or list that it does not omit, and for a zero time.
      const canBeNil = isPointer || type.startsWith('[]');
      const staysNull = canBeNil ? !omitsEmpty : type === 'Time';
      if (!staysNull) this.addLoss(path, 'rewritten', `${key}: null has to be left out`);
      return null;
    }
    const decoded = this.read(value, type, path);
    // A pointer to a zero value differs from an absent field, so Go keeps it.
    if (isPointer || decoded === null) return decoded;
    const isZeroValue = !decoded || isEmptyCollection(decoded);
    if (!isZeroValue) return decoded;
    // `omitempty` has no effect on a struct, which Go writes even if it is empty.
    if (omitsEmpty && !GO_TYPES[type]) {
      const problem = `${key}: ${JSON.stringify(value)} is a zero value, which has to be left out`;
      this.addLoss(path, 'rewritten', problem);
    }
    return null;
  }

  private addUnknownField(key: string, fields: Record<string, Field>, path: Path): void {
    // YAML reads `{TOKEN=abc}` as a key. It may hold a secret, so the path and the text leave it out.
    if (path.includes('env') && key.includes('=')) {
      this.addLoss(path.slice(0, -1), 'unknown', 'a variable is written as a name and a value');
      return;
    }
    const unknown = `there is no field ${key} here`;
    // An unknown key is more often one level too high than misspelt, so that is tried first.
    const parent = findOnlyParentOf(key, fields);
    if (parent !== undefined) {
      this.addLoss(path, 'unknown', `${unknown}; does it belong under ${parent}?`);
      return;
    }
    const hint = didYouMean(key, Object.keys(fields));
    this.losses.push({
      path,
      kind: 'unknown',
      problem: unknown + hint,
      isMisspelling: hint !== '',
    });
  }

  private addLoss(path: Path, kind: Loss['kind'], problem: string): void {
    this.losses.push({ path, kind, problem });
  }
}

/** Names a value in a message. A scalar under `env` is not shown: it may be a secret, and messages end up in CI logs. */
function describeValue(value: Json, path: Path): string {
  if (Array.isArray(value)) return 'a list';
  if (isMap(value)) return 'a map';
  if (path.includes('env')) return 'this';
  const text = JSON.stringify(value);
  return text.length > 60 ? 'this' : text;
}

/** The field whose own struct has this key, if exactly one does. */
function findOnlyParentOf(key: string, fields: Record<string, Field>): string | undefined {
  const parents = Object.entries(fields)
    .filter(([, [type]]) => Object.hasOwn(GO_TYPES[type] ?? {}, key))
    .map(([name]) => name);
  return parents.length === 1 ? parents[0] : undefined;
}
