import type { ErrorObject } from 'ajv';
import { unescapePathComponent } from 'fast-json-patch';
import { CATALOGUE, CODES, isCode } from '../findings/catalogue';
import { didYouMean } from '../findings/suggestion';
import { at, type Json, type JsonMap, type Path, showPath } from '../text/json';
import { rangeProblem } from './address-range';
import type { Config } from './config';
import matchesSchema from './generated/validator';
import { knownKeys, schemaAt } from './schema';

export interface Problem {
  path: Path;
  text: string;
}

const TYPE_NAMES: Partial<Record<string, string>> = {
  object: 'a map',
  array: 'a list',
  string: 'a string',
  boolean: 'true or false',
  integer: 'a whole number',
  number: 'a number',
};

/** Fills in a KatibHydrate object's defaults, and returns its first problem if it has one. */
export function validate(object: JsonMap): Problem | undefined {
  const [error] = matchesSchema(object) ? [] : (matchesSchema.errors ?? []);
  return error ? describe(error, object) : crossCheck(object.spec as unknown as Config);
}

function describe(
  { instancePath, keyword, params, message, propertyName }: ErrorObject,
  object: JsonMap,
): Problem {
  const path: (string | number)[] = [];
  for (const step of instancePath.split('/').slice(1)) {
    path.push(Array.isArray(at(object, ...path)) ? Number(step) : unescapePathComponent(step));
  }
  const details = params as Partial<Record<string, Json>>;
  const given = JSON.stringify(at(object, ...path) ?? null).slice(0, 80);
  const schema = schemaAt(path);
  const problem = (text: string) => ({ path, text: `${showPath(path) || 'the object'} ${text}` });
  if (propertyName !== undefined)
    return problem(`has the key "${propertyName}", which is not a label name`);
  if (typeof details.additionalProperty === 'string') {
    const key = details.additionalProperty;
    return {
      path: [...path, key],
      text: `unknown key "${key}"${didYouMean(key, knownKeys(schema))}`,
    };
  }
  if (schema?.enum)
    return problem(
      `must be one of ${schema.enum
        .map((value) => value as string | null)
        .map(String)
        .join(', ')}, not ${given}`,
    );
  if (keyword === 'const')
    return problem(`must be ${JSON.stringify(details.allowedValue)}, not ${given}`);
  if (keyword === 'pattern') return problem(`cannot be ${given}: it ${message ?? ''}`);
  if (keyword !== 'type') return problem(message ?? 'is invalid');
  const types = [schema?.type ?? []].flat().map((type) => TYPE_NAMES[type] ?? type);
  return problem(`must be ${types.join(' or ')}, not ${given}`);
}

/** The rules that a schema cannot state readably. */
function crossCheck({ findings, istio, namespaces, sidecars }: Config): Problem | undefined {
  for (const [index, code] of findings.suppress.entries()) {
    const path = ['spec', 'findings', 'suppress', index];
    if (!isCode(code))
      return { path, text: `unknown finding code "${code}"${didYouMean(code, CODES)}` };
    if (CATALOGUE[code].severity === 'error')
      return { path, text: `${code} is an error, and errors cannot be suppressed` };
  }
  for (const [index, range] of istio.workerBypass.entries()) {
    const path = ['spec', 'istio', 'workerBypass', index];
    const problem = rangeProblem(range);
    if (problem) return { path, text: `istio.workerBypass: ${JSON.stringify(range)} ${problem}` };
  }
  const contradictory = namespaces.findIndex(
    (rule) => rule.istio === 'disabled' && rule.revision !== undefined,
  );
  if (contradictory >= 0) {
    return {
      path: ['spec', 'namespaces', contradictory, 'revision'],
      text: 'a revision makes no sense with istio: disabled',
    };
  }
  const names = sidecars.add.map(({ name }) => name);
  const repeated = names.findIndex((name, index) => names.indexOf(name) < index);
  return repeated < 0
    ? undefined
    : { path: ['spec', 'sidecars', 'add', repeated, 'name'], text: 'two sidecars have this name' };
}
