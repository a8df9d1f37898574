import type { ErrorObject } from 'ajv';
import { unescapePathComponent } from 'fast-json-patch';
import { CODES, isAlwaysError, isCode } from '../findings/catalogue';
import type { Flaw } from '../findings/finding';
import { didYouMean } from '../findings/did-you-mean';
import { formatFieldPath, type Json, type JsonMap, type Path, valueAt } from '../text/json';
import { rangeProblem } from './address-range';
import type { Config } from './config';
import matchesSchema from './generated/validator';
import { knownKeys, schemaAt } from './schema';

const TYPE_NAMES: Partial<Record<string, string>> = {
  object: 'a map',
  array: 'a list',
  string: 'a string',
  boolean: 'true or false',
  integer: 'a whole number',
  number: 'a number',
};

/** Fills in a KatibHydrate object's defaults, and returns its first problem if it has one. */
export function validate(object: JsonMap): Flaw | undefined {
  if (!matchesSchema(object)) {
    const [error] = matchesSchema.errors ?? [];
    if (error) return describeSchemaError(error, object);
  }
  const [flaw] = checkBeyondSchema(object.spec as unknown as Config);
  return flaw;
}

/** Turns a JSON Pointer into a path, in which the steps into the object's lists are numbers. */
function parsePointer(pointer: string, object: JsonMap): Path {
  const path: (string | number)[] = [];
  for (const step of pointer.split('/').slice(1)) {
    const isIndex = Array.isArray(valueAt(object, ...path));
    path.push(isIndex ? Number(step) : unescapePathComponent(step));
  }
  return path;
}

/** Puts one of Ajv's errors into words for the user. */
function describeSchemaError(error: ErrorObject, object: JsonMap): Flaw {
  const { instancePath, keyword, params, message, propertyName } = error;
  const path = parsePointer(instancePath, object);
  const details = params as Partial<Record<string, Json>>;
  const given = JSON.stringify(valueAt(object, ...path) ?? null).slice(0, 80);
  const schema = schemaAt(path);
  const problem = (text: string): Flaw => [
    path,
    `${formatFieldPath(path) || 'the object'} ${text}`,
  ];
  if (propertyName !== undefined) {
    return problem(`has the key "${propertyName}", which is not a label name`);
  }
  const { additionalProperty: key } = details;
  if (typeof key === 'string') {
    return [[...path, key], `unknown key "${key}"${didYouMean(key, knownKeys(schema))}`];
  }
  if (schema?.enum) {
    return problem(`must be one of ${schema.enum.map(String).join(', ')}, not ${given}`);
  }
  if (keyword === 'const') {
    return problem(`must be ${JSON.stringify(details.allowedValue)}, not ${given}`);
  }
  if (keyword === 'pattern') return problem(`cannot be ${given}: it ${message ?? ''}`);
  if (keyword !== 'type') return problem(message ?? 'is invalid');
  const types = [schema?.type ?? []].flat().map((type) => TYPE_NAMES[type] ?? type);
  return problem(`must be ${types.join(' or ')}, not ${given}`);
}

/** Checks the rules that a schema cannot state readably. */
function* checkBeyondSchema({ findings, istio, namespaces, sidecars }: Config): Iterable<Flaw> {
  for (const [index, code] of findings.suppress.entries()) {
    const path = ['spec', 'findings', 'suppress', index];
    if (!isCode(code)) yield [path, `unknown finding code "${code}"${didYouMean(code, CODES)}`];
    else if (isAlwaysError(code)) {
      yield [path, `${code} is an error, and errors cannot be suppressed`];
    }
  }
  for (const [index, range] of istio.workerBypass.entries()) {
    const path = ['spec', 'istio', 'workerBypass', index];
    const problem = rangeProblem(range);
    if (problem) yield [path, `istio.workerBypass: ${JSON.stringify(range)} ${problem}`];
  }
  for (const [index, rule] of namespaces.entries()) {
    const path = ['spec', 'namespaces', index, 'revision'];
    if (rule.istio === 'disabled' && rule.revision !== undefined) {
      yield [path, 'a revision makes no sense with istio: disabled'];
    }
  }
  for (const [index, { name }] of sidecars.add.entries()) {
    const path = ['spec', 'sidecars', 'add', index, 'name'];
    const firstWithName = sidecars.add.findIndex((other) => other.name === name);
    if (firstWithName < index) yield [path, 'two sidecars have this name'];
  }
}
