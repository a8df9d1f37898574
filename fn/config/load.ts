/** Finds the config object, applies settings on top of it, and validates the result. */
import { fail, finding, type Finding, type Locator, type Place } from '../findings/finding';
import type { StoredResource } from '../krm/stored-resource';
import { type Input, objectsIn } from '../krm/stream';
import {
  clone,
  isAbsent,
  isMap,
  type JsonMap,
  listAt,
  mapAt,
  type Path,
  pathStartsWith,
  scalarText,
  valueAt,
} from '../text/json';
import type { Config } from './config';
import { API_VERSION, CONFIG_KIND } from './schema';
import { applySetting, type Setting } from './settings';
import { validate } from './validate';

const isConfigObject = ({ kind }: StoredResource) => kind === CONFIG_KIND;

function refuse(place: Place, problem: string): never {
  return fail('invalid-config', place, { problem });
}

/** Finds the KatibHydrate object in the input, if there is one. Several are an error. */
export function findConfigObject(resources: readonly StoredResource[]): StoredResource | undefined {
  const [first, second] = resources.filter(isConfigObject);
  if (second) {
    refuse(
      second.place(),
      `the input has several ${CONFIG_KIND} objects; choose one with --config`,
    );
  }
  return first;
}

/** Finds the config in a file: its KatibHydrate object, or else its only object, which should be a ConfigMap. */
export function readConfigFile(input: Input): StoredResource {
  const resources = objectsIn([input]);
  const found = findConfigObject(resources) ?? (resources.length === 1 ? resources[0] : undefined);
  return found ?? refuse({ file: input.name }, `the file has no ${CONFIG_KIND} object`);
}

/** Builds the config from a KatibHydrate, a ConfigMap of dotted keys or the defaults, and applies `overrides` to it. */
export function loadConfig(resource?: StoredResource, overrides: readonly Setting[] = []): Config {
  const empty = { apiVersion: API_VERSION, kind: CONFIG_KIND };
  if (!resource) return applyAndValidate(empty, overrides);
  if (resource.kind === 'ConfigMap') {
    return applyAndValidate(empty, [...readConfigMapSettings(resource), ...overrides], resource);
  }
  if (!isConfigObject(resource)) {
    refuse(resource.place(), `its kind must be ${CONFIG_KIND} or ConfigMap`);
  }
  return applyAndValidate(mapAt(clone(resource.stored)), overrides, resource);
}

/**
 * Chooses the config of a run as a KRM function. As a rule that is the functionConfig.
 *
 * `kpt fn eval` passes either a config file or settings (as a ConfigMap), never both. Settings that include
 * `rehydrate` must not replace the package's config, because an Experiment keeps for good the pod that it
 * gets in that run. So such settings are applied on top of the KatibHydrate object among the items.
 */
export function chooseFunctionConfig(
  functionConfig: StoredResource | undefined,
  items: readonly StoredResource[],
): { config: StoredResource | undefined; settings?: Setting[] } {
  const asksToRehydrate =
    functionConfig?.kind === 'ConfigMap' &&
    valueAt(functionConfig.stored, 'data', 'rehydrate') !== undefined;
  if (!asksToRehydrate) return { config: functionConfig };
  return { config: findConfigObject(items), settings: readConfigMapSettings(functionConfig) };
}

/** Gives a finding if a KatibHydrate object sets `rehydrate`. That setting is meant for one run, but the object stays in Git. */
export function findRehydrateInConfig(resource: StoredResource | undefined): Finding[] {
  const path = ['spec', 'rehydrate'];
  if (!resource || listAt(resource.stored, ...path).length === 0) return [];
  return [finding('rehydrate-in-config', resource.place(path), {})];
}

/** Gives a copy of a config with further settings applied. */
export function withSettings(spec: Config, settings: readonly Setting[]): Config {
  const object = {
    apiVersion: API_VERSION,
    kind: CONFIG_KIND,
    spec: clone(spec as unknown as JsonMap),
  };
  return applyAndValidate(object, settings);
}

/** Changes `object`, which is a KatibHydrate, and returns its spec. `origin` is where the object was read from. */
function applyAndValidate(object: JsonMap, settings: readonly Setting[], origin?: Locator): Config {
  const settingPaths = settings.map((setting) => applySetting(object, setting));
  const flaw = validate(object);
  if (!flaw) return object.spec as unknown as Config;

  // Point at the last setting that touched the faulty field, or else at that field in the config object.
  const [path, problem] = flaw;
  const touchesField = (other: Path) => pathStartsWith(other, path) || pathStartsWith(path, other);
  const culprit = settings[settingPaths.findLastIndex(touchesField)];
  return refuse(culprit?.place ?? origin?.place(path) ?? {}, problem);
}

/** Reads a ConfigMap whose `data` has dotted keys, such as `istio.mode: wrap`. */
function readConfigMapSettings(configMap: StoredResource): Setting[] {
  const data = valueAt(configMap.stored, 'data');
  if (!isAbsent(data) && !isMap(data)) refuse(configMap.place(['data']), 'data must be a map');
  const settings = Object.entries(mapAt(data)).map(([key, value]) => {
    const place = configMap.place(['data', key]);
    if (value !== null && typeof value === 'object') {
      refuse(place, `"${key}" must be a string; write nested fields as dotted keys`);
    }
    return { key, value: value === null ? 'null' : scalarText(value), place };
  });
  // The items of a list have to be set in order. Tools sort a map's keys as text, which puts item 10 before item 2.
  const padded = ({ key }: Setting) => key.replace(/\d+/g, (digits) => digits.padStart(6, '0'));
  return settings.sort((left, right) => (padded(left) < padded(right) ? -1 : 1));
}
