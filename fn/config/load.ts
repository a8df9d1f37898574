import { fail, finding, type Finding, type Locator, type Place } from '../findings/finding';
import type { StoredResource } from '../krm/stored-resource';
import { type Input, objectsIn } from '../krm/stream';
import {
  asText,
  at,
  clone,
  isAbsent,
  isMap,
  type JsonMap,
  listAt,
  mapAt,
  type Path,
} from '../text/json';
import type { Config } from './config';
import { API_VERSION, KIND } from './schema';
import { applySetting, type Setting } from './settings';
import { validate } from './validate';

const isConfigObject = ({ kind }: StoredResource) => kind === KIND;

function refuse(place: Place, problem: string): never {
  return fail('invalid-config', place, { problem });
}

/** The one KatibHydrate object among the input, if there is one. */
export function configAmong(resources: readonly StoredResource[]): StoredResource | undefined {
  const [first, second] = resources.filter(isConfigObject);
  if (second)
    refuse(second.place(), `the input has several ${KIND} objects; choose one with --config`);
  return first;
}

/** The config object in a file of its own: a KatibHydrate, or a ConfigMap if that is all there is. */
export function configIn(input: Input): StoredResource {
  const resources = objectsIn([input]);
  const found = configAmong(resources) ?? (resources.length === 1 ? resources[0] : undefined);
  return found ?? refuse({ file: input.name }, `the file has no ${KIND} object`);
}

/** The config from a KatibHydrate or a ConfigMap of dotted keys, with `overrides` on top. */
export function loadConfig(resource?: StoredResource, overrides: readonly Setting[] = []): Config {
  const isDotted = resource?.kind === 'ConfigMap';
  if (resource && !isDotted && !isConfigObject(resource))
    refuse(resource.place(), `its kind must be ${KIND} or ConfigMap`);
  const object: JsonMap =
    resource && !isDotted ? mapAt(clone(resource.stored)) : { apiVersion: API_VERSION, kind: KIND };
  return configFrom(object, [...(isDotted ? settingsIn(resource) : []), ...overrides], resource);
}

/**
 * `kpt fn eval` takes a config or settings, never both. An Experiment that is hydrated anew keeps
 * the pod that it gets, so settings that ask for that go on top of the package's own config.
 */
export function configOfFunction(
  given: StoredResource | undefined,
  items: readonly StoredResource[],
) {
  const rehydrates =
    given?.kind === 'ConfigMap' && at(given.stored, 'data', 'rehydrate') !== undefined;
  return rehydrates
    ? { config: configAmong(items), settings: settingsIn(given) }
    : { config: given };
}

/** `rehydrate` is meant for one run, and a KatibHydrate object is kept in Git. */
export function lastingRehydration(resource: StoredResource | undefined): Finding[] {
  const path = ['spec', 'rehydrate'];
  return resource && listAt(resource.stored, ...path).length > 0
    ? [finding('rehydrate-in-config', resource.place(path), {})]
    : [];
}

/** A config with further settings on top. */
export function withSettings(spec: Config, settings: readonly Setting[]): Config {
  const object = { apiVersion: API_VERSION, kind: KIND, spec: clone(spec as unknown as JsonMap) };
  return configFrom(object, settings);
}

function configFrom(object: JsonMap, settings: readonly Setting[], origin?: Locator): Config {
  const paths = settings.map((setting) => applySetting(object, setting));
  const [path, problem] = validate(object) ?? [];
  if (!path || !problem) return object.spec as unknown as Config;
  const overlaps = (other: Path) => other.every((step, depth) => (path[depth] ?? step) === step);
  return refuse(
    settings[paths.findLastIndex(overlaps)]?.place ?? origin?.place(path) ?? {},
    problem,
  );
}

function settingsIn(configMap: StoredResource): Setting[] {
  const data = at(configMap.stored, 'data');
  if (!isAbsent(data) && !isMap(data)) refuse(configMap.place(['data']), 'data must be a map');
  const settings = Object.entries(mapAt(data)).map(([key, value]) => {
    const place = configMap.place(['data', key]);
    if (value !== null && typeof value === 'object')
      refuse(place, `"${key}" must be a string; write nested fields as dotted keys`);
    return { key, value: value === null ? 'null' : asText(value), place };
  });
  // Tools sort a map's keys as text, which would put item 10 of a list before item 2.
  const padded = ({ key }: Setting) => key.replace(/\d+/g, (digits) => digits.padStart(6, '0'));
  return settings.sort((left, right) => (padded(left) < padded(right) ? -1 : 1));
}
